#include "tool/languages/PythonFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <fstream>

using namespace llvm;

namespace mpitidy::tool {

bool isPython(StringRef Path) {
  if (sys::path::has_extension(Path) || !sys::fs::is_regular_file(Path))
    return sys::path::extension(Path).equals_insensitive(".py");
  char Start[128] = {};
  std::ifstream(Path.str()).getline(Start, sizeof Start);
  return StringRef(Start).starts_with("#!") &&
         StringRef(Start).contains("python");
}

bool mayUseMpi4py(StringRef Path) {
  auto Text = MemoryBuffer::getFile(Path);
  // A module may be handed its communicator, or import it from another.
  static const Regex Sign(
      R"(mpi4py|MPI\.[A-Z]|[cC]omm\.[A-Za-z_]+\(|Get_rank)");
  return Text && Sign.match((*Text)->getBuffer());
}

bool holdsInstalledPackages(StringRef Folder) {
  StringRef Name = sys::path::filename(Folder);
  return Name == "site-packages" || Name == "__pycache__" ||
         sys::fs::exists(Folder + "/pyvenv.cfg") ||
         sys::fs::exists(Folder + "/conda-meta");
}

} // namespace mpitidy::tool
