// What the regions and the other thread operations do to the strands.

#include "lib/engine/threads/ThreadTracker.h"

#include "lib/analysis/ModuleIndex.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using Does = ir::ThreadOperation;

/// A team within another, or within a thread, counts as one thread.
void ThreadTracker::openTeam(const ir::Node &Region,
                             llvm::ArrayRef<Value> Given, Open &New) {
  const Exchanges &Text =
      Texts.try_emplace(&Region, Unit, Region).first->second;
  const Interval Size = Heap.Now.Known.range(Given[0].number());
  const std::optional<bool> Forks = Heap.Now.Known.decide(Given[1].number());
  New.IsOfTeam = false;
  if (Forks == false || Size.High == 1 || (Size.High == 0 && TeamsAreSerial))
    return;
  New.IsInOrder &= Text.areInOrder();
  if (!Text.callsMpi() || (IsAwake && strand().Site) ||
      (!Forks && !Given[1].number().isInput()))
    return;
  if (Size.Low != Size.High)
    Support.noteTeamSize();
  wake();
  Shared.beginTeam();
  TeamSize = Size.Low == Size.High ? Size.High : 0;
  Number = &Heap.Algebra.create(Size.High > 0 && Size.High < Interval::Infinity
                                    ? Interval{0, Size.High - 1}
                                    : Interval::atLeast(0));
  Shared.mark(Integer(*Number), Spread::ByThread);
  New.In = &Threads.beginTeam(*New.Site, Threads.main());
  New.IsOfTeam = true;
  New.Since = Run.Here.moment();
  New.OuterLocks = Exclusion.suspend();
}

void ThreadTracker::openThread(const OpenBranches &Around, Open &New) {
  wake();
  HasMpiThreads |= Unit.Link.effectsOf(New.Given.Callee).mayCommunicate();
  New.In = &Threads.spawn(*New.Site, running());
  New.IsOfTeam = New.IsInOrder = New.IsAtomic = false;
  New.Since = Run.Here.moment();
  New.OuterLocks = Exclusion.suspend();
  Arm Under = Heap.Now.Taken;
  // An arm whose twin has aborted is the last one taken, but encloses nothing.
  Under.Moment = std::min(Under.Moment, Around.Since);
  Spawned.push_back({New.In, Under, ir::is(*New.Site, Does::ScopedSpawn)});
}

void ThreadTracker::openShare(llvm::ArrayRef<Value> Given, Open &New) {
  if (ir::is(*New.Site, Does::Task)) {
    New.In = &Threads.task(*New.Site, running());
    New.OuterLocks = Exclusion.suspend();
  } else if (ir::is(*New.Site, Does::Iteration)) {
    const Integer Counter = Given[0].number();
    Shared.mark(Counter, Spread::ByIteration);
    New.In = &Threads.iteration(*New.Site, Counter);
    New.Owner = Regions.back().Deals.ownerOf(Counter);
  } else if (ir::is(*New.Site, Does::Masked)) {
    New.In = &Threads.numbered(Given[0].constant().value_or(0));
  } else {
    New.In = &Threads.shareOut(*New.Site);
  }
}

/// Does nothing unless the region starts a team or a thread. Only the main
/// thread's copy has the values that the run has stored.
void ThreadTracker::copyThreadLocal(Object &Global, Open &Region) {
  if (!Region.In || Region.In->Start != Region.Site)
    return;
  Region.Copies.emplace_back(&Global, Shared.claim(Global, *Region.In));
  Heap.forget(Global);
}

