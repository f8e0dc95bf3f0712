#include "tool/languages/Frontends.h"

#include "lib/frontend/flang/Frontend.h"
#include "tool/support/Paths.h"

#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mpitidy::tool {

Expected<std::unique_ptr<frontend::Frontend>>
openFortran(const std::vector<frontend::Source> &Project) {
  std::string Program = sys::fs::getMainExecutable("", nullptr);
  std::string Folder =
      realPath("../lib/mpi-tidy", sys::path::parent_path(Program));
  std::string Module = Folder + "/fortran.so";
  if (!sys::fs::exists(Module))
    return createStringError(
        "this mpi-tidy was built without Fortran; install Flang (Debian: "
        "libflang-22-dev) and build with -DMPITIDY_FORTRAN=ON");
  std::string ErrorText;
  auto *Open = reinterpret_cast<decltype(&mpitidyOpenFortran)>(
      sys::DynamicLibrary::getPermanentLibrary(Module.c_str(), &ErrorText)
          .getAddressOfSymbol("mpitidyOpenFortran"));
  if (!Open)
    return createStringError("cannot load the Fortran front end: " + ErrorText);
  return std::unique_ptr<frontend::Frontend>(
      Open(Project, (Folder + "/bindings").c_str()));
}

} // namespace mpitidy::tool
