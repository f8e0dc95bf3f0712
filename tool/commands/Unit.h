// A source file with one set of flags.

#ifndef MPITIDY_TOOL_COMMANDS_UNIT_H
#define MPITIDY_TOOL_COMMANDS_UNIT_H

#include "lib/frontend/Frontend.h"
#include "tool/options/Configuration.h"

namespace mpitidy::tool {

struct Unit {
  std::string File;
  /// Where the compiler runs.
  std::string Folder;
  /// For Clang's driver or for `Reader`, with no program name and no input.
  std::vector<std::string> Flags;
  const FileOptions *Options = nullptr;
  /// Null for C and C++.
  frontend::Frontend *Reader = nullptr;
  /// It is parsed only if its text may have to do with MPI.
  bool IsScreened = false;
  /// It has line markers, and is reported in the files that they name.
  bool IsPreprocessed = false;
  /// Neither a database nor the user has said how it is compiled.
  bool HasNoFlags = false;
  /// Those of `Flags` that no one gave, but that switch its MPI calls on.
  std::vector<std::string> GuessedMacros;
};

} // namespace mpitidy::tool

#endif
