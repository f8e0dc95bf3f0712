// Reads compile_commands.json.

#ifndef MPITIDY_TOOL_COMMANDS_DATABASE_H
#define MPITIDY_TOOL_COMMANDS_DATABASE_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace mpitidy::tool {

/// The path of the database that `-p` names, as a file or by its folder.
std::string databaseAt(llvm::StringRef Path);

/// Finds the nearest database in `Path` or a folder above it, or in the `build`
/// subfolder of one of those.
std::optional<std::string> findDatabaseAbove(llvm::StringRef Path);

/// A compile database whose commands have absolute folders and file names.
class Database {
public:
  static llvm::Expected<Database> load(llvm::StringRef File);

  /// The commands for the file at the real path `Path`, or for all files below
  /// it if it is a folder.
  std::vector<clang::tooling::CompileCommand>
  commandsWithin(llvm::StringRef Path) const;

  /// Returns the command of the most similar file, for a file that is not
  /// listed.
  std::optional<clang::tooling::CompileCommand>
  borrowCommand(llvm::StringRef File) const;

  /// The real path of each command's file.
  const std::vector<std::string> &files() const { return Files; }

private:
  std::vector<clang::tooling::CompileCommand> Commands;
  std::vector<std::string> Files;
  std::unique_ptr<clang::tooling::CompilationDatabase> Interpolator;
};

} // namespace mpitidy::tool

#endif
