#include "lib/engine/races/WindowRaces.h"

#include "lib/engine/events/Overlap.h"
#include "lib/engine/races/Repetition.h"
#include "lib/engine/races/WindowOrder.h"

namespace mpitidy::engine {

using Conflict = WindowRace::Conflict;
using Kind = WindowUse::Kind;

/// Overlaps that are not plain from the numbers are costly to prove, and a
/// world may have thousands of pairs.
constexpr unsigned MostProofs = 20000;

/// Whether MPI could not tell the elements of one from those of the other.
static bool areAlike(const mpi::Constant &One, const mpi::Constant &Other) {
  return One.Holds == Other.Holds && One.Size == Other.Size;
}

static bool isNoOp(const mpi::Constant &Op) {
  return Op.Means == mpi::Meaning::NoOp;
}

static bool replaces(const mpi::Constant &Op) {
  return Op.Means == mpi::Meaning::Replace;
}

/// `Earlier` and `Later` are atomic calls of one origin. A program that waives
/// the order of two updates accepts either result.
static bool keepOrder(const WindowAccess &Earlier, const WindowAccess &Later,
                      const AtomicRules &Rules) {
  if (!Earlier.By.Writes)
    return Rules.WriteAfterRead;
  return Later.By.Writes || Rules.ReadAfterWrite;
}

static std::optional<Conflict> atomicConflict(const WindowAccess &Earlier,
                                              const WindowAccess &Later,
                                              const AtomicRules &Rules) {
  const Block &One = Earlier.Use.Data;
  const Block &Other = Later.Use.Data;
  const mpi::Constant *Basic = One.Type->Basic;
  if (!Basic || !Other.Type->Basic || Basic->Size <= 0)
    return std::nullopt;
  if (!areAlike(*Basic, *Other.Type->Basic))
    return Conflict::BasicType;
  if (One.Type->isDense() && Other.Type->isDense() &&
      (One.begin() - Other.begin()).constant().value_or(0) % Basic->Size != 0)
    return Conflict::Alignment;
  if (Earlier.By.Rank == Later.By.Rank)
    return keepOrder(Earlier, Later, Rules) ? std::nullopt
                                            : std::optional(Conflict::Ordering);
  // A compare-and-swap has no operation, and locks mix it with others.
  const mpi::Constant *Op = Earlier.Use.Op;
  const mpi::Constant *OtherOp = Later.Use.Op;
  if (!Op || !OtherOp || Op == OtherOp || Rules.MixesOps ||
      (Rules.MixesWithNoOp && (isNoOp(*Op) || isNoOp(*OtherOp))))
    return std::nullopt;
  return Conflict::Operation;
}

/// The conflict that the two have if they overlap and nothing orders them.
static std::optional<Conflict> conflictOf(const WindowAccess &Earlier,
                                          const WindowAccess &Later,
                                          const AtomicRules &Rules) {
  const bool IsOneRank = Earlier.By.Rank == Later.By.Rank;
  if (!Earlier.By.Writes && !Later.By.Writes)
    return std::nullopt;
  // Where each rank has a bound of its own, only one may enter the loop.
  if (!IsOneRank && Earlier.By.Where == Later.By.Where &&
      Earlier.Premise != Later.Premise)
    return std::nullopt;
  if (Earlier.Use.Is == Kind::Atomic && Later.Use.Is == Kind::Atomic)
    return atomicConflict(Earlier, Later, Rules);
  // The ranks that share memory often all store the same values in it.
  if (Earlier.Use.Is == Kind::Direct && Later.Use.Is == Kind::Direct &&
      (IsOneRank || (Earlier.By.Writes && Later.By.Writes && !Earlier.Updates &&
                     !Later.Updates)))
    return std::nullopt;
  // A benchmark puts the same data in the same place again and again.
  if (IsOneRank && Earlier.Use.Is == Later.Use.Is && Earlier.Source.Target &&
      Earlier.Source.sameAs(Later.Source) &&
      Earlier.Use.Data.Offset == Later.Use.Data.Offset)
    return std::nullopt;
  if (Earlier.SendsUnsetData && Later.SendsUnsetData)
    return std::nullopt;
  return Conflict::Overlap;
}

static bool areLockedApart(const WindowAccess &One, const WindowAccess &Other) {
  return llvm::any_of(One.Locks, [&](const LockEpoch *Own) {
    return llvm::any_of(Other.Locks, [&](const LockEpoch *Theirs) {
      return Own->excludes(*Theirs);
    });
  });
}

/// The call by which `Earlier` leaves the functions that `Now` is in. A helper
/// that synchronises has many callers, and this tells them apart.
static const ir::Node *callBeside(const Place &Earlier, const Place &Now) {
  if (Earlier.empty())
    return nullptr;
  const auto Own =
      llvm::mismatch(llvm::reverse(Earlier), llvm::reverse(Now)).first;
  return Own == Earlier.rend() ? Earlier.front() : *Own;
}

/// Whether a loop has `Early`, a synchronisation and `Late` in that order, and
/// both ranks have passed the synchronisation.
static bool isOfNextIteration(const WindowAccess &Early,
                              const WindowAccess &Late) {
  return llvm::any_of(loopsAround(Early.By.Where), [&](const Repetition &Each) {
    return comesFirstIn(*Each.Loop, Early.By.Where, Early.Synchronized) &&
           comesFirstIn(*Each.Loop, Early.By.Where, Late.Synchronized) &&
           comesFirstIn(*Each.Loop, Late.Synchronized, Late.By.Where);
  });
}

namespace {

class RaceFinder {
public:
  RaceFinder(WindowLog &Log, HappensBefore &Order, const Constraints &Input)
      : Order(Order), Epochs(Log, Order), Input(Input) {}

  void search(const LoggedWindow &Window);

