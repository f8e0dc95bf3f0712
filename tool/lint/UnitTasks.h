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
                              llvm::function_ref<TaskResult(size_t)> Work);

  /// For a task. See `Cache::reuseOrRun`.
  TaskResult
  reuseOrRun(const Unit &Source, llvm::StringRef Purpose,
             llvm::function_ref<TaskResult(InputLog *)> Work,
             llvm::function_ref<bool(const TaskResult &)> Holds = nullptr);

  /// See `Cache::publish`.
  void publish(Manifest Project, llvm::ArrayRef<std::string> Databases) const {
    if (Results)
      Results->publish(std::move(Project), Databases);
  }

  const OverlaidFiles Disk;

private:
  void openFrontends();

  const frontend::Overlay &Texts;
  const CommandLine &Args;
  Console &Out;
  std::unique_ptr<Cache> Results;
  llvm::SmallPtrSet<frontend::Frontend *, 2> Frontends;
  bool HasCopies = false;
};

} // namespace mpitidy::tool

#endif
