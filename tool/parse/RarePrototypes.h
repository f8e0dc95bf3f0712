// Hides from the parser the prototypes of mpi.h that few programs need.
//
// The profiling, tool and large-count interfaces make up most of that header,
// which takes half of a typical parse.

#ifndef MPITIDY_TOOL_PARSE_RAREPROTOTYPES_H
#define MPITIDY_TOOL_PARSE_RAREPROTOTYPES_H

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// A file system that has spaces in place of the rare prototypes in the MPI
/// library's headers, so that all other text keeps its line and offset.
class RarePrototypes : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  void watch(clang::Preprocessor &Macros);

  /// Whether the watched parse met a hidden name, and so must be repeated with
  /// the full header.
  [[nodiscard]] bool wereNeeded() const { return WereNeeded; }

private:
  struct Header;
  class ShownFile;

  std::vector<const Header *> Shown;
  bool WereNeeded = false;
};

} // namespace mpitidy::tool

#endif
