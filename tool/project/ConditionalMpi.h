// Finds the MPI code that the preprocessor skips, and the macros that decide.

#ifndef MPITIDY_TOOL_PROJECT_CONDITIONALMPI_H
#define MPITIDY_TOOL_PROJECT_CONDITIONALMPI_H

#include "tool/commands/Unit.h"
#include "tool/results/Omissions.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// What the preprocessor makes of the MPI code in the user's files.
struct ConditionalMpi {
  /// Each arm of `#if` that has MPI calls, marked as switched off or on.
  std::vector<Omission> Arms;
  /// The macros that skipped arms define, with the flags that select those
  /// arms. A parse that goes on from a precompiled header starts with the
  /// header's.
  std::vector<std::pair<std::string, std::vector<std::string>>> Derived;
  /// These three flags describe the code that is not skipped.
  bool HasCall = false;
  bool HasCallInMainFile = false;
  bool HasLibrary = false;
  /// The number of active arms with MPI calls, including calls in the bodies of
  /// macros.
  unsigned ArmsWithCalls = 0;
  /// The number of preprocessor errors, including missing headers. Only
  /// `findConditionalMpi` sets it.
  unsigned Errors = 0;
};

/// Fills in `Found` while the preprocessor runs. It is complete when the main
/// file ends.
void watchConditionalMpi(clang::Preprocessor &Macros, ConditionalMpi &Found);

/// Whether a lowered unit is Fortran with an `#if` or a `!$` call, and so is
/// worth a call of `findConditionalMpi`.
bool mayHaveConditionalFortran(const Unit &Source,
                               const frontend::LoweredFile &Lowered);

/// Runs the preprocessor alone, on C, C++ or Fortran.
ConditionalMpi findConditionalMpi(
    const Unit &Source,
    const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

} // namespace mpitidy::tool

#endif
