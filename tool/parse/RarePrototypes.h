// Hides from the parser the prototypes of mpi.h that few programs need.
//
// Those of the profiling, tool and large-count interfaces are most of that
// header, and it is half of a typical parse.

#ifndef MPITIDY_TOOL_PARSE_RAREPROTOTYPES_H
#define MPITIDY_TOOL_PARSE_RAREPROTOTYPES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// Shows the library's headers with spaces in place of those prototypes, so
/// that all else keeps its line and offset.
class RarePrototypes : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  void watch(clang::Preprocessor &Macros);
  /// Whether the watched parse met one, and so must be made again with all.
  [[nodiscard]] bool wereNeeded() const { return WereNeeded; }

private:
  struct Header;
  class ShownFile;

  std::vector<const Header *> Shown;
  bool WereNeeded = false;
};

} // namespace mpitidy::tool

#endif
