// Tells whether a unit may use MPI, at a fraction of the cost of a parse.

#ifndef MPITIDY_TOOL_PARSE_SCREENING_H
#define MPITIDY_TOOL_PARSE_SCREENING_H

#include "tool/commands/Unit.h"
#include "tool/project/ConditionalMpi.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace mpitidy::tool {

/// Runs only the preprocessor's directives. Returns false if none of the user's
/// code names anything of MPI, directly or through a macro. `Conditional` then
/// has the MPI code that is switched off.
bool mayUseMpi(const Unit &Source, const clang::CompilerInvocation &Invocation,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
               ConditionalMpi &Conditional);

} // namespace mpitidy::tool

#endif
