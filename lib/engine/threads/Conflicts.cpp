#include "lib/engine/threads/Conflicts.h"

#include "lib/engine/events/Overlap.h"
#include "lib/engine/threads/Exchanges.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Effect;
using Does = ir::ThreadOperation;
using Kind = ThreadRace::Kind;

/// Whether it is known which threads pass the guards. What a thread is handed
/// as its argument may tell it from the others.
static bool isCertain(const Action &Of, Spread Allowed = Spread::Same) {
  return Of.In->IsSpawned ? !Of.Under.IsOpaque : Of.Under.DiffersBy <= Allowed;
}

/// Whether a thread other than the one that runs the root function makes it,
/// or may do so at the runtime's choice.
static bool isOutsideMain(const Action &Of) {
  return Of.In->Site && Of.Thread != 0 && isCertain(Of, Spread::ByIteration);
}

/// Whether the program may count on one thread to make both. Iterations that a
/// schedule gives to one thread stand for those that it does not.
static bool areOfOneThread(const Action &A, const Action &B) {
  return (A.Thread && (A.Thread == B.Thread || A.Thread == B.Owner)) ||
         (B.Thread && B.Thread == A.Owner);
}

/// With `InOneLane`, both belong to one thread of the team, and its tasks.
bool Conflicts::areConcurrent(const Action &A, const Action &B,
                              bool InOneLane) const {
  const bool HasTwin = A.In->isReplicated() || B.In->isReplicated();
  if (Current->IsOrderUnknown || (HasTwin && (A.HasTickets || B.HasTickets)) ||
      areOfOneThread(A, B) || !isCertain(A) || !isCertain(B) ||
      !A.Under.goesWith(B.Under))
    return false;
  const bool IsSameCode = (A.In->isReplicated() && B.In->isReplicated()) ||
                          (HasTwin && A.Where == B.Where);
  if (IsSameCode && (A.Under.IsInSummary || B.Under.IsInSummary))
    return false;
  const Event Theirs = B.When[InOneLane ? 0 : 1];
  return A.When[0].By != Theirs.By &&
         Run.Order.areConcurrent(A.When[0], Theirs);
}

/// A symbol that is read from memory may stand for the values of several
/// iterations. A free one is made anew each time.
static bool isMadeOnce(const Symbol *Whole, const Action &A, const Action &B) {
  return Whole && Whole->By == Symbol::Rule::Free && !Whole->Chosen &&
         Whole != A.Number && !A.In->isReplicated() && !B.In->isReplicated();
}

bool Conflicts::isOneValue(const Action &A, const Value &Mine, const Action &B,
                           const Value &Theirs) const {
  return Mine.number() == Theirs.number() &&
         (Shared.spreadOf(Mine.Number) == Spread::Same ||
          isMadeOnce(Mine.Number.symbol(), A, B));
}

/// Picks a thread for `Own` that is not the one of `Other`.
static bool assumeOtherThread(Constraints &Known, const Action &Own,
                              const Action &Other) {
  if (!Own.In->isReplicated() || !Own.Number)
    return true;
  const std::int64_t Thread = Other.Thread == 1 ? 0 : 1;
  return Known.assumeWithin(Integer(*Own.Number), {Thread, Thread});
}

