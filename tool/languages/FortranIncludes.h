// Finds the Fortran sources that other sources include.

#ifndef MPITIDY_TOOL_LANGUAGES_FORTRANINCLUDES_H
#define MPITIDY_TOOL_LANGUAGES_FORTRANINCLUDES_H

#include "lib/frontend/Frontend.h"

#include <map>
#include <set>

namespace mpitidy::tool {

class FortranIncludes {
public:
  /// Reads the `include` and `#include` lines of the project's files, of the
  /// files one folder above them, and of all that they include. Conditions
  /// around those lines are ignored.
  explicit FortranIncludes(llvm::ArrayRef<frontend::Source> Project);

  /// The sources that include `File`, directly or not, and are themselves
  /// included by none.
  [[nodiscard]] std::vector<frontend::Source>
  rootsIncluding(const std::string &File) const;

private:
  const std::vector<std::string> &namesIn(const std::string &File);
  [[nodiscard]] std::string locate(llvm::StringRef Name, llvm::StringRef From,
                                   const frontend::Source &Root) const;
  void follow(const frontend::Source &Root);

  /// The paths of the sources, by file name.
  std::map<std::string, std::set<std::string>, std::less<>> Paths;
  std::map<std::string, std::vector<std::string>> Names;
  std::map<std::string, std::set<frontend::Source>> Includers;
};

} // namespace mpitidy::tool

#endif