void ThreadTracker::open(const ir::Node &Region, llvm::ArrayRef<Value> Given,
                         const OpenBranches &Around) {
  Open New;
  if (!Regions.empty()) {
    const Open &Outer = Regions.back();
    New = {.In = Outer.In,
           .IsOfTeam = Outer.IsOfTeam,
           .IsInOrder = Outer.IsInOrder,
           .IsAtomic = Outer.IsAtomic,
           .Since = Outer.Since,
           .Within = Outer.Within,
           .Deals = Outer.Deals,
           .Owner = Outer.Owner};
  }
  New.Site = &Region.operand(0);
  New.FirstStrand = Threads.size();
  if (!Given.empty())
    New.Given = Given[0];
  const Does What = ir::threadOperationOf(*New.Site);
  if (What == Does::Parallel) {
    openTeam(Region, Given, New);
  } else if (ir::startsThread(What)) {
    openThread(Around, New);
  } else if (What <= Does::Task && New.IsOfTeam) {
    openShare(Given, New);
  } else if (What == Does::Unordered ||
             (What >= Does::Section && What <= Does::Task &&
              llvm::none_of(Regions, [](const Open &Each) {
                return ir::is(*Each.Site, Does::Parallel);
              }))) {
    // The team of an orphaned construct may be a caller's.
    New.IsInOrder = false;
  } else if (What == Does::Scope && Given.size() == 2 && New.IsOfTeam) {
    New.Within = {++Entries,
                  Given[0].constant() == 0 ? &New.Site->operand(0) : nullptr};
    LastShare = New.Within;
    New.Deals =
        Schedule(Given[1].constant().value_or(ir::DynamicSchedule), TeamSize);
  } else if (What == Does::Results) {
    New.Within = LastShare;
  } else if (What == Does::Atomic) {
    New.IsAtomic = true;
  } else if (What == Does::Critical && IsAwake) {
    Exclusion.acquire(New.Given, running());
  } else if (What == Does::Ordered && New.IsOfTeam) {
    Threads.enterOrdered(running());
  }
  for (Object *Each : ThreadLocals)
    copyThreadLocal(*Each, New);
  Regions.push_back(std::move(New));
  if (IsAwake)
    running();
}

/// The next iteration or section may be another thread's, with its own copy of
/// the handle.
void ThreadTracker::noteHandleStore(const Value &At, const ir::Type &Ty) {
  auto Innermost = [&](std::initializer_list<Does> Kinds) {
    return llvm::find_if(llvm::reverse(Regions), [&](const Open &Each) {
      return llvm::is_contained(Kinds, ir::threadOperationOf(*Each.Site));
    });
  };
  const auto Part = Innermost({Does::Iteration, Does::Section});
  if (Part == Regions.rend() || !At.Target)
    return;
  // The locals around an orphaned construct are private. The copies of a
  // combined construct end with it, so nothing can free what they hold.
  const auto Team = Innermost({Does::Parallel});
  if (ThreadLocals.contains(At.Target) ||
      (Team == Regions.rend()
           ? At.Target->Var && !At.Target->Var->IsGlobal
           : isPrivate(*At.Target) && Team->Site->Where != Part->Site->Where))
    Part->OwnHandles.emplace_back(At, &Ty);
}

void ThreadTracker::close() {
  if (IsAwake)
    Shared.claimNew(strand());
  const Open Ended = std::move(Regions.back());
  Regions.pop_back();
  for (const auto &[At, Ty] : Ended.OwnHandles) {
    if (!Heap.Now.Live || !Heap.isAlive(*At.Target))
      continue;
    Heap.escape(Heap.load(At, *Ty));
    Heap.forget(At, Ty->Size);
  }
  if (!IsAwake)
    return;
  for (const auto &[Copy, Was] : llvm::reverse(Ended.Copies))
    Shared.restore(*Copy, Was);
  if (Ended.OuterLocks)
    Exclusion.resume(*Ended.OuterLocks);
  const Does What = ir::threadOperationOf(*Ended.Site);
  if (What == Does::Parallel && Ended.IsOfTeam) {
    Threads.endTeam();
    Number = nullptr;
    Diverged.clear();
    if (Spawned.empty())
      settle();
    Shared.endTeam();
  } else if (ir::startsThread(What)) {
    // Any call that is not understood may be the one that joins it.
    Threads.passOpaque(*Ended.In);
  } else if (What == Does::Critical) {
    Exclusion.release(Ended.Given, running());
  } else if (!Ended.IsOfTeam) {
    return;
  } else if (What == Does::Ordered) {
    Threads.leaveOrdered(running());
  } else if (What == Does::TaskGroup) {
    Threads.awaitTasksSince(running(), Ended.FirstStrand);
  } else if (What == Does::Task &&
             Heap.Now.Known.decide(Ended.Given.number()) != true) {
    Threads.await(running(), *Ended.In);
  }
  if (!IsAwake)
    return;
  if (What != Does::Iteration && &strand() == Threads.team())
    for (const auto &[At, Bytes] : std::exchange(Diverged, {}))
      if (Heap.isAlive(*At.Target))
        Heap.forget(At, Bytes);
  running();
}

void ThreadTracker::privatize(const Object &Copy) {
  const Sharing::Birth Was = Shared.claim(Copy, strand());
  Regions.back().Copies.emplace_back(&Copy, Was);
}