bool Conflicts::overlap(const Action &A, const MemoryUse &Mine, const Action &B,
                        const MemoryUse &Theirs) const {
  const Object &Target = *Mine.At.Target;
  if (Shared.spreadOf(Target) != Spread::Same &&
      !isMadeOnce(Target.Address, A, B))
    return false;
  auto Varies = [&](const MemoryUse &Of, const Block &Part) {
    return Shared.spreadOf(Of.At.Number + Part.Offset) != Spread::Same;
  };
  for (const Block &Own : Mine.Blocks) {
    for (const Block &Other : Theirs.Blocks) {
      const bool OwnVaries = Varies(Mine, Own);
      const bool OtherVaries = Varies(Theirs, Other);
      // The same symbol has another value in the other thread. A count may be 0
      // in all threads but one.
      if ((OwnVaries && OtherVaries) ||
          (A.In->isReplicated() &&
           Shared.spreadOf(Own.Count) != Spread::Same) ||
          (B.In->isReplicated() &&
           Shared.spreadOf(Other.Count) != Spread::Same))
        continue;
      const Action &Varying = OwnVaries ? A : B;
      const Action &Fixed = OwnVaries ? B : A;
      Constraints Known = Varying.Known;
      // A static schedule ties iterations to the numbers of threads.
      if ((OwnVaries || OtherVaries) &&
          ((Fixed.In->is(Does::Iteration) && Varying.In->isReplicated()) ||
           !assumeOtherThread(Known, Varying, Fixed)))
        continue;
      if (mustOverlap(Known, Own, Other, Theirs.At.Number - Mine.At.Number))
        return true;
    }
  }
  return false;
}

static Race::Side sideOf(const Action &Of, int Rank) {
  Race::Side Made;
  Made.Where = Of.Where;
  Made.Called = Of.Called;
  Made.Rank = Rank;
  Made.At = Of.When[0];
  return Made;
}

static int iterationsApart(const Action &A, const Action &B) {
  for (auto [Mine, Theirs] : llvm::zip(A.Rounds, B.Rounds))
    if (Mine.Entry == Theirs.Entry && Mine.Count != Theirs.Count)
      return Mine.Count < Theirs.Count ? -1 : 1;
  return 0;
}

/// Names the call that has started the operation, in place of its completion.
static void describeUse(Race::Side &Side, const MemoryUse &Use) {
  Side.Writes = Use.Writes;
  Side.Name = Use.Name;
  if (Use.StartedBy) {
    Side.Called = Use.StartedBy;
    Side.Where = Use.StartedAt;
  }
}

ThreadRace Conflicts::raceOf(Kind Is, const Action &A, const Action &B) const {
  ThreadRace Found;
  Found.First = sideOf(A, Run.Plan.Rank);
  Found.Second = sideOf(B, Run.Plan.Rank);
  Found.Plan = &Run.Plan;
  Found.Chosen = Current->Chosen;
  Found.Is = Is;
  Found.FirstIn = A.In->Site;
  Found.SecondIn = B.In->Site;
  Found.TakeTurns = mayExclude(A.Held, B.Held);
  const bool AreInOneShare = A.Within.Serial == B.Within.Serial;
  Found.IsOneCode =
      A.Where == B.Where || (A.In->isReplicated() && B.In->isReplicated()) ||
      (AreInOneShare && A.In->is(Does::Iteration) && B.In->is(Does::Iteration));
  Found.IterationsApart = iterationsApart(A, B);
  Found.Combines = A.Combines;
  // The actions lie in the order of the run.
  if (!AreInOneShare && !A.In->IsSpawned && !B.In->IsSpawned)
    Found.NoWait = std::min(&A, &B)->Within.NoWait;
  return Found;
}

/// One missing barrier makes many pairs, so a place is named once.
bool Conflicts::show(const ThreadRace &Found) {
  const ir::Node *First = &Found.First.site();
  const ir::Node *Second = &Found.Second.site();
  if (!Named.contains(First) && !Named.contains(Second))
    Run.Watcher.onRace(Found);
  Named.insert(First);
  Named.insert(Second);
  return true;
}

void Conflicts::findWrongThread(const Action &Call) {
  if (Call.Called->Does == Effect::Finalize && isOutsideMain(Call))
    show(raceOf(Kind::WrongThread, Call, Call));
}

void Conflicts::findUnsetCopy(const Action &Call) {
  for (const MemoryUse &Each : Call.Memory) {
    if (!Each.UnsetBy)
      continue;
    ThreadRace Found = raceOf(Kind::UnsetCopy, Call, Call);
    Found.Second.Name = Each.Name;
    Found.FirstIn = Each.UnsetBy;
    show(Found);
  }
}

