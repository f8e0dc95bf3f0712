#include "lib/engine/threads/Strands.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

bool mayBeSamePlace(const Value &One, const Value &Other) {
  if (!One.Target || !Other.Target)
    return true;
  if (One.Target != Other.Target)
    return One.Target->is(Object::Kind::Foreign) ||
           Other.Target->is(Object::Kind::Foreign);
  return (One.Number - Other.Number).constant().value_or(0) == 0;
}

Strands::Strands(HappensBefore &Order, Agent Main) : Order(Order) {
  Strand &First = All.emplace_back();
  First.Lanes = {Main, Main};
  First.Root = &First;
}

Strand &Strands::add(const ir::Node &Site, const ir::Node *Start,
                     std::array<Agent, 2> After) {
  Strand &Made = All.emplace_back();
  Made.Site = &Site;
  Made.Start = Start;
  Made.Root = &Made;
  Made.Lanes[0] = Order.fork(After[0]);
  Made.Lanes[1] = After[0] == After[1] ? Made.Lanes[0] : Order.fork(After[1]);
  return Made;
}

Events Strands::step(const Strand &Of) {
  const Event First = Order.step(Of.Lanes[0]);
  return {First, Of.isReplicated() ? Order.step(Of.Lanes[1]) : First};
}

void Strands::passOpaque(const Strand &Of) {
  Order.passOpaque(Of.Lanes[0]);
  if (Of.isReplicated())
    Order.passOpaque(Of.Lanes[1]);
}

void Strands::await(const Strand &Waiting, const Strand &Awaited) {
  Order.await(Waiting.Lanes[0], Awaited.Lanes[0]);
  if (Waiting.isReplicated() || Awaited.isReplicated())
    Order.await(Waiting.Lanes[1], Awaited.Lanes[1]);
}

Strand &Strands::beginTeam(const ir::Node &Site, Strand &Encountering) {
  Hub = Encountering.Lanes[0];
  Team = &add(Site, &Site, {Hub, Hub});
  Team->Lanes[1] = Order.fork(Hub);
  FirstOfPhase = All.size();
  return *Team;
}

void Strands::endTeam() {
  barrier();
  Team = nullptr;
}

Strand &Strands::numbered(std::int64_t Thread) {
  Strand *&Known = Numbered[Thread];
  if (!Known) {
    Known = &shareOut(*Team->Site);
    Known->Thread = Thread;
  }
  return *Known;
}

Strand &Strands::shareOut(const ir::Node &Site) {
  return add(Site, Team->Site, {Hub, Hub});
}

Strand &Strands::iteration(const ir::Node &Site, const Integer &Counter) {
  for (const auto &[Known, Each] : Iterations)
    if (Known == Counter)
      return *Each;
  return *Iterations.emplace_back(Counter, &shareOut(Site)).second;
}

void Strands::barrier() {
  const Strand Meeting{.Lanes = {Hub, Hub}};
  await(Meeting, *Team);
  for (const Strand &Each : llvm::drop_begin(All, FirstOfPhase))
    if (!Each.IsSpawned)
      await(Meeting, Each);
  await(*Team, Meeting);
  Team->Children.clear();
  FirstOfPhase = All.size();
  Numbered.clear();
  Iterations.clear();
  LastOrdered.reset();
  Waits.clear();
  Team->WaitsTaken = 0;
}

static bool isPart(const Strand &Each) {
  return Each.Site && Each.Root == &Each && !Each.IsSpawned;
}

llvm::SmallVector<const Strand *> Strands::parts() const {
  llvm::SmallVector<const Strand *> Found{Team};
  for (const Strand &Each : llvm::drop_begin(All, FirstOfPhase))
    if (isPart(Each))
      Found.push_back(&Each);
  return Found;
}

void Strands::noteWait(Strand &By, std::optional<Value> Flag) {
  Waits.push_back(std::move(Flag));
  By.WaitsTaken = Waits.size();
}

llvm::ArrayRef<std::optional<Value>> Strands::takeWaits(Strand &Of) {
  if (!isPart(Of) || Of.WaitsTaken >= Waits.size())
    return {};
  return llvm::ArrayRef(Waits).drop_front(
      std::exchange(Of.WaitsTaken, Waits.size()));
}

void Strands::enterOrdered(const Strand &Entering) {
  if (LastOrdered)
    Order.order(*LastOrdered, Order.step(Entering.Lanes[0]));
}

void Strands::leaveOrdered(const Strand &Leaving) {
  LastOrdered = Order.step(Leaving.Lanes[0]);
}

Strand &Strands::task(const ir::Node &Site, Strand &Creator) {
  Strand &Made = add(Site, Creator.Start, Creator.Lanes);
  Made.Root = Creator.Root;
  Creator.Children.push_back(&Made);
  return Made;
}

/// One thread may take several parts of the team's work, and the tasks that it
/// makes in them are siblings.
void Strands::depend(Strand &Task, const Strand &Creator,
                     Strand::Dependence On) {
  auto Conflicts = [&](const Strand::Dependence &Earlier) {
    return (Earlier.Writes || On.Writes) && mayBeSamePlace(Earlier.On, On.On);
  };
  for (const Strand &Each : llvm::drop_begin(All, FirstOfPhase))
    if (&Each != &Task && &Each != &Creator &&
        llvm::any_of(Each.Dependences, Conflicts))
      await(Task, Each);
  Task.Dependences.push_back(std::move(On));
}

void Strands::awaitChildren(Strand &Waiting) {
  for (const Strand *Each : std::exchange(Waiting.Children, {}))
    await(Waiting, *Each);
  if (&Waiting != Team)
    return;
  // Each thread waits for the tasks that it has made in its share of the work.
  for (const Strand &Part : llvm::drop_begin(All, FirstOfPhase))
    if (Part.Root == &Part)
      for (const Strand *Each : Part.Children)
        await(Waiting, *Each);
}

void Strands::awaitTasksSince(const Strand &Waiting, std::size_t First) {
  for (const Strand &Each : llvm::drop_begin(All, First))
    if (Each.is(ir::ThreadOperation::Task))
      await(Waiting, Each);
}

Strand &Strands::spawn(const ir::Node &Site, const Strand &Creator) {
  Strand &Made = add(Site, &Site, {Creator.Lanes[0], Creator.Lanes[0]});
  Made.IsSpawned = true;
  return Made;
}

} // namespace mpitidy::engine
