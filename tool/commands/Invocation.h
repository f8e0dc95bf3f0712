// Sets Clang up to parse as much of a unit as it can, without warnings.

#ifndef MPITIDY_TOOL_COMMANDS_INVOCATION_H
#define MPITIDY_TOOL_COMMANDS_INVOCATION_H

#include "tool/commands/Unit.h"

#include "clang/Frontend/CompilerInvocation.h"

namespace clang {
class FrontendAction;
} // namespace clang

namespace mpitidy::tool {

/// Builds Clang's invocation for a unit, and sets the working folder of `Files`
/// to the unit's.
llvm::Expected<std::unique_ptr<clang::CompilerInvocation>>
makeInvocation(const Unit &Source,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

/// Runs the action and shows none of its diagnostics.
void runSilently(clang::FrontendAction &Action,
                 const clang::CompilerInvocation &Invocation,
                 const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

} // namespace mpitidy::tool

#endif
