#include "checks/support/runner/Analysis.h"

#include "checks/support/fixes/FixReview.h"
#include "checks/support/runner/Coverage.h"
#include "checks/support/verdicts/CallEvidence.h"
#include "checks/support/verdicts/TrafficEvidence.h"
#include "lib/engine/explore/Explorer.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

static engine::Soundness soundnessAfter(const engine::MpiCall &Reached,
                                        const Fault &Found) {
  bool BlamesData =
      llvm::any_of(Reached.footprints(), [&](const engine::Footprint &Each) {
        return llvm::any_of(std::array{Each.Buffer, Each.Count,
                                       Each.Displacements, Each.TypeHandle,
                                       Reached.argument(mpi::Role::Op)},
                            [&](const engine::Argument *Part) {
                              return Part && Part->Index == Found.Blamed;
                            });
      });
  return BlamesData && !Found.BlamesWholeCall ? engine::Soundness::WrongData
                                              : engine::Soundness::Wrong;
}

namespace {

enum Sharing : std::uint8_t { Exclusive, OfState, Independent };

struct Check {
  llvm::StringRef Name;
  void (*OnCall)(const engine::MpiCall &, Reporter &) = nullptr;
  void (*OnAccess)(const engine::RemotePointerUse &, Reporter &) = nullptr;
  void (*OnResourceFault)(const engine::ResourceFault &, Reporter &) = nullptr;
  void (*OnTraffic)(const engine::Traffic &, Reporter &) = nullptr;
  void (*OnDivergent)(const engine::DivergentCollective &,
                      Reporter &) = nullptr;
  void (*OnText)(const ir::Function &, Reporter &) = nullptr;
  void (*OnSource)(const ir::Module &, Reporter &) = nullptr;
  Sharing Shares = Independent;
};

constexpr std::array Checks{
#define CALL_CHECK(Title, Function, How)                                       \
  Check{.Name = (Title), .OnCall = (Function), .Shares = (How)},
#define ACCESS_CHECK(Title, Function)                                          \
  Check{.Name = (Title), .OnAccess = (Function)},
#define RESOURCE_CHECK(Title, Function)                                        \
  Check{.Name = (Title), .OnResourceFault = (Function)},
#define TRAFFIC_CHECK(Title, Function)                                         \
  Check{.Name = (Title), .OnTraffic = (Function)},
#define DIVERGENCE_CHECK(Title, Function)                                      \
  Check{.Name = (Title), .OnDivergent = (Function)},
#define TEXT_CHECK(Title, Function)                                            \
  Check{.Name = (Title), .OnText = (Function)},
#define SOURCE_CHECK(Title, Function)                                          \
  Check{.Name = (Title), .OnSource = (Function)},
#include "checks/Checks.def"
};

/// Shows each call to the checks, and what they say to the jury.
class CheckRunner : public engine::Observer {
public:
  CheckRunner(const ir::Module &Unit, llvm::ArrayRef<llvm::StringRef> Enabled)
      : Seen(Unit), Enabled(Enabled), Report(*Unit.Language) {
    Groups.resize(Independent);
    for (const Check &Each : Checks)
      if (Each.OnCall && llvm::is_contained(Enabled, Each.Name))
        (Each.Shares == Independent ? Groups.emplace_back()
                                    : Groups[Each.Shares])
            .push_back(&Each);
  }

  engine::Soundness onCall(const engine::MpiCall &Reached) override {
    Seen.Messages.observe(Reached);
    Seen.Text.observe(Reached);
    Resolved.observe(Reached);
    int &Largest = LargestWorld[&Reached.Site];
    Largest = std::max(Largest, Reached.plan().Processes);
    engine::Soundness Judged = engine::Soundness::Sound;
    for (auto [Number, Group] : llvm::enumerate(Groups)) {
      Report.Faults.clear();
      for (const Check *Each : Group) {
        Report.Check = Each->Name;
        Each->OnCall(Reached, Report);
        if (!Report.Faults.empty())
          break;
      }
      if (Number < Independent && !Report.Faults.empty())
        Judged =
            std::max(Judged, soundnessAfter(Reached, Report.Faults.front()));
      OfCalls.record(Reached, Number,
                     Report.Faults.empty() ? nullptr : &Report.Faults.front());
    }
    OfCalls.record(Reached, resourceGroup(), nullptr);
    return Judged;
  }

  void onRemotePointerUse(const engine::RemotePointerUse &Made) override {
    for (const Fault &Found : ask(&Check::OnAccess, Made))
      Verdicts.push_back({{&Made.Receive}, Found});
  }

  bool onResourceFault(const engine::ResourceFault &Misuse) override {
    std::vector<Fault> Found = ask(&Check::OnResourceFault, Misuse);
    if (!Found.empty())
      OfCalls.record(Misuse, resourceGroup(), Found.front());
    MissesStart |= !Found.empty() &&
                   Misuse.Is == engine::ResourceFault::Kind::NeverStarted;
    return !Found.empty();
  }

