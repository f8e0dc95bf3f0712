// Records the loads, stores and calls of threads. TeamRegions.cpp has the rest.

#include "lib/engine/threads/ThreadTracker.h"

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/matching/Network.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::Role;

/// Each MPI call is compared with all actions. Later ones are not recorded.
constexpr std::size_t MostActions = 1500;

void ThreadTracker::wake() {
  if (std::exchange(IsAwake, true))
    return;
  Exclusion.begin();
  Shared.begin();
  Conditions.begin();
}

void ThreadTracker::settle() {
  if (!IsAwake)
    return;
  Current.IsOrderUnknown |= !Exclusion.orderSignals();
  Faults.report(Current, Support.init(), !MainIsElsewhere);
  Exclusion.orderTurns();
  Run.Running = Threads.main().Lanes[0];
  IsAwake = HasMpiThreads = false;
  Current = {};
  Spawned.clear();
  Unset.clear();
  Rounds.clear();
  Threads.clear();
  for (Open &Each : Regions) {
    Each.In = nullptr;
    Each.Copies.clear();
  }
}

Strand &ThreadTracker::strand() const {
  return Regions.empty() || !Regions.back().In ? Threads.main()
                                               : *Regions.back().In;
}

std::optional<std::int64_t> ThreadTracker::knownThread() const {
  const Strand &In = strand();
  if (In.Thread || !Number || !In.Site || In.IsSpawned ||
      In.is(ir::ThreadOperation::Task))
    return In.Thread;
  const Interval Range = Heap.Now.Known.range(Integer(*Number));
  return Range.Low == Range.High ? std::optional(Range.Low) : std::nullopt;
}

Strand &ThreadTracker::running() {
  Strand *In = &strand();
  if (const std::optional<std::int64_t> Known =
          In == Threads.team() ? knownThread() : std::nullopt)
    In = &Threads.numbered(*Known);
  for (const std::optional<Value> &Flag : Threads.takeWaits(*In)) {
    if (Flag)
      Exclusion.await(*Flag, *In);
    else
      Threads.passOpaque(*In);
  }
  Run.Running = (Current.IsOrderUnknown ? Threads.main() : *In).Lanes[0];
  return *In;
}

void ThreadTracker::reach(const OpenBranches &Branches,
                          unsigned LoopEnteredAt) {
  Conditions.reach(Branches);
  Shared.claimNew(strand());
  IsInLoop = LoopEnteredAt > (Regions.empty() ? 0 : Regions.back().Since);
  // Past the arm that has started it, a thread may not exist.
  if (!Spawned.empty() && !isInThread())
    join([&](const Thread &Each) {
      const Arm &Taken = Heap.Now.Taken;
      return Branches.Since < Each.Under.Moment ||
             (Each.Under.Moment != 0 && Taken.Moment == Each.Under.Moment &&
              Taken.Holds != Each.Under.Holds);
    });
}

void ThreadTracker::countRound(const ir::Node &Next) {
  if (!Rounds.empty() && &Next == &Rounds.back().Loop->operand(1))
    ++Rounds.back().Count;
  if (Next.is(ir::NodeKind::Loop) && !ir::isSharedLoop(Next))
    Rounds.push_back({&Next, ++Entries});
}

void ThreadTracker::endRounds(const ir::Node &Loop) {
  if (!Rounds.empty() && Rounds.back().Loop == &Loop)
    Rounds.pop_back();
}

Action *ThreadTracker::record(const ir::Node &Site,
                              const CallContext &Context) {
  if (Current.Actions.size() >= MostActions || Context.WentWrong)
    return nullptr;
  Action &Made = Current.Actions.emplace_back();
  Made.Where = Context.placeOf(Site);
  Made.In = &running();
  Made.When = Threads.step(*Made.In);
  Made.Thread = knownThread();
  if (!Regions.empty()) {
    Made.Within = Regions.back().Within;
    if (Made.In->is(ir::ThreadOperation::Iteration))
      Made.Owner = Regions.back().Owner;
  }
  Made.Rounds = Rounds;
  Made.Moment = Run.Here.moment();
  Made.Number = Number;
  Made.HasTickets = Current.HasTickets;
  Made.Under =
      Conditions.since(Regions.empty() ? 0 : Regions.back().Since, Number);
  Made.Held = Exclusion.held();
  return &Made;
}

/// A lock protects a probe only if it is kept until the receive.
static void noteReceive(llvm::MutableArrayRef<Action> Earlier,
                        const Action &Receive) {
  for (Action &Each : llvm::reverse(Earlier)) {
    if (Each.In != Receive.In || !Each.Matches)
      continue;
    if (!Each.Matches->IsProbe)
      return;
    Each.Matches->IsReceived = true;
    llvm::erase_if(Each.Held, [&](const Holding &Then) {
      return Then.Turn != 0 &&
             llvm::none_of(Receive.Held, [&](const Holding &Now) {
               return Now.Turn == 0 || Now.Turn == Then.Turn;
             });
    });
    return;
  }
}

