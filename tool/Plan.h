// Decides what to parse, with which flags and which checks.

#ifndef MPITIDY_TOOL_PLAN_H
#define MPITIDY_TOOL_PLAN_H

#include "lib/frontend/Frontend.h"
#include "tool/Configuration.h"
#include "tool/Console.h"
#include "tool/Project.h"

#include <map>

namespace mpitidy::tool {

/// A source file with one set of flags.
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

struct Plan {
  /// Ordered by file, each once.
  std::vector<Unit> Units;
  /// How many files were left out, by what they are: "CUDA".
  std::map<std::string, size_t> Skipped;
  std::vector<Omission> LeftOut;
  std::vector<std::unique_ptr<frontend::Frontend>> Frontends;
};

/// A file that cannot be prepared is reported to `Out` and left out.
llvm::Expected<Plan> makePlan(const Project &Sources, Configuration &Config,
                              const CommandLine &Call, Console &Out);

} // namespace mpitidy::tool

#endif
