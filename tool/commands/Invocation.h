// Sets Clang up to parse as much of a unit as it can, in silence.

#ifndef MPITIDY_TOOL_COMMANDS_INVOCATION_H
#define MPITIDY_TOOL_COMMANDS_INVOCATION_H

#include "tool/commands/Unit.h"

#include "clang/Frontend/CompilerInvocation.h"

namespace clang {
class FrontendAction;
} // namespace clang

namespace mpitidy::tool {

/// Also moves `Files` to the unit's folder.
llvm::Expected<std::unique_ptr<clang::CompilerInvocation>>
makeInvocation(const Unit &Source,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

/// Runs the action and shows none of its diagnostics.
void runSilently(clang::FrontendAction &Action,
                 const clang::CompilerInvocation &Invocation,
                 const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

} // namespace mpitidy::tool

#endif