void Conflicts::findLevel(const Action &Call, const ir::Node *Init,
                          bool KnowsMain) {
  if (Call.Granted == ThreadLevel::Multiple || !Call.In->Site ||
      Call.Called->Does == Effect::Init)
    return;
  ThreadCall Found{.Made = sideOf(Call, Run.Plan.Rank),
                   .Asked = Call.Granted,
                   .Needed = ThreadLevel::Single,
                   .Init = Init,
                   .Start = Call.In->Start,
                   .Construct = Call.In->Site,
                   .Plan = &Run.Plan};
  // Every library lets the main thread make calls beside others that make none,
  // and many programs rely on that after a plain `MPI_Init`.
  if (Call.Thread == 0 && Init && Init->Operands.size() > 2)
    Found.Needed = ThreadLevel::Funneled;
  else if (KnowsMain && isOutsideMain(Call))
    Found.Needed = ThreadLevel::Serialized;
  const auto Beside = llvm::find_if(Current->Actions, [&](const Action &Each) {
    return Each.Called && !mayExclude(Each.Held, Call.Held) &&
           areConcurrent(Each, Call);
  });
  if (Beside != Current->Actions.end() && Call.Thread != 0) {
    Found.Needed = ThreadLevel::Multiple;
    Found.Beside = Beside->Where.front();
  }
  Found.Chosen = Current->Chosen;
  if (Found.Needed > Found.Asked)
    Run.Watcher.onThreadCall(Found);
}

bool Conflicts::findLifetime(const Action &A, const Action &B) {
  return A.Called &&
         (B.Called->Does == Effect::Finalize ||
          B.Called->Does == Effect::Init) &&
         areConcurrent(A, B) && show(raceOf(Kind::Lifetime, A, B));
}

/// Under a lock, the order of two collectives matters only if they differ, and
/// if one turn does not hold both.
static bool dependOnTurns(const Action &A, const Action &B) {
  const bool AreInOneTurn = llvm::any_of(A.Held, [&](const Holding &Mine) {
    return llvm::any_of(B.Held, [&](const Holding &Theirs) {
      return Mine.Turn == Theirs.Turn || Mine.Turn == 0 || Theirs.Turn == 0;
    });
  });
  const bool HaveOtherData = !A.Memory.empty() && !B.Memory.empty() &&
                             !A.Memory[0].Life.Maker &&
                             !B.Memory[0].Life.Maker &&
                             !mayBeSamePlace(A.Memory[0].At, B.Memory[0].At);
  return !AreInOneTurn &&
         (HaveOtherData || A.Called->BaseName != B.Called->BaseName);
}

/// How two uses of one handle conflict, if nothing orders them.
static std::optional<Kind> conflictOf(const Action &A, const HandleUse &Mine,
                                      const Action &B,
                                      const HandleUse &Theirs) {
  const bool TakeTurns = mayExclude(A.Held, B.Held);
  if (Mine.IsCollective && Theirs.IsCollective &&
      (!TakeTurns || dependOnTurns(A, B)))
    return Kind::Collective;
  // Threads may each set keys of their own.
  if (!Theirs.Changes || TakeTurns ||
      (changesInfo(*A.Called) && changesInfo(*B.Called) &&
       (!Mine.Key || Mine.Key != Theirs.Key || !Mine.Key->IsConstant)))
    return std::nullopt;
  return Mine.Kind == mpi::HandleKind::Request ? Kind::Request : Kind::Handle;
}

bool Conflicts::findHandles(const Action &A, const Action &B) {
  for (const HandleUse &Mine : A.Handles) {
    for (const HandleUse &Theirs : B.Handles) {
      if (Mine.Kind != Theirs.Kind ||
          !isOneValue(A, Mine.Handle, B, Theirs.Handle))
        continue;
      const std::optional<Kind> Is = conflictOf(A, Mine, B, Theirs);
      if (!Is)
        continue;
      if (!areConcurrent(A, B))
        return false;
      ThreadRace Found = raceOf(*Is, A, B);
      Found.Shared = Mine.Kind;
      Found.First.Name = Mine.Name;
      Found.Second.Name = Theirs.Name;
      Found.Second.Writes = Theirs.Changes;
      return show(Found);
    }
  }
  return false;
}

