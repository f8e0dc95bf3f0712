// Tells from its text, at a fraction of a parse, that a unit has no MPI in it.

#ifndef MPITIDY_TOOL_PARSE_SCREENING_H
#define MPITIDY_TOOL_PARSE_SCREENING_H

#include "tool/commands/Unit.h"
#include "tool/project/SkippedMpi.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace mpitidy::tool {

/// Follows the preprocessor's directives alone. True unless no code of the
/// user's names anything of MPI, itself or through a macro. If false,
/// `Skipped` has the MPI code that is switched off.
bool mayUseMpi(const Unit &Source, const clang::CompilerInvocation &Invocation,
               const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
               SkippedMpi &Skipped);

} // namespace mpitidy::tool

#endif
