// Finds the MPI code that the preprocessor skips, and the macros that decide.

#ifndef MPITIDY_TOOL_PROJECT_SKIPPEDMPI_H
#define MPITIDY_TOOL_PROJECT_SKIPPEDMPI_H

#include "tool/commands/Unit.h"
#include "tool/results/Omissions.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// What the preprocessor makes of the MPI code in the user's files.
struct SkippedMpi {
  /// Each arm of `#if` that has MPI calls, as switched off or on.
  std::vector<Omission> Arms;
  /// These are about what is not skipped.
  bool HasCall = false;
  bool HasCallInMainFile = false;
  bool HasLibrary = false;
  /// Calls in the bodies of macros count here.
  unsigned ArmsWithCalls = 0;
  /// Missing headers count. Only `findSwitches` sets it.
  unsigned Errors = 0;
};

/// `Found` is complete when the main file ends.
void watchSwitches(clang::Preprocessor &Macros, SkippedMpi &Found);

/// Whether `findSwitches` could find any in a unit that a reader has lowered.
bool mayHaveFortranSwitches(const Unit &Source,
                            const frontend::LoweredFile &Lowered);

/// Runs the preprocessor alone, on C, C++ or Fortran.
SkippedMpi
findSwitches(const Unit &Source,
             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

} // namespace mpitidy::tool

#endif
