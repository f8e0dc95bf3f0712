// Reuses a unit's result while nothing that decided it has changed.

#ifndef MPITIDY_TOOL_CACHE_CACHE_H
#define MPITIDY_TOOL_CACHE_CACHE_H

#include "tool/cache/Entry.h"
#include "tool/cache/Keys.h"
#include "tool/cache/Manifest.h"
#include "tool/support/Console.h"
#include "tool/support/OverlaidFiles.h"

namespace mpitidy::tool {

/// An error in the cache never fails the run; the unit is just linted again.
class Cache {
public:
  /// Returns null if the cache is turned off or cannot be set up.
  static std::unique_ptr<Cache> open(const CommandLine &Args,
                                     const OverlaidFiles &Disk, Console &Out);

  Cache(const OverlaidFiles &Disk, bool KeepsFormer)
      : Disk(Disk), KeepsFormer(KeepsFormer), Current(Disk.open()) {}

  /// Null accepts any result.
  using Test = llvm::function_ref<bool(const TaskResult &)>;

  /// The unit's cached result for that purpose, if it `Holds`.
  std::optional<TaskResult> reuse(const Unit &Source, llvm::StringRef Purpose,
                                  Test Holds);
  /// Failing that, calls `Work`, which must record what it reads in the log
  /// unless that is null. Several processes may call this at once; one works
  /// while the others wait for its result.
  TaskResult reuseOrRun(const Unit &Source, llvm::StringRef Purpose, Test Holds,
                        llvm::function_ref<TaskResult(InputLog *)> Work);

  /// Leaves the manifest where the hosts look for it. `Databases` have listed
  /// its units.
  void publish(Manifest Project, llvm::ArrayRef<std::string> Databases) const;

  /// Removes the results that have long been unused, or that exceed the size
  /// limit.
  void prune() const;

private:
  llvm::Error setUp(llvm::StringRef Top);
  std::optional<CacheEntry> load(llvm::StringRef Key) const;
  void store(llvm::StringRef Key, const CacheEntry &Entry) const;
  bool isCurrent(const std::optional<CacheEntry> &Entry, Test Holds);
  std::optional<TaskResult> find(std::string &Key, Test Holds);

  const OverlaidFiles &Disk;
  /// Whether an outdated result is kept, since it may be the one that `--since`
  /// needs for the revision.
  bool KeepsFormer;
  std::string Folder;
  CacheKeys Keys;
  CurrentInputs Current;
};

} // namespace mpitidy::tool

#endif
