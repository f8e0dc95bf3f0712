#include "tool/project/MacroGuess.h"

#include "tool/languages/FileKinds.h"
#include "tool/macros/ConditionalArms.h"
#include "tool/macros/MacroSolver.h"
#include "tool/project/ConditionalMpi.h"
#include "tool/support/Paths.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

using Reason = Omission::Reason;

namespace {

/// What a file's text says, without a preprocessor.
struct TextScan {
  bool HasCall = false;
  /// Whether an MPI call stands outside every `#if`.
  bool HasPlainCall = false;
  /// The conditions that guard calls or includes.
  std::set<std::string> Conditions;
  /// The included files that lie beside this one. With no flags, no other
  /// header of the project can be found.
  std::vector<std::string> Includes;
};

enum class ProposalKind : char {
  None = '-',
  /// The unit makes MPI calls as it is.
  HasCalls = 'c',
  /// The macros decide whether the unit uses MPI at all.
  Switch = 's',
  /// The macros may be an option, such as `DEBUG`, of a program that always
  /// uses MPI.
  Option = 'o',
};

struct MacroChoice {
  ProposalKind Kind = ProposalKind::None;
  std::vector<std::string> Flags;
};

} // namespace

static TextScan scanText(StringRef Path, bool IsFortran) {
  TextScan Seen;
  if (!sys::fs::is_regular_file(Path))
    return Seen;
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return Seen;
  StringRef Text = (*File)->getBuffer();
  std::string Outline = IsFortran ? outlineFortran(Text) : "";
  ArrayRef<Arm> Arms = findArms(IsFortran ? StringRef(Outline) : Text);
  Seen.HasPlainCall = Arms.front().HasCall;
  for (const Arm &Each : Arms) {
    Seen.HasCall |= Each.HasCall || Each.HasCallInMacro;
    if (Each.HasCall || Each.HasCallInMacro || !Each.Includes.empty())
      for (const Arm *Up = &Each; Up != Arms.begin();
           Up = &Arms[Up->Previous ? Up->Previous : Up->Parent])
        if (!Seen.Conditions.insert(join(Up->Condition, " ")).second &&
            Up != &Each)
          break;
    for (StringRef Name : Each.Includes)
      if (std::string Near = absolutePath(Name, sys::path::parent_path(Path));
          sys::fs::exists(Near))
        Seen.Includes.push_back(realPath(Near));
  }
  return Seen;
}

/// Picks the units that are worth a run of the preprocessor. A few units stand
/// for all that test the same macros.
static std::vector<const Unit *> findCandidates(ArrayRef<Unit *> Units,
                                                bool &AnyHasCalls) {
  constexpr unsigned MostAlike = 4;
  StringMap<TextScan> Scans;
  std::map<std::pair<bool, std::set<StringRef>>, unsigned> Alike;
  std::vector<const Unit *> Candidates;
  for (const Unit *Each : Units) {
    auto At = [&](StringRef Path) -> const TextScan & {
      auto [Known, IsNew] = Scans.try_emplace(Path);
      if (IsNew)
        Known->second = scanText(Path, isFortran(Each->File));
      return Known->second;
    };
    const TextScan &Main = At(Each->File);
    AnyHasCalls |= Main.HasPlainCall;
    if (Main.HasPlainCall)
      continue;
    SetVector<const TextScan *> Closure;
    Closure.insert(&Main);
    std::set<StringRef> Conditions;
    bool HasCall = false;
    for (size_t Done = 0; Done < Closure.size(); ++Done) {
      const TextScan &Next = *Closure[Done];
      for (StringRef Header : Next.Includes)
        Closure.insert(&At(Header));
      HasCall |= Next.HasCall;
      if (Next.HasCall || &Next == &Main)
        Conditions.insert(Next.Conditions.begin(), Next.Conditions.end());
    }
    if (HasCall && ++Alike[{Main.HasCall, Conditions}] <= MostAlike)
      Candidates.push_back(Each);
  }
  return Candidates;
}

/// Whether the flags only define macros to known values. OpenMP and OpenACC are
/// the build's choice, and need more than a macro.
static bool mayGuess(StringRef Flags) {
  return none_of(split(Flags, ' '), [](StringRef Flag) {
    return !Flag.starts_with("-D") || Flag.ends_with(UnknownValue) ||
           macroOf(Flag) == "_OPENACC";
  });
}

/// The flags that would switch on more of a unit, the likeliest first.
static std::vector<std::string> findCauses(const ConditionalMpi &Seen,
                                           StringRef MainFile) {
  std::map<std::string, int> Counts;
  if (!Seen.HasCallInMainFile)
    for (const Omission &Each : Seen.Arms)
      if (Each.Why != Reason::SwitchedOn &&
          (!Seen.HasCall || Each.Path == MainFile) && mayGuess(Each.Cause))
        ++Counts[Each.Cause];
  std::vector<std::string> Causes(make_first_range(Counts).begin(),
                                  make_first_range(Counts).end());
  std::ranges::stable_sort(Causes, {}, [&](const std::string &Cause) {
    return std::pair(!isNamedAfterMpi(Cause), -Counts[Cause]);
  });
  return Causes;
}

