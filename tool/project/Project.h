// Finds the files to lint and the commands that compile them.

#ifndef MPITIDY_TOOL_PROJECT_PROJECT_H
#define MPITIDY_TOOL_PROJECT_PROJECT_H

#include "tool/options/CommandLine.h"
#include "tool/results/Omissions.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

namespace mpitidy::tool {

struct Project {
  /// The commands to lint, in any language, with absolute folders and file
  /// names.
  std::vector<clang::tooling::CompileCommand> Commands;
  /// The other commands of the databases that list some of those.
  std::vector<clang::tooling::CompileCommand> Context;
  /// Whether a database lists every C, C++ and Fortran file to lint.
  bool IsListed = true;
  /// All the databases' Fortran commands, linted or not. Their files may define
  /// modules that the linted ones use.
  std::vector<clang::tooling::CompileCommand> FortranCommands;
  /// Real paths of the databases that were read and of all the files in them,
  /// linted or not, and of the other files to lint.
  std::vector<std::string> Files;
  /// The files and subfolders of the named folders that will not be linted.
  std::vector<Omission> Omissions;
};

llvm::Expected<Project> loadProject(const CommandLine &Args);

} // namespace mpitidy::tool

#endif
