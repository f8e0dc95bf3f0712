// Finds the arms of `#if` in a file's text, and the MPI calls in each.

#ifndef MPITIDY_TOOL_MACROS_CONDITIONALARMS_H
#define MPITIDY_TOOL_MACROS_CONDITIONALARMS_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mpitidy::tool {

/// What it holds is what no arm within it does. The first arm is the file.
struct Arm {
  /// The offsets of its directive and of the one that ends it.
  unsigned Begin = 0;
  unsigned End = 0;
  unsigned Parent = 0;
  /// The arm before it in the same `#if`, or 0.
  unsigned Previous = 0;
  /// As tokens of `#if`, whichever directive it has.
  std::vector<std::string> Condition;

  bool HasCall = false;
  bool HasCallInMacro = false;
  /// On a line of Fortran that is a comment without OpenMP.
  bool HasOpenMpCall = false;
  /// It includes MPI's header or uses its module.
  bool HasLibrary = false;
  /// The macros that it defines as anything but 0.
  std::vector<std::string> Defines;
  std::vector<std::string> Includes;
};

/// Those within an arm follow it. The text must end in a null character. The
/// result lives as long as the process.
const std::vector<Arm> &findArms(llvm::StringRef Bytes);

/// Turns Fortran into text of the same length with the same arms, which a C
/// preprocessor can read.
std::string outlineFortran(llvm::StringRef Bytes);

/// Whether Fortran has an MPI call behind the sentinel `!$`.
bool hasOpenMpCall(llvm::StringRef Bytes);

/// Whether the text has the name of an MPI procedure, even in a comment.
bool spellsCall(llvm::StringRef Bytes);

/// Whether a name after this word is used, where after a type it is declared.
bool precedesExpression(llvm::StringRef Word);

/// Whether the header is of an MPI library's C++ bindings.
bool isOfCxxBindings(llvm::StringRef Path);

} // namespace mpitidy::tool

#endif