  void onWorld(const engine::World &Finished) override {
    Seen.Messages.observe(Finished);
    OfCalls.closeWorld(Finished);
    const engine::Traffic *Exchanged = Finished.Exchanged;
    std::vector<Fault> Faults;
    if (Exchanged)
      Faults = ask(&Check::OnTraffic, *Exchanged);
    // A partner waits in vain for an operation that is never started.
    for (Fault &Each : Faults)
      Each.IsUncertain |= Each.Stalls && MissesStart;
    MissesStart = false;
    if (Exchanged && Exchanged->IsWholeProgram && Faults.empty())
      for (const engine::Operation &Each : Exchanged->Operations)
        if (Each.State == engine::Operation::Progress::Matched)
          SeenToWork.insert(Each.site().Where.Begin);
    OfTraffic.record(Finished, std::move(Faults));
  }
  [[nodiscard]] bool needsMoreWorlds() const override {
    return OfCalls.needsMoreWorlds() || OfTraffic.hasFaults();
  }
  [[nodiscard]] bool hasSuspects() const override {
    return OfCalls.hasSuspects() || OfTraffic.hasFaults();
  }
  [[nodiscard]] bool suspectsTraffic() const override {
    return OfTraffic.failsEverywhere();
  }
  void onScenario(bool IsWholeStory) override {
    llvm::append_range(Verdicts, OfCalls.decide(IsWholeStory));
    llvm::append_range(
        Verdicts,
        std::exchange(OfTraffic, {}).decide(IsWholeStory, resourceGroup() + 1));
  }

  void
  onDivergentCollective(const engine::DivergentCollective &Divergent) override {
    // A world that has come to a stop tells the same fault better.
    if (llvm::any_of(Verdicts,
                     [](const Verdict &Each) { return Each.Found.Stalls; }))
      return;
    for (const Fault &Found : ask(&Check::OnDivergent, Divergent))
      Verdicts.push_back({.Where = {Divergent.Where.front()},
                          .Found = Found,
                          .Group = resourceGroup() + 1,
                          .AssumesAllRanks = true});
  }

  /// A run tells a fault better than the text does, and may have told of one of
  /// its effects.
  void readText(const ir::Module &Unit) {
    // Python's variables are not in the IR as the source has them.
    if (Unit.HasErrors || Unit.WrittenIn == ir::SourceLanguage::Python)
      return;
    std::set<const ir::Function *> Faulty;
    for (const Verdict &Each : Verdicts)
      if (Each.Group < Independent || Each.Group >= resourceGroup())
        for (const ir::Node *Step : Each.Where)
          Faulty.insert(Step->Owner);
    for (const ir::Function &Owner : Unit.Functions)
      if (Owner.Body && Owner.ReachesMpi && !Owner.HasGaps &&
          !Faulty.contains(&Owner))
        for (const Fault &Found : ask(&Check::OnText, Owner))
          if (!Found.SuitsTwo || LargestWorld.lookup(Found.Culprit) != 2)
            Verdicts.push_back({{Found.Culprit}, Found});
  }

  /// What the enabled checks of one sort make of `Subject`.
  template <typename Hook, typename Shown>
  std::vector<Fault> ask(Hook Check::*Sort, const Shown &Subject) {
    Report.Faults.clear();
    for (const Check &Each : Checks) {
      Report.Check = Each.Name;
      if (Each.*Sort && llvm::is_contained(Enabled, Each.Name))
        (Each.*Sort)(Subject, Report);
    }
    return {Report.Faults.begin(), Report.Faults.end()};
  }

  std::vector<Verdict> Verdicts;
  /// The calls that found their partners in a whole program.
  std::set<ir::Position> SeenToWork;
  Observations Seen;
  Coverage Resolved;

private:
  [[nodiscard]] unsigned resourceGroup() const { return Groups.size(); }

  llvm::ArrayRef<llvm::StringRef> Enabled;
  std::vector<std::vector<const Check *>> Groups;
  Reporter Report;
  CallEvidence OfCalls;
  TrafficEvidence OfTraffic;
  /// The most processes with which a run has come to each call.
  llvm::DenseMap<const ir::Node *, int> LargestWorld;
  bool MissesStart = false;
};

} // namespace

/// Whether `Later` is the fault of `Earlier` again: through more callers, in
/// another instantiation or world, or at another use of one bad datatype.
static bool repeats(const Verdict &Later, const Verdict &Earlier) {
  const Fault &A = Later.Found;
  if (A.Cause && A.Cause == Earlier.Found.Cause)
    return true;
  if (A.Where == Earlier.Found.Where && A.Check == Earlier.Found.Check &&
      A.Where != Later.Where.front()->Where)
    return true;
  return Later.Group == Earlier.Group &&
         Earlier.Where.size() <= Later.Where.size() &&
         std::equal(Earlier.Where.begin(), Earlier.Where.end(),
                    Later.Where.begin(),
                    [](const ir::Node *One, const ir::Node *Other) {
                      return One->Where == Other->Where;
                    });
}

