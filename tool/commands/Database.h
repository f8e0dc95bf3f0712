// Reads compile_commands.json.

#ifndef MPITIDY_TOOL_COMMANDS_DATABASE_H
#define MPITIDY_TOOL_COMMANDS_DATABASE_H

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace mpitidy::tool {

/// The database that `-p` means by a file or a folder.
std::string databaseAt(llvm::StringRef Path);

/// The nearest database in `Path`, in its `build` folder, or likewise above.
std::optional<std::string> findDatabaseAbove(llvm::StringRef Path);

/// The commands that it hands out have absolute folders and file names.
class Database {
public:
  static llvm::Expected<Database> load(llvm::StringRef File);

  /// Those for the file, or for all files in the folder, with this real path.
  std::vector<clang::tooling::CompileCommand>
  commandsWithin(llvm::StringRef Path) const;

  /// For a file that is not listed, the command of the most similar one.
  std::optional<clang::tooling::CompileCommand>
  borrowCommand(llvm::StringRef File) const;

  /// The real path of each command's file.
  const std::vector<std::string> &files() const { return Files; }

private:
  std::vector<clang::tooling::CompileCommand> Commands;
  std::vector<std::string> Files;
  std::unique_ptr<clang::tooling::CompilationDatabase> Lender;
};

} // namespace mpitidy::tool

#endif
