// What a compiler's flags say about the meaning of a Fortran file.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_DIALECT_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_DIALECT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace mpitidy::fortran {

struct DefaultKinds {
  int Integer = 4;
  int Real = 4;
  int Double = 8;
  /// The kinds that flags such as `-freal-4-real-8` promote explicit kinds to.
  int Integer4 = 4;
  int Real4 = 4;
  int Real8 = 8;

  [[nodiscard]] int promoteInteger(int Kind) const {
    return Kind == 4 ? Integer4 : Kind;
  }
  [[nodiscard]] int promoteReal(int Kind) const {
    if (Kind == 4)
      return Real4;
    return Kind == 8 ? Real8 : Kind;
  }
};

struct Dialect {
  /// `Flags` are spelled as gfortran's, each one word, with absolute folders.
  Dialect(llvm::StringRef File, llvm::ArrayRef<std::string> Flags);

  std::vector<std::string> IncludeFolders;
  /// A macro with no value comes from `-U`.
  std::vector<std::pair<std::string, std::optional<std::string>>> Macros;
  DefaultKinds Kinds;
  bool IsFixedForm = false;
  /// Lines that begin with `!$` are code.
  bool HasOpenMp = false;
  /// The last column of a statement.
  unsigned Width = 0;
};

} // namespace mpitidy::fortran

#endif
