// Finds the arms of `#if` in a file's text, and the MPI calls in each.

#ifndef MPITIDY_TOOL_MACROS_CONDITIONALARMS_H
#define MPITIDY_TOOL_MACROS_CONDITIONALARMS_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mpitidy::tool {

/// One arm of an `#if`. Its members describe the arm's own text, without that
/// of nested arms. Arm 0 stands for the whole file.
struct Arm {
  /// The offsets of the directives that open and close the arm.
  unsigned Begin = 0;
  unsigned End = 0;
  unsigned Parent = 0;
  /// The arm before it in the same `#if`, or 0.
  unsigned Previous = 0;
  /// The condition as the tokens of an `#if`, also for `#ifdef` and `#else`.
  std::vector<std::string> Condition;

  bool HasCall = false;
  bool HasCallInMacro = false;
  /// Whether a Fortran `!$` line, which is a comment without OpenMP, has an MPI
  /// call.
  bool HasOpenMpCall = false;
  /// Whether the arm includes MPI's header or uses its module.
  bool HasLibrary = false;
  /// The macros that the arm defines as anything but 0.
  std::vector<std::string> Defines;
  std::vector<std::string> Includes;
};

/// Returns the arms in the order in which they begin. The text must end in a
/// null character. The result lives as long as the process.
const std::vector<Arm> &findArms(llvm::StringRef Bytes);

/// Turns Fortran into text of the same length with the same arms, which a C
/// preprocessor can read.
std::string outlineFortran(llvm::StringRef Bytes);

/// Whether Fortran has an MPI call behind the sentinel `!$`.
bool hasOpenMpCall(llvm::StringRef Bytes);

/// Whether the text has the name of an MPI procedure, even in a comment.
bool spellsCall(llvm::StringRef Bytes);

/// Whether a name after this word is a use, as after `return`, and not a
/// declaration, as after a type.
bool precedesExpression(llvm::StringRef Word);

/// Whether the header belongs to an MPI library's C++ bindings.
bool isCxxBindingsHeader(llvm::StringRef Path);

} // namespace mpitidy::tool

#endif