static ConditionalMpi tryWith(Unit Source, ArrayRef<std::string> Flags) {
  append_range(Source.Flags, Flags);
  return findConditionalMpi(Source, vfs::createPhysicalFileSystem());
}

static MacroChoice propose(const Unit &Source) {
  constexpr size_t MostTries = 8;
  std::string MainFile = realPath(Source.File);
  const ConditionalMpi Before = tryWith(Source, {});
  ConditionalMpi Now = Before;
  bool Gains = false;
  std::vector<std::string> Flags;
  std::vector<std::string> Causes = findCauses(Now, MainFile);
  for (size_t Tries = 0; !Gains && Tries < MostTries && !Causes.empty();
       ++Tries) {
    std::string Cause = Causes.front();
    Causes.erase(Causes.begin());
    std::vector<std::string> More = Flags;
    for (StringRef Flag : split(Cause, ' '))
      More.push_back(Flag.str());
    ConditionalMpi Next = tryWith(Source, More);
    // A file may overrule the flag, or the code may need what is not there.
    if (Next.Errors > Before.Errors ||
        is_contained(map_range(Next.Arms, std::mem_fn(&Omission::Cause)),
                     Cause))
      continue;
    Flags = std::move(More);
    Now = std::move(Next);
    Gains = Now.HasCallInMainFile || Now.ArmsWithCalls > Before.ArmsWithCalls;
    // The calls may be under a second macro.
    Causes = findCauses(Now, MainFile);
  }
  if (!Gains)
    return {Before.HasCall ? ProposalKind::HasCalls : ProposalKind::None};
  bool IsSwitch = (Now.HasLibrary && !Before.HasLibrary) ||
                  (Now.HasCallInMainFile && any_of(Flags, isNamedAfterMpi));
  return {IsSwitch ? ProposalKind::Switch : ProposalKind::Option, Flags};
}

/// A hang or a crash of the preprocessor costs only that unit's proposal.
static std::vector<MacroChoice> proposeAll(ArrayRef<const Unit *> Units,
                                           const CommandLine &Args) {
  std::vector<MacroChoice> All(Units.size());
  // If no process can be started, the linting that follows reports it.
  consumeError(runIsolated(
      {.Count = Units.size(),
       .Jobs = Args.Jobs,
       .Seconds = Args.Timeout,
       .Run =
           [&](size_t Task) {
             MacroChoice Made = propose(*Units[Task]);
             return static_cast<char>(Made.Kind) + join(Made.Flags, " ");
           },
       .CleanUp = [] {},
       .OnStart = [](size_t) {},
       .OnResult =
           [&](size_t Task, StringRef Bytes) {
             All[Task].Kind = static_cast<ProposalKind>(Bytes.front());
             SmallVector<StringRef> Flags;
             SplitString(Bytes.drop_front(), Flags);
             All[Task].Flags.assign(Flags.begin(), Flags.end());
           },
       .OnFailure = [](size_t, WorkerFailure) {}}));
  return All;
}

static std::vector<std::string> choose(std::vector<MacroChoice> All,
                                       bool AnyHasCalls) {
  AnyHasCalls |= any_of(All, [](const MacroChoice &Each) {
    return Each.Kind == ProposalKind::HasCalls;
  });
  std::ranges::stable_sort(All, {}, [](const MacroChoice &Each) {
    return std::tuple(Each.Kind != ProposalKind::Switch,
                      none_of(Each.Flags, isNamedAfterMpi), Each.Flags.size());
  });
  std::vector<std::string> Chosen;
  std::set<StringRef> Macros;
  for (const MacroChoice &Each : All) {
    // A proposal that shares a macro with a chosen one is skipped: its other
    // macros are taken for options.
    if ((Each.Kind == ProposalKind::Option &&
         (AnyHasCalls || !Chosen.empty())) ||
        any_of(Each.Flags,
               [&](StringRef Flag) { return Macros.contains(macroOf(Flag)); }))
      continue;
    append_range(Chosen, Each.Flags);
    for (StringRef Flag : Each.Flags)
      Macros.insert(macroOf(Flag));
  }
  sort(Chosen);
  return Chosen;
}

void guessMacros(ArrayRef<Unit *> Units, const CommandLine &Args) {
  bool AnyHasCalls = false;
  std::vector<const Unit *> Candidates = findCandidates(Units, AnyHasCalls);
  if (Candidates.empty())
    return;
  std::vector<std::string> Flags =
      choose(proposeAll(Candidates, Args), AnyHasCalls);
  for (Unit *Each : Units) {
    append_range(Each->Flags, Flags);
    Each->GuessedMacros = Flags;
  }
}

} // namespace mpitidy::tool
