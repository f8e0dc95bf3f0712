#include "tool/languages/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

bool isFortran(StringRef File) {
  return is_contained({".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95",
                       ".f03", ".f08", ".f18", ".cuf"},
                      sys::path::extension(File).lower());
}

FileKind kindOfFile(StringRef Path) {
  if (sys::path::filename(Path) == ".clang-tidy")
    return FileKind::Configuration;
  if (isFortran(Path))
    return FileKind::Fortran;
  std::string Ending = sys::path::extension(Path).lower();
  return StringSwitch<FileKind>(Ending)
      .Cases({".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".cppm", ".cu",
              ".hip", ".ixx", ".mpp", ".mxx", ".upc", ".m", ".mm", ".i", ".ii"},
             FileKind::Clang)
      .Cases({".py", ".pyw", ".pyx"}, FileKind::Python)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inc", ".inl",
              ".ipp", ".tcc", ".tpp", ".txx", ".def", ".fh", ".fi", ".h90"},
             FileKind::Header)
      .Default(FileKind::Other);
}

} // namespace mpitidy::tool
