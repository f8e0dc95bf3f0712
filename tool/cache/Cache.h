// Reuses a unit's result while nothing that decided it has changed.

#ifndef MPITIDY_TOOL_CACHE_CACHE_H
#define MPITIDY_TOOL_CACHE_CACHE_H

#include "tool/cache/Entry.h"
#include "tool/cache/Keys.h"

namespace mpitidy::tool {

/// Whatever goes wrong with it only makes a unit be linted again.
class Cache {
public:
  /// Null if no cache is wanted or none can be had.
  static std::unique_ptr<Cache> open(const CommandLine &Call, Console &Out);

  /// Several processes may call it at once.
  Outcome reuseOrLint(const Unit &Source);

  /// Removes the results that have long been unused, or that are too many.
  void prune() const;

private:
  llvm::Error setUp(llvm::StringRef Top);
  std::string fileFor(llvm::StringRef Key) const;
  std::optional<Outcome> load(llvm::StringRef Key);
  void store(llvm::StringRef Key, CacheEntry Entry) const;

  std::string Folder;
  CacheKeys Keys;
  CurrentInputs Current;
};

} // namespace mpitidy::tool

#endif
