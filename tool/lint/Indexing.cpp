#include "tool/lint/Indexing.h"

#include "tool/headers/InclusionScanner.h"
#include "tool/headers/SharedHeaders.h"
#include "tool/lint/IrSelfTest.h"
#include "tool/lint/Stages.h"
#include "tool/support/Stopwatch.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace mpitidy::tool {

constexpr StringLiteral Purpose = "index";
/// Sharing costs each unit a scan, which fewer units would not win back.
constexpr unsigned FewestSharers = 3;

namespace {

class Indexer {
public:
  Indexer(ArrayRef<IndexJob> Jobs, const Inspection &Inspect, UnitTasks &Tasks)
      : Jobs(Jobs), Inspect(Inspect), Tasks(Tasks), Done(Jobs.size()),
        IsWaiting(Jobs.size(), true) {}

  std::vector<TaskResult> run(std::uint64_t Seed) {
    std::vector<SharedHeaders::User> Users;
    const std::vector<size_t> Scanned = scan(Users);
    indexShared(Scanned, std::move(Users), Seed);
    const auto Rest = to_vector_of<size_t>(IsWaiting.set_bits());
    record(Rest, Tasks.run(sourcesOf(Rest), [&](size_t Task) {
      return reuseOrRun(Jobs[Rest[Task]], [&](InputLog *Log) {
        return indexWhole(Jobs[Rest[Task]], Log);
      });
    }));
    return std::move(Done);
  }

private:
  [[nodiscard]] SmallVector<const Unit *>
  sourcesOf(ArrayRef<size_t> Some) const {
    return map_to_vector(Some, [&](size_t Job) { return Jobs[Job].Source; });
  }

  [[nodiscard]] Inspection inspectionOf(const IndexJob &Job) const {
    return Job.IsLinted ? Inspect : Inspection();
  }

  /// Screening decides only which errors are shown.
  static bool holds(const IndexJob &Job, const TaskResult &Kept) {
    return !Job.IsLinted || !Kept.IsBroken ||
           Kept.WasScreened == Job.Source->IsScreened;
  }

  TaskResult reuseOrRun(const IndexJob &Job,
                        function_ref<TaskResult(InputLog *)> Work) {
    return Tasks.reuseOrRun(*Job.Source, Purpose, Work,
                            std::bind_front(holds, Job));
  }

  TaskResult indexWhole(const IndexJob &Job, InputLog *Log) {
    return indexUnit(*parse(*Job.Source, Tasks.Disk, Log), *Job.Source,
                     inspectionOf(Job));
  }

  void record(ArrayRef<size_t> Some, std::vector<TaskResult> Results) {
    for (auto [Job, Result] : zip_equal(Some, Results)) {
      Result.Linted.Parsing += Done[Job].Linted.Parsing;
      Done[Job] = std::move(Result);
      IsWaiting.reset(Job);
    }
  }

  [[nodiscard]] std::vector<size_t> findSharers() const {
    std::map<std::string, std::vector<size_t>> BySetup;
    for (auto [Number, Job] : enumerate(Jobs))
      if (!Job.Source->Frontend && !Job.Source->Preamble)
        BySetup[parserSetupOf(*Job.Source)].push_back(Number);
    std::vector<size_t> Sharers;
    for (const std::vector<size_t> &Alike : make_second_range(BySetup))
      if (Alike.size() >= FewestSharers)
        append_range(Sharers, Alike);
    return Sharers;
  }

  /// Takes from the cache what it has, and returns the job of each user.
  std::vector<size_t> scan(std::vector<SharedHeaders::User> &Users) {
    const std::vector<size_t> Sharers = findSharers();
    InclusionScanner Scanner(Tasks.Disk);
    std::vector<TaskResult> Results =
        Tasks.run(sourcesOf(Sharers), [&](size_t Task) -> TaskResult {
          const IndexJob &Job = Jobs[Sharers[Task]];
          if (std::optional Kept = Tasks.reuse(*Job.Source, Purpose,
                                               std::bind_front(holds, Job)))
            return std::move(*Kept);
          Stopwatch Clock;
          TaskResult Found{.Inclusions = encode(Scanner.scan(*Job.Source))};
          Found.Linted.Parsing = Clock.lap();
          return Found;
        });
    std::vector<size_t> Scanned;
    for (auto [Job, Result] : zip_equal(Sharers, Results)) {
      if (Inclusions Found = decodeInclusions(Result.Inclusions);
          !Found.All.empty()) {
        Users.push_back({Jobs[Job].Source, std::move(Found)});
        Scanned.push_back(Job);
      }
      IsWaiting[Job] = !Result.Linted.UnitsFromCache;
      Done[Job] = std::move(Result);
    }
    return Scanned;
  }

  void indexShared(ArrayRef<size_t> Scanned,
                   std::vector<SharedHeaders::User> Users, std::uint64_t Seed) {
    auto Index = [&](size_t User, ir::Module &Module, LintResult Parsed) {
      const IndexJob &Job = Jobs[Scanned[User]];
      return indexModule(&Module, std::move(Parsed), *Job.Source, {});
    };
    SharedHeaders Shared(std::move(Users), Tasks.Disk, Index);
    std::vector<HeaderPlan::Route> Routes = Shared.routes();
    std::erase_if(Routes, [](const auto &Each) { return Each.Path.empty(); });
    if (Routes.empty())
      return;
    std::ranges::rotate(
        Routes, std::next(Routes.begin(),
                          static_cast<std::ptrdiff_t>(Seed % Routes.size())));
    const auto Some = map_to_vector(
        Routes, [&](const auto &Each) { return Scanned[Each.Unit]; });
    auto Work = [&](size_t Task) {
      const IndexJob &Job = Jobs[Some[Task]];
      return reuseOrRun(Job, [&](InputLog *Log) {
        std::optional<TaskResult> Result = Shared.index(Routes[Task], Log);
        if (!Result)
          return indexWhole(Job, Log);
        if (inspectionOf(Job).VerifyIr)
          Result = testSharing(*Result, indexWhole(Job, Log), *Job.Source);
        ++Result->Linted.Stats["files parsed after shared headers"];
        return std::move(*Result);
      });
    };
    record(Some,
           Tasks.runNeighbours(sourcesOf(Some), Work, [&] { Shared.close(); }));
  }

  ArrayRef<IndexJob> Jobs;
  const Inspection &Inspect;
  UnitTasks &Tasks;
  std::vector<TaskResult> Done;
  BitVector IsWaiting;
};

} // namespace

std::vector<TaskResult> indexUnits(ArrayRef<IndexJob> Jobs,
                                   const Inspection &Inspect, UnitTasks &Tasks,
                                   std::uint64_t Seed) {
  return Indexer(Jobs, Inspect, Tasks).run(Seed);
}

} // namespace mpitidy::tool
