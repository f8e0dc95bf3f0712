// The files that `--exclude` and `mpi-tidy.Exclude` leave out of the report.

#ifndef MPITIDY_TOOL_OPTIONS_EXCLUSIONS_H
#define MPITIDY_TOOL_OPTIONS_EXCLUSIONS_H

#include "tool/options/CommandLine.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/GlobPattern.h"

#include <set>

namespace mpitidy::tool {

class Exclusions {
public:
  /// Reads the globs of the command line and of its `--config-file`. Without
  /// such a file, a `.clang-tidy` is read when a file below it is asked about.
  llvm::Error load(const CommandLine &Args);

  /// `File` is a real path. Fails if a `.clang-tidy` above it has a bad glob.
  llvm::Expected<bool> test(llvm::StringRef File);
  /// Likewise, but a bad glob excludes nothing.
  bool contains(llvm::StringRef File) {
    return llvm::expectedToOptional(test(File)).value_or(false);
  }

  /// The globs of the command line that fit none of these files, nor any that
  /// has been tested.
  std::vector<llvm::StringRef> unmatched(const std::set<std::string> &Files);

private:
  struct Rule {
    /// The real path of the folder that the glob starts in.
    std::string Base;
    llvm::GlobPattern Glob;
    /// The glob has no slash, so it fits a file or a folder at any depth.
    bool IsName = false;
    /// The text of an `--exclude` that has fitted no file yet.
    llvm::StringRef Unmatched;

    [[nodiscard]] bool matches(llvm::StringRef File) const;
  };

  llvm::Error add(llvm::StringRef Glob, llvm::StringRef Base,
                  llvm::StringRef GivenIn, std::vector<Rule> &Rules);
  llvm::Error read(llvm::StringRef ConfigFile, llvm::StringRef Base,
                   std::vector<Rule> &Rules);

  /// A pattern refers to its text.
  llvm::BumpPtrAllocator Texts;
  std::vector<Rule> Given;
  bool ReadsFolders = true;
  llvm::StringMap<std::vector<Rule>> ByFolder;
};

} // namespace mpitidy::tool

#endif
