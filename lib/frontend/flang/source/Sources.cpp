#include "lib/frontend/flang/source/Sources.h"

#include "lib/frontend/flang/source/FlangFiles.h"

#include "llvm/Support/MemoryBuffer.h"

namespace mpitidy::fortran {

const SourceText &Sources::get(const std::string &Path) {
  auto [Known, IsNew] = Texts.try_emplace(Path);
  SourceText &Text = Known->second;
  if (!IsNew)
    return Text;
  Text.Path = Path;
  if (auto Buffer = flangFiles().getBufferForFile(Path))
    Text.Bytes = (*Buffer)->getBuffer();
  Text.First = Next;
  Text.IsBinding = llvm::StringRef(Path).starts_with(BindingsFolder + "/");
  Next += Text.Bytes.size() + 1;
  return Text;
}

} // namespace mpitidy::fortran
