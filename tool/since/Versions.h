// The files at a revision and now, side by side.

#ifndef MPITIDY_TOOL_SINCE_VERSIONS_H
#define MPITIDY_TOOL_SINCE_VERSIONS_H

#include "tool/since/LineMap.h"
#include "tool/since/Revision.h"

namespace mpitidy::tool {

class Versions {
public:
  /// `Tree` must outlive this object.
  explicit Versions(const FormerTree &Tree);

  /// These map a renamed file to its other name, and any other file to itself.
  llvm::StringRef presentName(llvm::StringRef FormerFile) const;
  llvm::StringRef formerName(llvm::StringRef PresentFile) const;

  const LineMap &linesOf(llvm::StringRef FormerFile);

  SourceFiles Former;
  SourceFiles Present;

private:
  void findRenames(const frontend::Overlay &Texts);

  llvm::StringMap<std::string> PresentNames;
  llvm::StringMap<std::string> FormerNames;
  llvm::StringMap<LineMap> Maps;
};

} // namespace mpitidy::tool

#endif
