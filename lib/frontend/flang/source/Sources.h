// The files that were read, and positions in them.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_SOURCES_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_SOURCES_H

#include "lib/ir/Source.h"

#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace mpitidy::fortran {

/// Set in a position that stands for the expansion of the macro used there.
constexpr ir::Position InMacro = 1U << 31U;

constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// A file as it is on disk. Each of its bytes has a position.
struct SourceText {
  std::string Path;
  std::string Bytes;
  ir::Position First = 0;
  /// The file is one of the MPI bindings that come with mpi-tidy.
  bool IsBinding = false;

  [[nodiscard]] bool holds(ir::Position At) const {
    return (At & ~InMacro) >= First && offsetOf(At) <= Bytes.size();
  }
  [[nodiscard]] unsigned offsetOf(ir::Position At) const {
    return (At & ~InMacro) - First;
  }
};

class Sources {
public:
  explicit Sources(std::string BindingsFolder)
      : BindingsFolder(std::move(BindingsFolder)) {}

  /// Reads each file once. One that cannot be read is empty.
  const SourceText &get(const std::string &Path);

  const std::string BindingsFolder;

private:
  std::map<std::string, SourceText> Texts;
  ir::Position Next = 1;
};

} // namespace mpitidy::fortran

#endif