void ThreadTracker::enter(const MpiCall &Made, CallValidity Judged) {
  if (!IsAwake)
    return;
  running();
  MainIsElsewhere |=
      Made.Called.Does == Effect::Init && strand().Site && knownThread() != 0;
  Action *Call = needsThreadSupport(Made.Called)
                     ? record(Made.Site, Made.Context)
                     : nullptr;
  if (!Call)
    return;
  Current.Chosen.assign(Made.Context.Chosen.begin(), Made.Context.Chosen.end());
  Call->Called = &Made.Called;
  Call->Known = Heap.Now.Known;
  Call->Granted = Support.at(Made.Context);
  if (Judged != CallValidity::Wrong)
    describeUses(Made, *Call);
  // A front end may keep a temporary in one variable for all threads.
  llvm::erase_if(Call->Memory, [](const MemoryUse &Each) {
    return Each.At.Target->Var && Each.At.Target->Var->Name.empty();
  });
  for (MemoryUse &Each : Call->Memory) {
    Each.Life = Shared.birthOf(*Each.At.Target);
    if (Each.Writes)
      Shared.noteStore(Each.At);
    // A handle that is made under a lock tells later threads not to make it.
    if (Each.As == ThreadRace::Kind::Handle && !Call->Held.empty())
      Exclusion.signal(Each.At, *Call->In);
    const auto [Clause, FirstUse] = Unset.lookup(Each.At.Target);
    if (Clause && !IsInLoop && ir::contains(Made.Site, *FirstUse) &&
        llvm::any_of(Made.footprints(), [&](const Footprint &Data) {
          return Data.Buffer->Holds.Target == Each.At.Target &&
                 !Data.Receives && !Data.Blocks.empty();
        }))
      Each.UnsetBy = Clause;
  }
  if (Call->Matches && !Call->Matches->IsProbe)
    noteReceive(llvm::MutableArrayRef(Current.Actions).drop_back(), *Call);
}

void ThreadTracker::leave(const MpiCall &Made, CallValidity /*Judged*/) {
  Support.note(Made);
  if (!Regions.empty())
    for (const Argument &Each : Made.arguments())
      if (Each.Formal->Handle != mpi::HandleKind::None &&
          Each.Formal->Use == mpi::Access::Out && Each.entryType())
        noteHandleStore(Each.Holds, *Each.entryType());
  if (!IsAwake)
    return;
  const Effect Does = Made.Called.Does;
  if (Made.Comm && (Does == Effect::CommRank || Does == Effect::CommSize) &&
      Shared.spreadOf(Made.argument(Role::Comm)->Holds.number()) ==
          Spread::Same) {
    Shared.mark(Made.Comm->Rank, Spread::Same);
    Shared.mark(Made.Comm->Size, Spread::Same);
  }
  if (areExchangesInOrder() || !isExchange(Made.Called) ||
      Made.Called.IsCollective)
    return;
  // A message may be how one thread tells another to go on.
  if (Made.argument(Role::Destination) || Does == Effect::Start)
    signal({});
  if ((Made.argument(Role::Source) &&
       Made.Called.Runs == mpi::Mode::Blocking) ||
      (Does >= Effect::CompleteAll && Does <= Effect::CompleteSome))
    await({});
}

void ThreadTracker::access(const MemoryAccess &Made, const ir::Node &By) {
  if (!Regions.empty() &&
      ir::is(*Regions.back().Site, ir::ThreadOperation::Results)) {
    if (IsAwake && Regions.back().IsOfTeam && Made.Writes &&
        !Regions.back().Site->Operands.empty())
      recordAccess(Made, By);
    return;
  }
  if (!Regions.empty() && Made.Writes && By.Ty->is(ir::TypeKind::Handle))
    noteHandleStore(Made.At, *By.Ty);
  if (!IsAwake)
    return;
  Strand &In = running();
  const Object &Target = *Made.At.Target;
  const bool IsScalar = !By.is(ir::NodeKind::Builtin);
  const bool IsFollowed =
      !IsScalar || By.Ty->isIntegral() || By.Ty->is(ir::TypeKind::Pointer);
  const bool IsPrivate = Shared.isPrivate(Target);
  if (IsPrivate && Made.Writes && IsFollowed && !strand().Root->isReplicated())
    Diverged.emplace_back(Made.At, Made.Bytes);

  const bool IsAtomic = !Regions.empty() && Regions.back().IsAtomic;
  const bool MayBeFlag = !IsPrivate && IsScalar && IsFollowed &&
                         (IsAtomic || !Exclusion.held().empty());
  if (MayBeFlag) {
    // Other threads may have changed it since the run has.
    if (IsAtomic || (Made.Writes && In.isReplicated()))
      Heap.forget(Made.At, Made.Bytes);
    Current.HasTickets |= Made.Writes && !IsAtomic && In.isReplicated() &&
                          !By.is(ir::NodeKind::Update);
    // A read that is not repeated can hold no thread back, though under a lock
    // it may choose what the thread does next.
    const bool Reads = !Made.Writes || By.YieldsOld;
    if (Reads && IsInLoop)
      await(Made.At);
    else if (Reads && !IsAtomic)
      Exclusion.await(Made.At, In);
  }
  if (Made.Writes)
    Shared.noteStore(Made.At);
  else if (IsScalar && IsFollowed && !IsAtomic)
    Shared.noteLoad(Made.At, *By.Ty);

  // Programs watch with atomic reads for what another thread receives.
  if (!IsAtomic || Made.Writes)
    recordAccess(Made, By);
  if (MayBeFlag && Made.Writes)
    signal(Made.At);
}

