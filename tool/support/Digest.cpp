#include "tool/support/Digest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mpitidy::tool {

std::string digest(ArrayRef<StringRef> Texts) {
  std::string Joined;
  for (StringRef Text : Texts)
    Joined.append(utostr(Text.size())).append(":").append(Text);
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Joined));
  return utohexstr(Hash.high64, /*LowerCase=*/true, /*Width=*/16) +
         utohexstr(Hash.low64, /*LowerCase=*/true, /*Width=*/16);
}

} // namespace mpitidy::tool
