// A source file with one set of flags.

#ifndef MPITIDY_TOOL_COMMANDS_UNIT_H
#define MPITIDY_TOOL_COMMANDS_UNIT_H

#include "lib/frontend/Frontend.h"
#include "tool/options/Configuration.h"

namespace mpitidy::tool {

class PreambleStore;

struct Unit {
  std::string File;
  /// The folder in which the compiler runs.
  std::string Folder;
  /// The flags for Clang's driver or for `Frontend`, without the program's name
  /// and the input file.
  std::vector<std::string> Flags;
  const FileOptions *Options = nullptr;
  /// The front end for Fortran or Python. It is null for C and C++.
  frontend::Frontend *Frontend = nullptr;
  /// Whether its compile errors are left out if the text shows no use of MPI.
  bool IsScreened = false;
  /// Whether the file is a preprocessor's output. Its findings are then
  /// reported in the files that its line markers name.
  bool IsPreprocessed = false;
  /// Whether neither a database nor the user has said how the file is compiled.
  bool HasNoFlags = false;
  /// The `-D` flags that mpi-tidy added to `Flags` to switch MPI calls on.
  std::vector<std::string> GuessedMacros;
  /// The folder of its object file, which tells the build's targets apart.
  std::string Target;
  /// Set for a unit that is being edited.
  const PreambleStore *Preamble = nullptr;
};

} // namespace mpitidy::tool

#endif
