// Notes which of the user's files Clang reads.

#ifndef MPITIDY_TOOL_PARSE_READFILES_H
#define MPITIDY_TOOL_PARSE_READFILES_H

#include "tool/commands/Unit.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace mpitidy::tool {

class ReadFiles : public llvm::vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Name) override;

  /// The sorted real paths of the files that were opened, except system
  /// headers.
  std::vector<std::string> userPaths(const Unit &Source,
                                     const clang::HeaderSearchOptions &Search);

private:
  /// Each has its real path once that has been asked for.
  std::map<std::string, std::string> Opened;
};

} // namespace mpitidy::tool

#endif
