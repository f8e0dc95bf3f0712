// Runs a task for each of some units, in worker processes and through the
// cache.

#ifndef MPITIDY_TOOL_LINT_UNITTASKS_H
#define MPITIDY_TOOL_LINT_UNITTASKS_H

#include "tool/cache/Cache.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace mpitidy::tool {

class UnitTasks {
public:
  /// `Texts` stand in for the files on disk, and must outlive this object.
  /// `InView` are all the units that a task may parse.
  UnitTasks(llvm::ArrayRef<const Unit *> InView, const frontend::Overlay &Texts,
            const CommandLine &Args, Console &Out);
  ~UnitTasks();

  /// Returns what `Work` gives for each unit's index, in their order. A unit
  /// that crashes or hangs gets a failure.
  std::vector<TaskResult> run(llvm::ArrayRef<const Unit *> Units,
                              llvm::function_ref<TaskResult(size_t)> Work) {
    return run(Units, Work, /*KeepsNeighbours=*/false, [] {});
  }
  /// Likewise, but a worker gets units that follow each other, and calls
  /// `CleanUp` before it exits.
  std::vector<TaskResult>
  runNeighbours(llvm::ArrayRef<const Unit *> Units,
                llvm::function_ref<TaskResult(size_t)> Work,
                llvm::function_ref<void()> CleanUp) {
    return run(Units, Work, /*KeepsNeighbours=*/true, CleanUp);
  }

  /// These two are for a task. See `Cache`.
  std::optional<TaskResult> reuse(const Unit &Source, llvm::StringRef Purpose,
                                  Cache::Test Holds) {
    return Results ? Results->reuse(Source, Purpose, Holds) : std::nullopt;
  }
  TaskResult reuseOrRun(const Unit &Source, llvm::StringRef Purpose,
                        llvm::function_ref<TaskResult(InputLog *)> Work,
                        Cache::Test Holds = nullptr);

  /// See `Cache::publish`.
  void publish(Manifest Project, llvm::ArrayRef<std::string> Databases) const {
    if (Results)
      Results->publish(std::move(Project), Databases);
  }

  const OverlaidFiles Disk;

private:
  void openFrontends();
  std::vector<TaskResult> run(llvm::ArrayRef<const Unit *> Units,
                              llvm::function_ref<TaskResult(size_t)> Work,
                              bool KeepsNeighbours,
                              llvm::function_ref<void()> CleanUp);

  const frontend::Overlay &Texts;
  const CommandLine &Args;
  Console &Out;
  std::unique_ptr<Cache> Results;
  llvm::SmallPtrSet<frontend::Frontend *, 2> Frontends;
  bool HasCopies = false;
};

} // namespace mpitidy::tool

#endif