  std::vector<WindowRace> Found;

private:
  /// An access, with its bounds if those are numbers.
  struct Extent {
    const WindowAccess *Of = nullptr;
    std::int64_t Begin = 0;
    std::int64_t End = 0;
  };

  void compare(const LoggedWindow &Window, const WindowAccess &Earlier,
               const WindowAccess &Later);
  [[nodiscard]] bool mayReadUnset(const LoggedWindow &Window,
                                  const WindowAccess &Read,
                                  const WindowAccess &Store) const;

  const HappensBefore &Order;
  WindowOrder Epochs;
  const Constraints &Input;
  std::set<Place> Warned;
  unsigned Proofs = 0;
};

} // namespace

/// Whether `Read` finds no value at all if it comes before `Store`. The target
/// cannot have told it of any earlier store.
bool RaceFinder::mayReadUnset(const LoggedWindow &Window,
                              const WindowAccess &Read,
                              const WindowAccess &Store) const {
  const bool Reads = Read.Use.Is == Kind::Atomic
                         ? Read.Use.Op && !replaces(*Read.Use.Op)
                         : !Read.By.Writes;
  return Reads && Window.IsAllocated && !Window.HasUnlistedWrites &&
         Store.Use.Is == Kind::Direct && Store.By.Writes && Store.IsEarly &&
         Store.By.Rank == Store.Target &&
         llvm::none_of(Window.Accesses, [&](const WindowAccess &Other) {
           return Other.By.Writes && Other.Target == Read.Target &&
                  Other.By.Rank != Store.By.Rank &&
                  Other.By.Where != Read.By.Where &&
                  !Order.precedes(Read.By.At, Other.By.At);
         });
}

void RaceFinder::compare(const LoggedWindow &Window,
                         const WindowAccess &Earlier,
                         const WindowAccess &Later) {
  std::optional<Conflict> Is = conflictOf(Earlier, Later, Window.Atomics);
  // The warning goes to a transfer, and else to a read.
  const bool BlamesEarlier =
      Later.Use.Is == Kind::Direct &&
      (Earlier.Use.Is != Kind::Direct || !Earlier.By.Writes);
  const WindowAccess &Blamed = BlamesEarlier ? Earlier : Later;
  const WindowAccess &Other = BlamesEarlier ? Later : Earlier;
  if (!Is || Warned.contains(Blamed.By.Where) ||
      Epochs.mayPrecede(Blamed, Other) || Epochs.mayPrecede(Other, Blamed))
    return;
  if (Earlier.MayPoll || Later.MayPoll || areLockedApart(Earlier, Later)) {
    if (!mayReadUnset(Window, Blamed, Other))
      return;
    Is = Conflict::Initialization;
  }
  if (++Proofs > MostProofs ||
      !mustOverlap(Input, Earlier.Use.Data, Later.Use.Data))
    return;
  Warned.insert(Blamed.By.Where);
  WindowRace &Race = Found.emplace_back();
  Race.First = Other.By;
  Race.Second = Blamed.By;
  Race.Is = *Is;
  Race.FirstUse = Other.Use;
  Race.SecondUse = Blamed.Use;
  Race.Window = Blamed.Window.empty() ? Window.Name : Blamed.Window;
  Race.MadeBy = Window.MadeBy;
  Race.Target = Blamed.Target;
  Race.SecondIsUnderWay = Order.precedes(Blamed.By.At, Other.By.At);
  Race.FirstIsUnderWay = Order.precedes(Other.By.At, Blamed.By.At);
  if (!Race.FirstIsUnderWay && !Race.SecondIsUnderWay) {
    Race.FirstIsAhead = isOfNextIteration(Other, Blamed);
    Race.SecondIsAhead = isOfNextIteration(Blamed, Other);
  }
  Race.After = callBeside(Blamed.Synchronized, Blamed.By.Where);
}

void RaceFinder::search(const LoggedWindow &Window) {
  std::vector<const WindowAccess *> ByRank;
  for (const WindowAccess &Each : Window.Accesses)
    if (Each.Ended)
      ByRank.push_back(&Each);
  llvm::stable_sort(ByRank, [](const WindowAccess *A, const WindowAccess *B) {
    return A->By.Rank < B->By.Rank;
  });
  // The target's own loads and stores are many, and need no comparing with each
  // other.
  std::map<std::pair<int, bool>, std::vector<Extent>> Seen;
  for (const WindowAccess *Each : ByRank) {
    const Block &Data = Each->Use.Data;
    const Extent Own{Each,
                     Data.begin().constant().value_or(-Interval::Infinity),
                     Data.end().constant().value_or(Interval::Infinity)};
    const bool IsLocal =
        Each->Use.Is == Kind::Direct && Each->By.Rank == Each->Target;
    for (const bool AreLocal : {true, false})
      if (!IsLocal || !AreLocal)
        for (const Extent &Earlier : Seen[{Each->Target, AreLocal}])
          if (Earlier.Begin < Own.End && Own.Begin < Earlier.End)
            compare(Window, *Earlier.Of, *Each);
    Seen[{Each->Target, IsLocal}].push_back(Own);
  }
}

std::vector<WindowRace> findRaces(WindowLog &Log, HappensBefore &Order,
                                  const Constraints &Input) {
  RaceFinder Finder(Log, Order, Input);
  for (const LoggedWindow &Each : Log.Windows)
    Finder.search(Each);
  // Of the races that one cure ends, the policy keeps the first.
  llvm::stable_sort(Finder.Found, [](const WindowRace &A, const WindowRace &B) {
    return std::pair(A.Second.Rank, A.Second.At) <
           std::pair(B.Second.Rank, B.Second.At);
  });
  return std::move(Finder.Found);
}

} // namespace mpitidy::engine
