// A hash of several texts, the same on every machine and in every release.

#ifndef MPITIDY_TOOL_SUPPORT_DIGEST_H
#define MPITIDY_TOOL_SUPPORT_DIGEST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace mpitidy::tool {

/// Returns 32 hexadecimal digits. Baselines and fingerprints store digests, so
/// the algorithm must never change.
std::string digest(llvm::ArrayRef<llvm::StringRef> Texts);

inline std::string digestAll(llvm::ArrayRef<std::string> Texts) {
  return digest(llvm::to_vector_of<llvm::StringRef>(Texts));
}

} // namespace mpitidy::tool

#endif