static std::vector<Verdict> toReport(CheckRunner &Runner) {
  std::vector<Verdict> &All = Runner.Verdicts;
  std::erase_if(All, [&](const Verdict &Each) {
    return Each.AssumesAllRanks &&
           Runner.SeenToWork.contains(Each.Where.front()->Where.Begin);
  });
  // The account that assumes least is the one to give.
  llvm::stable_sort(All, [](const Verdict &A, const Verdict &B) {
    auto Assumes = [](const Verdict &Of) {
      return std::tuple(Of.Where.size(), Of.NeedsInput, Of.Processes != 0);
    };
    return Assumes(A) < Assumes(B);
  });
  std::vector<const Verdict *> Kept;
  std::vector<Verdict> Reported;
  for (const Verdict &Each : All) {
    if (llvm::any_of(Kept,
                     [&](const Verdict *Old) { return repeats(Each, *Old); }))
      continue;
    Kept.push_back(&Each);
    if (const ir::Function *Root = Each.Where.back()->Owner;
        Root && Root->IsImported)
      continue;
    // clang-tidy shows equal warnings at one place once.
    auto Twin = llvm::find_if(Reported, [&](const Verdict &Old) {
      return Old.Found.Where == Each.Found.Where &&
             Old.Found.Message == Each.Found.Message;
    });
    if (Twin != Reported.end()) {
      Twin->Found.Notes.push_back({.Where = Each.Where.back()->Where,
                                   .Message = "also called from here",
                                   .IsAtCaller = true});
      continue;
    }
    Reported.push_back(Each);
  }
  return Reported;
}

static void dropImpossibleFixes(Finding &Found, const ir::Syntax &Language) {
  auto IsImpossible = [&](const ir::Edits &Fix) {
    return llvm::any_of(Fix, [&](const ir::Edit &Each) {
      return !Language.canEdit(Each.Where);
    });
  };
  if (IsImpossible(Found.Fix))
    Found.Fix.clear();
  llvm::erase_if(Found.Notes,
                 [&](const Note &Each) { return IsImpossible(Each.Fix); });
}

static void reword(Finding &Found, const ir::Syntax &Language) {
  Found.Message = Language.reword(Found.Message, Found.Where);
  Found.Advice = Language.reword(Found.Advice, Found.Where);
  for (Note &Each : Found.Notes)
    Each.Message = Language.reword(Each.Message, Found.Where);
  for (std::string &Line : Found.Picture)
    Line = Language.reword(Line, Found.Where);
}

std::vector<llvm::StringRef> checkNames() {
  std::set<llvm::StringRef> Names;
  for (const Check &Each : Checks)
    Names.insert(Each.Name);
  return {Names.begin(), Names.end()};
}

AnalysisResult analyze(const ir::Module &Unit, const AnalysisOptions &Options) {
  AnalysisResult Result;
  const ir::Syntax &Language = *Unit.Language;
  CheckRunner Runner(Unit, Options.Enabled);
  llvm::raw_string_ostream Trace(Result.Trace);
  const engine::ExploreOptions Exploring{Options.ProcessCounts, Options.Traced,
                                         &Trace};
  Result.Cutoffs = engine::explore(
      Unit, Exploring, Runner, Result.Stats,
      [](const ir::Function &Each) { return !Each.IsImported; });
  // A fault in an imported function may need no caller, and is then not ours.
  std::set<const ir::Function *> Involved;
  for (const Verdict &Each : Runner.Verdicts)
    for (const ir::Node *Step : Each.Where)
      if (Step->Owner && Step->Owner->IsImported)
        Involved.insert(Step->Owner);
  if (!Involved.empty())
    engine::explore(
        Unit, Exploring, Runner, Result.Stats,
        [&](const ir::Function &Each) { return Involved.contains(&Each); });
  Runner.readText(Unit);
  std::vector<Verdict> Reported = toReport(Runner);
  Runner.Resolved.addTo(Result.Stats, Unit);

  // Instantiations share their source.
  std::set<std::pair<ir::Position, llvm::StringRef>> Seen;
  for (const Fault &Each : Runner.ask(&Check::OnSource, Unit))
    if (Seen.emplace(Each.Where.Begin, Each.Check).second)
      Reported.push_back({.Found = Each});

  for (Verdict &Each : Reported)
    dropImpossibleFixes(Each.Found, Language);
  reviewFixes(Unit, Runner.Seen, Reported, Runner.Verdicts);
  for (const Verdict &Each : Reported)
    reword(Result.Findings.emplace_back(Each.Found), Language);
  llvm::stable_sort(Result.Findings, [&](const Finding &A, const Finding &B) {
    return Language.shownAt(A.Where.Begin) < Language.shownAt(B.Where.Begin);
  });
  return Result;
}

} // namespace mpitidy::checks
