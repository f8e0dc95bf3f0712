// Hashes all that decides a unit's result, other than the files that it reads.

#ifndef MPITIDY_TOOL_CACHE_KEYS_H
#define MPITIDY_TOOL_CACHE_KEYS_H

#include "tool/commands/Unit.h"

namespace mpitidy::tool {

class CacheKeys {
public:
  /// Hashes the program and its libraries. Fails if the program cannot read its
  /// own file.
  llvm::Error identifyBuild();

  /// Returns nothing if Clang rejects the unit's flags.
  std::optional<std::string> keyOf(const Unit &Source, llvm::StringRef Purpose);

private:
  /// A unit's folder, flags, options and front end, which many units share.
  using Setup = std::tuple<std::string, std::vector<std::string>,
                           const FileOptions *, const frontend::Frontend *>;

  std::string Build;
  std::map<Setup, std::optional<std::string>> Setups;
};

} // namespace mpitidy::tool

#endif
