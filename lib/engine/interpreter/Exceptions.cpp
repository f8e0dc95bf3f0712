#include "lib/engine/interpreter/Exceptions.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

void Exceptions::mayThrow() {
  if (!Heap.Now.Live)
    return;
  for (State &Each : Thrown) {
    Run.Budget.chargeForState(Heap.Now.Objects.size());
    Heap.join(Each, Heap.Now);
  }
}

void Exceptions::withoutHandlers(llvm::function_ref<void()> Action) {
  llvm::SaveAndRestore Apart(Thrown, {});
  Action();
  assert(Thrown.empty() && "each Try has ended");
}

void Exceptions::runTry(const ir::Node &Try) {
  if (!Run.Plan.EntersHandlers) {
    Run.Ended.PassedHandlers = true;
    Run.evaluate(Try.operand(0));
    return;
  }
  // Nothing tells whether the body throws, or what.
  OpenBranches &Enclosing = Run.Stack.top().Enclosing;
  llvm::SaveAndRestore Inside(Enclosing, Enclosing | Run.Here.guess());
  llvm::SaveAndRestore Deeper(Run.Here.BranchDepth, Run.Here.BranchDepth + 1);
  Thrown.push_back(Heap.Now);
  Run.evaluate(Try.operand(0));
  mayThrow();
  State Caught = std::move(Thrown.back());
  Thrown.pop_back();
  Enclosing |= Run.Here.guess();
  for (const ir::Node *Handler : llvm::drop_begin(Try.Operands)) {
    State Done = std::exchange(Heap.Now, Caught);
    Run.evaluate(*Handler);
    Heap.join(std::move(Done));
  }
}

} // namespace mpitidy::engine