void ThreadTracker::recordAccess(const MemoryAccess &Made, const ir::Node &By) {
  const Object &Target = *Made.At.Target;
  // A private scalar is no buffer until its address has been taken.
  if (Target.IsConstant || !watchesMemory() ||
      (Target.Var && Target.Var->Name.empty()) ||
      (Shared.birthOf(Target).Maker && Target.Var && !Target.AddressTaken &&
       !strand().is(ir::ThreadOperation::Task)))
    return;
  Action *Access = record(By, Run.Here.context());
  if (!Access)
    return;
  Access->Combines = !Regions.empty() &&
                     ir::is(*Regions.back().Site, ir::ThreadOperation::Results);
  if (!Made.At.Number.constant())
    Access->Known = Heap.Now.Known;
  Access->Memory.push_back({.At = Made.At,
                            .Blocks = {Block::ofBytes(Made.Bytes)},
                            .Writes = Made.Writes,
                            .Life = Shared.birthOf(Target)});
}

/// The arguments of a call in code that is stepped over are not known, but it
/// still needs its level.
void ThreadTracker::passMpiCall(const ir::Node &Site) {
  const CallContext Context = Run.Here.context();
  if (!Site.is(ir::NodeKind::Call) || !strand().Site ||
      Support.at(Context) == ThreadLevel::Multiple)
    return;
  const auto Way = findCertainCall(Unit, *Site.Callee);
  Action *Call = Way.empty() ? nullptr : record(Site, Context);
  if (!Call)
    return;
  Current.Chosen.assign(Context.Chosen.begin(), Context.Chosen.end());
  Call->Where.insert(Call->Where.begin(), Way.begin(), Way.end());
  Call->Called = Unit.procedure(*Way.front());
  Call->Granted = Support.at(Context);
}

void ThreadTracker::passCall(const ir::Node &Site, const link::Effects &Does,
                             llvm::ArrayRef<Value> /*Given*/) {
  using link::Trait;
  // It may leave a thread behind that completes what this one waits for.
  if (Run.Net && !IsAwake && Does.mayCommunicate() &&
      Does.has(Trait::UsesThreads | Trait::CallsUnknown) &&
      Support.named() == ThreadLevel::Multiple)
    Run.Net->distrustOrder();
  if (!IsAwake)
    return;
  MainIsElsewhere |= Does.has(Trait::Initializes) && strand().Site;
  if (Does.has(Trait::Communicates) && !Does.has(Trait::Initializes))
    passMpiCall(Site);
  Current.HasTickets |= strand().isReplicated() && !Exclusion.held().empty() &&
                        !Does.changesOnlyReals();
  if (Does.has(Trait::UsesThreads | Trait::CallsUnknown))
    passUnknownOrder();
  else if (Does.has(Trait::Communicates) ||
           (Does.has(Trait::CallsLibrary) &&
            !(Site.Callee && Site.Callee->IsInert)))
    passOpaque();
}

void ThreadTracker::abandonSince(unsigned Moment) {
  Moment = std::max(Moment, Regions.empty() ? 0 : Regions.back().Since);
  while (!Current.Actions.empty() && Current.Actions.back().Moment > Moment)
    Current.Actions.pop_back();
}

bool ThreadTracker::isRepeatedByTeam() const {
  for (const Open &Each : llvm::reverse(Regions))
    if (ir::threadOperationOf(*Each.Site) < ir::ThreadOperation::Task)
      return ir::is(*Each.Site, ir::ThreadOperation::Parallel);
  return false;
}

bool ThreadTracker::areExchangesInOrder() const {
  return !HasMpiThreads && (Regions.empty() || Regions.back().IsInOrder) &&
         !(IsAwake && strand().isReplicated());
}

} // namespace mpitidy::engine
