// Tells the kind of a file from its name.

#ifndef MPITIDY_TOOL_LANGUAGES_FILEKINDS_H
#define MPITIDY_TOOL_LANGUAGES_FILEKINDS_H

#include "llvm/ADT/StringRef.h"

namespace mpitidy::tool {

enum class FileKind : std::uint8_t {
  Other,
  /// C, C++, CUDA or HIP.
  Clang,
  Fortran,
  Python,
  /// Text that a source includes.
  Header,
  Configuration
};

FileKind kindOfFile(llvm::StringRef Path);
/// Whether the file has one of Fortran's extensions.
bool isFortran(llvm::StringRef File);

} // namespace mpitidy::tool

#endif
