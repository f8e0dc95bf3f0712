// Parses a header once for the many C files that begin by including it.
//
// Most of the time that a C file takes goes into its headers. C++ files seldom
// begin alike, and need nearly all that their headers declare.

#ifndef MPITIDY_TOOL_UNITS_SHAREDHEADERS_H
#define MPITIDY_TOOL_UNITS_SHAREDHEADERS_H

#include "tool/cache/Inputs.h"
#include "tool/commands/Unit.h"
#include "tool/parse/RarePrototypes.h"
#include "tool/project/ConditionalMpi.h"
#include "tool/support/OverlaidFiles.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Serialization/PCHContainerOperations.h"

namespace mpitidy::tool {

/// A precompiled header, with all that a parse of it has noted.
struct SharedHeader {
  /// Makes the invocation load the header, and returns `Files` with it added.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
  addTo(clang::CompilerInvocation &Invocation,
        llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files) const;
  /// After the parse: leaves the unit only those declarations of the header
  /// that the front end looks for, so that the rest is never loaded.
  void exposeDefinitions(clang::CompilerInstance &Compiler) const;

  std::shared_ptr<clang::PCHBuffer> Bytes =
      std::make_shared<clang::PCHBuffer>();
  std::vector<clang::LocalDeclID> Definitions;
  InputLog Inputs;
  std::vector<std::string> Read;
  ConditionalMpi Conditional;
  /// Null if the parser saw all of mpi.h.
  llvm::IntrusiveRefCntPtr<RarePrototypes> Hidden;
};

/// One worker's headers. The disk must stay the same.
class SharedHeaders {
public:
  /// Returns null until enough units have begun as this one does, and if the
  /// header has errors or no include guard.
  const SharedHeader *find(const Unit &Source,
                           const clang::CompilerInvocation &Invocation,
                           const OverlaidFiles &Disk, bool HidesPrototypes);

private:
  struct Entry {
    unsigned Users = 0;
    std::unique_ptr<SharedHeader> Header;
  };

  llvm::StringMap<Entry> Known;
  size_t BytesKept = 0;
};

} // namespace mpitidy::tool

#endif
