// Reuses a unit's result while nothing that decided it has changed.

#ifndef MPITIDY_TOOL_CACHE_CACHE_H
#define MPITIDY_TOOL_CACHE_CACHE_H

#include "tool/cache/Entry.h"
#include "tool/cache/Keys.h"
#include "tool/support/Console.h"
#include "tool/support/OverlaidFiles.h"

namespace mpitidy::tool {

/// Whatever goes wrong with it only makes a unit be linted again.
class Cache {
public:
  /// Null if no cache is wanted or none can be had.
  static std::unique_ptr<Cache> open(const CommandLine &Call,
                                     const OverlaidFiles &Disk, Console &Out);

  Cache(const OverlaidFiles &Disk, bool KeepsFormer)
      : Disk(Disk), KeepsFormer(KeepsFormer), Current(Disk.open()) {}

  /// `Lint` records what it reads in the log, unless that is null. Several
  /// processes may call this at once.
  LintResult reuseOrLint(const Unit &Source,
                         llvm::function_ref<LintResult(InputLog *)> Lint);

  /// Removes the results that have long been unused, or that are too many.
  void prune() const;

private:
  llvm::Error setUp(llvm::StringRef Top);
  std::string fileFor(llvm::StringRef Key) const;
  std::optional<CacheEntry> load(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, CacheEntry Entry) const;

  const OverlaidFiles &Disk;
  /// An outdated result may be that of the revision to compare with.
  bool KeepsFormer;
  std::string Folder;
  CacheKeys Keys;
  CurrentInputs Current;
};

} // namespace mpitidy::tool

#endif
