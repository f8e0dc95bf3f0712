#include "lib/frontend/python/lowering/Frame.h"

#include "lib/frontend/python/values/Joins.h"

namespace mpitidy::frontend::python {

void Frame::jump(Environment &Env, JumpTarget &To) {
  const Value *Result = Env.find(ResultSlot);
  llvm::SaveAndRestore Pending(Cleanups);
  while (Cleanups.size() > To.Cleanups) {
    function_ref<void()> Cleanup = Cleanups.back();
    Cleanups.pop_back();
    Cleanup();
  }
  if (!Env.Now.Live)
    return;
  if (Result)
    Env.Now.Slots[ResultSlot] = Result;
  Emitter &Emit = Env.Emit;
  ir::Node *Tail = Emit.block();
  ir::Node *Jump = Emit.action(To.Label ? NodeKind::Goto : NodeKind::Return);
  if (To.Label)
    Jump->setLabel(To.Label);
  Emit.add(Tail);
  Emit.add(Jump);
  To.Edges.push_back({std::exchange(Env.Now, {.Live = false}), Tail});
}

void placeTarget(Environment &Env, JumpTarget &At) {
  Emitter &Emit = Env.Emit;
  if (At.Edges.empty())
    return;
  ir::Node *Tail = Emit.block();
  ir::Node *Label = Emit.action(NodeKind::Label);
  Label->setLabel(At.Label);
  Emit.add(Tail);
  Emit.add(Label);
  At.Edges.push_back({std::move(Env.Now), Tail});
  joinPaths(Env, std::exchange(At.Edges, {}));
}

} // namespace mpitidy::frontend::python