void ThreadTracker::barrier() {
  // The run takes one arm after the other, and so would count the barriers of
  // both.
  if (Conditions.mayDivideSince(Regions.back().Since)) {
    Current.IsOrderUnknown = true;
    Run.Order.passOpaque(Threads.main().Lanes[0]);
  }
  Threads.barrier();
}

void ThreadTracker::signal(const Value &Flag) {
  const Strand &In = running();
  Exclusion.signal(Flag, In);
  if (&strand() == Threads.team())
    for (const Strand *Part : Threads.parts())
      if (Part != &In)
        Exclusion.signal(Flag, *Part);
}

void ThreadTracker::await(const Value &Flag) {
  Strand &In = running();
  Exclusion.await(Flag, In);
  if (&strand() == Threads.team())
    Threads.noteWait(In, Flag);
}

/// What one chosen thread does holds back the others' work only if it is
/// plainly a wait, since a team of two has no others.
void ThreadTracker::passOpaque(bool IsWait) {
  Strand &In = running();
  if (&In != Threads.team() && (!IsWait || &strand() != Threads.team())) {
    Threads.passOpaque(In);
    return;
  }
  for (const Strand *Part : Threads.parts())
    Threads.passOpaque(*Part);
  Threads.noteWait(In, std::nullopt);
}

void ThreadTracker::passUnknownOrder() {
  Threads.passOpaque(running());
  if (&strand() == Threads.team())
    Threads.barrier();
  else
    Threads.awaitChildren(running());
  Threads.passOpaque(running());
}

void ThreadTracker::join(llvm::function_ref<bool(const Thread &)> IsJoined) {
  const Strand &Waiting = strand();
  std::erase_if(Spawned, [&](const Thread &Each) {
    // A thread joins only those that have begun after it.
    if (!IsJoined(Each) ||
        (Waiting.IsSpawned && Each.Runs->Lanes[0] <= Waiting.Lanes[0]))
      return false;
    Threads.await(Waiting, *Each.Runs);
    return true;
  });
  if (Spawned.empty() && !Waiting.Site)
    settle();
}

void ThreadTracker::endScope() {
  if (!Spawned.empty() && !isInThread())
    join([](const Thread &Each) { return Each.IsScoped; });
}

Value ThreadTracker::threadNumber() {
  if (!Regions.empty() && Regions.back().IsOfTeam && !strand().is(Does::Task))
    return Value::integer(strand().Thread ? Integer(*strand().Thread)
                                          : Integer(*Number));
  const Integer Any = Heap.Algebra.fresh(Interval::atLeast(0));
  Shared.mark(Any, Spread::ByThread);
  return Value::integer(Any);
}

std::optional<Value> ThreadTracker::perform(const ir::Node &Site,
                                            llvm::ArrayRef<Value> Given) {
  if (IsAwake)
    running();
  if (!Site.is(ir::Builtin::Thread)) {
    if (Site.is(ir::Builtin::Free) || Site.is(ir::Builtin::ListResize))
      endScope();
    return std::nullopt;
  }
  const Does What = ir::threadOperationOf(Site);
  if (What == Does::ThreadNumber)
    return threadNumber();
  if (What == Does::ThreadLocal && Given[0].Target &&
      ThreadLocals.insert(Given[0].Target))
    for (Open &Each : Regions)
      copyThreadLocal(*Given[0].Target, Each);
  if (What == Does::SetTeamSize) {
    TeamsAreSerial |= Given[0].constant() == 1;
    if (!Given[0].constant())
      Support.noteTeamSize();
  }
  if (!IsAwake)
    return Value();
  const bool IsOfTeam = !Regions.empty() && Regions.back().IsOfTeam;
  switch (What) {
  case Does::DependsIn:
  case Does::DependsOut:
    if (IsOfTeam && ir::is(*Regions.back().Site, Does::Task))
      Threads.depend(strand(), *Regions[Regions.size() - 2].In,
                     {Given[0], What == Does::DependsOut});
    break;
  case Does::Barrier:
    if (IsOfTeam)
      barrier();
    break;
  case Does::TaskWait:
    Threads.awaitChildren(running());
    break;
  case Does::Lock:
    await(Given[0]);
    Exclusion.acquire(Given[0], running());
    break;
  case Does::Unlock:
    Exclusion.release(Given[0], running());
    break;
  case Does::Signal:
    passOpaque();
    break;
  case Does::Join:
    if (!Spawned.empty())
      join([](const Thread &) { return true; });
    break;
  default:
    break;
  }
  if (IsAwake)
    running();
  return Value();
}

} // namespace mpitidy::engine
