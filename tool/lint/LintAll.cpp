#include "tool/lint/LintAll.h"

#include "tool/cache/Cache.h"
#include "tool/cache/Entry.h"
#include "tool/languages/LineMarkers.h"
#include "tool/lint/Lint.h"
#include "tool/support/Paths.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/FileSystem.h"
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

/// A large file that came last would leave the other cores idle.
static std::vector<size_t> largestFirst(ArrayRef<Unit> Units) {
  std::vector<std::pair<std::uint64_t, size_t>> Sizes;
  for (auto [Index, Each] : enumerate(Units))
    std::ignore =
        sys::fs::file_size(Each.File, Sizes.emplace_back(0, Index).first);
  stable_sort(Sizes, [](auto A, auto B) { return A.first > B.first; });
  return {make_second_range(Sizes).begin(), make_second_range(Sizes).end()};
}

std::vector<LintResult> lintEach(ArrayRef<Unit> Units,
                                 const frontend::Overlay &Texts,
                                 const CommandLine &Args, Console &Out) {
  OverlaidFiles Disk(Texts);
  std::unique_ptr<Cache> ResultCache = Cache::open(Args, Disk, Out);
  // Each worker uses its own forked copy of a front end, so the parent's stays
  // unused for the next call.
  SmallPtrSet<frontend::Frontend *, 2> Frontends;
  bool HasCopies = any_of(Units, std::mem_fn(&Unit::IsPreprocessed));
  std::vector<size_t> Order = largestFirst(Units);
  std::vector<LintResult> Results(Units.size());
  Error Failure = runIsolated(
      {.Count = Units.size(),
       .Jobs = Args.Jobs,
       .Seconds = Args.Timeout,
       .Run =
           [&](size_t Task) {
             const Unit &Source = Units[Order[Task]];
             if (Source.Frontend && Frontends.insert(Source.Frontend).second &&
                 (HasCopies || !Texts.empty()))
               Source.Frontend->readFrom(restoreMpifIncludes(Disk.open()),
                                         Texts);
             auto Lint = [&](InputLog *Log) {
               return lint(Source, Disk, Args.Inspect, Log);
             };
             return encode(
                 {.Result = ResultCache ? ResultCache->reuseOrLint(Source, Lint)
                                        : Lint(nullptr)},
                 "");
           },
       .CleanUp =
           [&] {
             for_each(Frontends, std::mem_fn(&frontend::Frontend::close));
           },
       .OnStart =
           [&](size_t Task) {
             Out.showProgress(Units[Order[Task]].File, Units.size());
           },
       .OnResult =
           [&](size_t Task, StringRef Bytes) {
             Results[Order[Task]] = decode(Bytes, "")->Result;
           },
       .OnFailure =
           [&](size_t Task, WorkerFailure What) {
             Results[Order[Task]].Failures.push_back(
                 describe(What, Units[Order[Task]], Args.Timeout));
           }});
  Out.clearProgress();
  if (Failure)
    Out.error("cannot start a process: " + toString(std::move(Failure)) +
              "; try a smaller -j");
  if (ResultCache)
    ResultCache->prune();
  return Results;
}

} // namespace mpitidy::tool
