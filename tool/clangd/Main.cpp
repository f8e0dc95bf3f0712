// mpi-clangd: clangd with the checks linked in.

#include "tool/clangd/MpiCommand.h"
#include "tool/clangd/Options.h"
#include "tool/commands/Toolchain.h"
#include "tool/plugin/HostedFixes.h"

#include <memory>

// clangd's libraries come without headers.
// NOLINTBEGIN(misc-use-internal-linkage)
namespace clang::clangd {

int clangdMain(int Argc, char **Argv);

class SymbolIndex {};

namespace remote {
/// As in a clangd built without gRPC, there is no remote index.
std::unique_ptr<SymbolIndex> getClient(llvm::StringRef, llvm::StringRef) {
  llvm::errs() << "mpi-clangd: a remote index is not supported\n";
  return nullptr;
}
} // namespace remote

} // namespace clang::clangd
// NOLINTEND(misc-use-internal-linkage)

int main(int Argc, char **Argv) {
  using namespace mpitidy::tool;
  // clangd would look for Clang's own headers beside this program.
  pathOption("resource-dir") = clangResourceFolder();
  HostIsEditor = true;
  reserveAlarmForWrappers();
  return clang::clangd::clangdMain(Argc, Argv);
}
