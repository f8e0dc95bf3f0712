#include "lib/ir/Syntax.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace mpitidy::ir {

std::string Syntax::line(Position At, Position From) const {
  const std::optional<Location> Shown = locate(At);
  if (!Shown)
    return "an unknown line";
  if (const std::optional<Location> Reader = locate(From);
      Reader && Reader->Path == Shown->Path)
    return llvm::formatv("line {0}", Shown->Line);
  return llvm::formatv("{0}:{1}", llvm::sys::path::filename(Shown->Path),
                       Shown->Line);
}

} // namespace mpitidy::ir
