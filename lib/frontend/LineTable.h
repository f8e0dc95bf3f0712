// Maps the byte offsets of a text to line numbers.

#ifndef MPITIDY_LIB_FRONTEND_LINETABLE_H
#define MPITIDY_LIB_FRONTEND_LINETABLE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace mpitidy::frontend {

/// Lines end as Clang's do, in LF, CR or both. `llvm::SourceMgr` knows only LF.
class LineTable {
public:
  explicit LineTable(llvm::StringRef Text) {
    for (std::size_t At = 0; At < Text.size(); ++At)
      if (Text[At] == '\n' ||
          (Text[At] == '\r' && !Text.substr(At).starts_with("\r\n")))
        Starts.push_back(At + 1);
  }

  [[nodiscard]] unsigned lineOf(std::size_t Offset) const {
    return llvm::upper_bound(Starts, Offset) - Starts.begin();
  }

private:
  std::vector<std::size_t> Starts{0};
};

} // namespace mpitidy::frontend

#endif
