#include "lib/frontend/python/values/Joins.h"

#include "lib/frontend/python/values/Phis.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

static unsigned references(const Value &Holder, unsigned Object) {
  unsigned Count = Holder.Object == Object;
  for (const Value &Each : Holder.Items)
    Count += references(Each, Object);
  return Count;
}

/// If each path has a list of its own in one slot, and in no other, gives them
/// all one identity.
static void unifyLists(Environment &Env, std::vector<Edge> &Paths) {
  std::map<Slot, std::set<unsigned>> Lists;
  for (const Edge &Path : Paths)
    for (auto [Where, Held] : Path.AtEnd.Slots)
      if (Held->is(Kind::List))
        Lists[Where].insert(Held->Object);
  for (const auto &[Where, All] : Lists) {
    auto IsShared = [&](const Edge &Path) {
      auto Own = Path.AtEnd.Slots.find(Where);
      if (Own == Path.AtEnd.Slots.end() || !Own->second->is(Kind::List))
        return false;
      return llvm::any_of(Path.AtEnd.Slots, [&](const auto &Other) {
        return Other.first != Where &&
               references(*Other.second, Own->second->Object) > 0;
      });
    };
    if (All.size() == 1 || llvm::any_of(Paths, IsShared))
      continue;
    unsigned Common = Env.create({.IsList = true});
    for (Edge &Path : Paths) {
      Env.within(Path, [&] {
        const Value *Own = Env.find(Where);
        if (!Own || !Own->is(Kind::List))
          return;
        Value Moved = *Own;
        Env.set({Common, Contents}, Env.contentsOf(Moved));
        Env.Now.Slots.erase({std::exchange(Moved.Object, Common), Contents});
        Env.set(Where, Moved);
      });
    }
  }
}

void joinPaths(Environment &Env, std::vector<Edge> Paths) {
  std::erase_if(Paths, [](const Edge &Each) { return !Each.AtEnd.Live; });
  if (Paths.size() <= 1) {
    Env.Now = Paths.empty() ? State{.Live = false} : std::move(Paths[0].AtEnd);
    return;
  }
  unifyLists(Env, Paths);
  PhiBuilder Merge(Env, /*IsLoop=*/false);
  State Joined;
  std::map<Slot, Value> Phis;
  auto AssignPhis = [&](Edge &Path, Copies *Into) {
    Env.within(Path, [&] {
      for (const auto &[Where, Phi] : Phis)
        if (const Value *Own = Env.find(Where))
          Merge.assign(Phi, *Own, Into);
    });
  };
  // What escapes from one slot may change another.
  for (unsigned Before = Env.Changes - 1; Before != Env.Changes;) {
    Before = Env.Changes;
    Joined = Paths[0].AtEnd;
    Phis.clear();
    for (const Edge &Path : llvm::drop_begin(Paths))
      Joined.Slots.insert(Path.AtEnd.Slots.begin(), Path.AtEnd.Slots.end());
    for (auto [Where, First] : Joined.Slots) {
      Maybe Phi;
      bool IsPartial = false;
      for (const Edge &Path : Paths) {
        auto Own = Path.AtEnd.Slots.find(Where);
        if (Own == Path.AtEnd.Slots.end())
          IsPartial = true;
        else if (Own->second != First)
          Phi = Merge.widenSlot(Where, Phi ? *Phi : *First, *Own->second);
      }
      const Object &Owner = Env.object(Where.first);
      // A path that lacks the slot of an open object has an unknown value
      // there.
      if (IsPartial && Owner.IsOpen)
        Phi = Value();
      // In a loop it has what an earlier iteration left, whose temporaries this
      // iteration overwrites.
      else if (IsPartial && Env.LoopDepth > 0 && !Phi && Owner.Scope)
        Phi = Merge.generalize(*First);
      if (Phi)
        Phis.emplace(Where, std::move(*Phi));
    }
    for (Edge &Path : Paths)
      AssignPhis(Path, nullptr);
  }
  for (Edge &Path : Paths) {
    Copies All;
    AssignPhis(Path, &All);
    Env.within(Path, [&] { emitCopies(Env.Emit, All, /*MayOverlap=*/false); });
  }
  Env.Now = std::move(Joined);
  for (auto &[Where, Phi] : Phis)
    Env.set(Where, std::move(Phi));
}

Value branch(Environment &Env, Code Test, function_ref<Value()> Then,
             function_ref<Value()> Else) {
  if (std::optional<std::int64_t> Known = ir::literalValue(Test))
    return *Known ? Then() : Else();
  std::vector<Edge> Paths;
  State Before = Env.Now;
  for (function_ref<Value()> Arm : {Then, Else}) {
    ir::Node *Body = Env.Emit.blockOf([&] { Env.set(ResultSlot, Arm()); });
    Paths.push_back({std::exchange(Env.Now, Before), Body});
  }
  Env.Emit.add(
      Env.Emit.action(NodeKind::If, {Test, Paths[0].Tail, Paths[1].Tail}));
  joinPaths(Env, std::move(Paths));
  return Env.takeResult();
}

Code shortCircuit(Environment &Env, Code Left, bool IsAnd,
                  function_ref<Code()> Right) {
  Emitter &Emit = Env.Emit;
  if (std::optional<std::int64_t> Known = ir::literalValue(Left))
    return (*Known != 0) == IsAnd ? Right() : Left;
  State Before = Env.Now;
  Code Second = nullptr;
  ir::Node *Steps = Emit.blockOf([&] { Second = Right(); });
  if (Env.Now.Live && Env.Now.Slots == Before.Slots) {
    if (!Steps->Operands.empty()) {
      Steps->Operands.push_back(Second);
      Steps->Ty = Second->Ty;
      Second = Steps;
    }
    return Emit.make(IsAnd ? NodeKind::And : NodeKind::Or, Env.Types.Truth,
                     {Left, Second});
  }
  std::vector<Edge> Paths{{std::move(Env.Now), Steps}, {Before, Emit.block()}};
  Env.within(Paths[0], [&] { Env.set(ResultSlot, Value::truth(Second)); });
  Env.within(Paths[1],
             [&] { Env.set(ResultSlot, Value::truth(Emit.literal(!IsAnd))); });
  Emit.add(Emit.action(NodeKind::If, {IsAnd ? Left : Emit.negate(Left),
                                      Paths[0].Tail, Paths[1].Tail}));
  joinPaths(Env, std::move(Paths));
  return truthOf(Env, Env.takeResult());
}

} // namespace mpitidy::frontend::python