bool Conflicts::findProbe(const Action &A, const Action &B) {
  if (!A.Matches || !B.Matches || !B.Matches->IsProbe ||
      mayExclude(A.Held, B.Held))
    return false;
  const Envelope &Taken = *A.Matches;
  const Envelope &Probed = *B.Matches;
  auto Agree = [&](const Value &Mine, const Value &Theirs, mpi::Meaning Any) {
    return Mine.means(Any) || Theirs.means(Any) ||
           isOneValue(A, Mine, B, Theirs);
  };
  const bool Relies = Probed.IsReceived || !B.Called->find(mpi::Role::Flag);
  return Relies && (!Taken.IsProbe || Taken.IsReceived) &&
         isOneValue(A, Taken.Comm, B, Probed.Comm) &&
         Agree(Taken.Source, Probed.Source, mpi::Meaning::AnySource) &&
         Agree(Taken.Tag, Probed.Tag, mpi::Meaning::AnyTag) &&
         areConcurrent(A, B) && show(raceOf(Kind::Probe, A, B));
}

bool Conflicts::findBuffers(const Action &A, const Action &B,
                            bool AtCompletion) {
  for (const MemoryUse &Mine : A.Memory) {
    for (const MemoryUse &Theirs : B.Memory) {
      if (Mine.At.Target != Theirs.At.Target ||
          Mine.Life.Serial != Theirs.Life.Serial ||
          (!Mine.Writes && !Theirs.Writes) ||
          AtCompletion != (Mine.StartedBy || Theirs.StartedBy))
        continue;
      // Threads may share a status that none of them reads.
      if (Mine.As == Kind::Output ||
          (Theirs.As == Kind::Output && (A.Called || Mine.Writes)))
        continue;
      const Strand *Maker = Mine.Life.Maker;
      const bool IsPrivate = Maker && Maker->isReplicated();
      if ((IsPrivate && A.In->Root != B.In->Root) ||
          mayExclude(A.Held, B.Held) || !overlap(A, Mine, B, Theirs) ||
          !areConcurrent(A, B, /*InOneLane=*/IsPrivate))
        continue;
      ThreadRace Found = raceOf(std::max(Mine.As, Theirs.As), A, B);
      Found.Shared = std::max(Mine.Holds, Theirs.Holds);
      describeUse(Found.First, Mine);
      describeUse(Found.Second, Theirs);
      if (Theirs.StartedBy)
        Found.LastsUntil = B.Where.front();
      // A barrier before the completion would leave the operation under way.
      if (std::max(&A, &B) == &B ? Theirs.StartedBy : Mine.StartedBy)
        Found.NoWait = nullptr;
      return show(Found);
    }
  }
  return false;
}

void Conflicts::report(const Episode &Ended, const ir::Node *Init,
                       bool KnowsMain) {
  Current = &Ended;
  llvm::SmallVector<const Action *> Calls;
  for (const Action &Each : Ended.Actions)
    if (Each.Called)
      Calls.push_back(&Each);
  for (const Action *Each : Calls) {
    if (KnowsMain)
      findWrongThread(*Each);
    findUnsetCopy(*Each);
    findLevel(*Each, Init, KnowsMain);
  }
  // Causes come before their effects.
  for (const auto Find : {&Conflicts::findLifetime, &Conflicts::findHandles,
                          &Conflicts::findProbe, &Conflicts::findMemory,
                          &Conflicts::findLastingMemory})
    for (const Action *Call : llvm::reverse(Calls))
      for (const Action &Other : Ended.Actions)
        if ((this->*Find)(Other, *Call))
          break;
}

} // namespace mpitidy::engine
