#include "tool/lint/UnitTasks.h"

#include "tool/cache/Entry.h"
#include "tool/languages/LineMarkers.h"
#include "tool/support/Paths.h"
#include "tool/support/Workers.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

static std::string describe(WorkerFailure What, const Unit &Source,
                            unsigned Seconds) {
  std::string Path = realPath(Source.File);
  StringRef File = shortPath(Path);
  switch (What) {
  case WorkerFailure::Crashed:
    return formatv("crashed while analysing '{0}'; please report this", File);
  case WorkerFailure::TimedOut:
    return formatv("gave up on '{0}' after {1}; --timeout allows more", File,
                   countOf(Seconds, "second"));
  case WorkerFailure::Killed:
    return formatv("was killed while analysing '{0}', perhaps for want of "
                   "memory; try a smaller -j",
                   File);
  }
  llvm_unreachable("every failure is handled");
}

UnitTasks::UnitTasks(ArrayRef<const Unit *> InView,
                     const frontend::Overlay &Texts, const CommandLine &Args,
                     Console &Out)
    : Disk(Texts), Texts(Texts), Args(Args), Out(Out),
      Results(Cache::open(Args, Disk, Out)) {
  for (const Unit *Each : InView) {
    if (Each->Frontend)
      Frontends.insert(Each->Frontend);
    HasCopies |= Each->IsPreprocessed;
  }
}

UnitTasks::~UnitTasks() {
  if (Results)
    Results->prune();
}

TaskResult UnitTasks::reuseOrRun(const Unit &Source, StringRef Purpose,
                                 function_ref<TaskResult(InputLog *)> Work,
                                 Cache::Test Holds) {
  return Results ? Results->reuseOrRun(Source, Purpose, Holds, Work)
                 : Work(nullptr);
}

/// Each worker uses its own forked copy of a front end, so the parent's stays
/// unused for the next run.
void UnitTasks::openFrontends() {
  if (HasCopies || !Texts.empty())
    for (frontend::Frontend *Each : Frontends)
      Each->readFrom(restoreMpifIncludes(Disk.open()), Texts);
}

std::vector<TaskResult> UnitTasks::run(ArrayRef<const Unit *> Units,
                                       function_ref<TaskResult(size_t)> Work,
                                       bool KeepsNeighbours,
                                       function_ref<void()> CleanUp) {
  std::vector<TaskResult> Done(Units.size());
  if (Units.empty())
    return Done;
  bool IsOpen = false;
  Error Failure = runIsolated(
      {.Count = Units.size(),
       .Jobs = Args.Jobs,
       .Seconds = Args.Timeout,
       .KeepsNeighbours = KeepsNeighbours,
       .Run =
           [&](size_t Task) {
             if (!std::exchange(IsOpen, true))
               openFrontends();
             return encode({.Result = Work(Task)});
           },
       .CleanUp =
           [&] {
             CleanUp();
             for_each(Frontends, std::mem_fn(&frontend::Frontend::close));
           },
       .OnStart =
           [&](size_t Task) {
             Out.showProgress(Units[Task]->File, Task + 1, Units.size());
           },
       .OnResult =
           [&](size_t Task, StringRef Bytes) {
             Done[Task] = std::move(decodeEntry(Bytes)->Result);
           },
       .OnFailure =
           [&](size_t Task, WorkerFailure What) {
             Done[Task].Linted.Failures.push_back(
                 describe(What, *Units[Task], Args.Timeout));
           }});
  Out.clearProgress();
  if (Failure)
    Out.error("cannot start a process: " + toString(std::move(Failure)) +
              "; try a smaller -j");
  return Done;
}

} // namespace mpitidy::tool
