#include "checks/Analysis.h"

#include "checks/support/Coverage.h"
#include "checks/support/FixGuard.h"
#include "checks/support/Jury.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

namespace {

enum Sharing : std::uint8_t { Exclusive, Independent };

struct Check {
  llvm::StringRef Name;
  void (*OnCall)(const engine::Call &, Reporter &);
  void (*OnAccess)(const engine::StrayAccess &, Reporter &);
  void (*OnSource)(const ir::Module &, Reporter &);
  Sharing Shares;
};

constexpr std::array Checks{
#define CALL_CHECK(Name, Function, Shares)                                     \
  Check{Name, Function, nullptr, nullptr, Shares},
#define ACCESS_CHECK(Name, Function)                                           \
  Check{Name, nullptr, Function, nullptr, Exclusive},
#define SOURCE_CHECK(Name, Function)                                           \
  Check{Name, nullptr, nullptr, Function, Independent},
#include "checks/Checks.def"
};

/// Shows each call to the checks, and what they say to the jury.
class Examiner : public engine::Observer {
public:
  Examiner(const ir::Module &Unit, llvm::ArrayRef<llvm::StringRef> Enabled)
      : Enabled(Enabled), Report(*Unit.Language) {
    Groups.emplace_back();
    for (const Check &Each : Checks)
      if (Each.OnCall && llvm::is_contained(Enabled, Each.Name))
        (Each.Shares == Exclusive ? Groups.front() : Groups.emplace_back())
            .push_back(&Each);
  }

  void onCall(const engine::Call &Reached) override {
    Guard.observe(Reached);
    Resolved.observe(Reached);
    for (auto [Number, Group] : llvm::enumerate(Groups)) {
      Report.Faults.clear();
      for (const Check *Each : Group) {
        Report.Check = Each->Name;
        Each->OnCall(Reached, Report);
        if (!Report.Faults.empty())
          break;
      }
      Panel.hear(Reached, Number,
                 Report.Faults.empty() ? nullptr : &Report.Faults.front());
    }
  }
  void onStrayAccess(const engine::StrayAccess &Made) override {
    Report.Faults.clear();
    for (const Check &Each : Checks) {
      Report.Check = Each.Name;
      if (Each.OnAccess && llvm::is_contained(Enabled, Each.Name))
        Each.OnAccess(Made, Report);
    }
    for (const Fault &Found : Report.Faults)
      Verdicts.push_back({{&Made.Receive}, Found});
  }
  void onWorld(const engine::World &Finished) override {
    Panel.closeWorld(Finished);
  }
  [[nodiscard]] bool needsMoreWorlds() const override {
    return Panel.needsMoreWorlds();
  }
  void onScenario(bool IsWholeStory) override {
    llvm::append_range(Verdicts, Panel.decide(IsWholeStory));
  }

  std::vector<Verdict> Verdicts;
  FixGuard Guard;
  Coverage Resolved;

private:
  llvm::ArrayRef<llvm::StringRef> Enabled;
  std::vector<std::vector<const Check *>> Groups;
  Reporter Report;
  Jury Panel;
};

} // namespace

/// Whether `Later` is the fault of `Earlier` again: through more callers, in
/// another instantiation or world, or at another use of one bad datatype.
static bool repeats(const Verdict &Later, const Verdict &Earlier) {
  const Fault &A = Later.Found;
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

static std::vector<Finding> findingsOf(Examiner &Examined) {
  std::vector<Verdict> &All = Examined.Verdicts;
  // The account that assumes least is the one to give.
  llvm::stable_sort(All, [](const Verdict &A, const Verdict &B) {
    auto Assumes = [](const Verdict &Of) {
      return std::tuple(Of.Where.size(), Of.NeedsInput, Of.Processes != 0);
    };
    return Assumes(A) < Assumes(B);
  });
  std::vector<const Verdict *> Kept;
  std::vector<Finding> Findings;
  for (const Verdict &Each : All) {
    if (llvm::any_of(Kept,
                     [&](const Verdict *Old) { return repeats(Each, *Old); }))
      continue;
    Kept.push_back(&Each);
    // clang-tidy shows equal warnings at one place once.
    auto Twin = llvm::find_if(Findings, [&](const Finding &Old) {
      return Old.Where == Each.Found.Where && Old.Message == Each.Found.Message;
    });
    if (Twin != Findings.end()) {
      Twin->Notes.push_back(
          {Each.Where.back()->Where, ("also " + CalledFromHere).str()});
      continue;
    }
    Fault Told = Each.Found;
    if (!Told.Fix.empty() && !Examined.Guard.isSafe(Each, All))
      Told.suggest(Told.Advice, std::exchange(Told.Fix, {}));
    Findings.push_back(Told);
  }
  return Findings;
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

std::vector<llvm::StringRef> checkNames() {
  std::set<llvm::StringRef> Names;
  for (const Check &Each : Checks)
    Names.insert(Each.Name);
  return {Names.begin(), Names.end()};
}

AnalysisResult analyze(const ir::Module &Unit, const AnalysisOptions &Options) {
  AnalysisResult Result;
  const ir::Syntax &Language = *Unit.Language;
  Examiner Examined(Unit, Options.Enabled);
  engine::explore(Unit, Options.ProcessCounts, Examined, Result.Stats);
  Result.Findings = findingsOf(Examined);
  Examined.Resolved.addTo(Result.Stats, Unit);

  Reporter Report(Language);
  for (const Check &Each : Checks) {
    Report.Check = Each.Name;
    if (Each.OnSource && llvm::is_contained(Options.Enabled, Each.Name))
      Each.OnSource(Unit, Report);
  }
  // Instantiations share their source.
  std::set<std::pair<ir::Position, llvm::StringRef>> Seen;
  for (const Fault &Each : Report.Faults)
    if (Seen.emplace(Each.Where.Begin, Each.Check).second)
      Result.Findings.push_back(Each);

  for (Finding &Each : Result.Findings)
    dropImpossibleFixes(Each, Language);
  llvm::stable_sort(Result.Findings, [&](const Finding &A, const Finding &B) {
    return Language.shownAt(A.Where.Begin) < Language.shownAt(B.Where.Begin);
  });
  return Result;
}

} // namespace mpitidy::checks
