#include "lib/engine/interpreter/Execution.h"

#include "lib/engine/races/WindowTracker.h"

#include "lib/engine/threads/ThreadTracker.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

Execution::Execution(const RunPlan &Plan, const RunContext &Around)
    : Plan(Plan), Unit(Around.Unit), Watcher(Around.Watcher), Net(Around.Net),
      Budget(Plan.Budget), Heap(Around.Algebra), Here(Stack, Ended, Net),
      Mpi(Heap, Unit, Plan, Here, Watcher, Ended, Net),
      Threads(Mpi.Races.addFirst<ThreadTracker>(Unit)) {
  assert(Plan.Root && Plan.Root->Body &&
         "a run begins at a function with a body");
  assert((Plan.Processes == 0 || Plan.Rank < Plan.Processes) &&
         "the rank is one of the world's");
  assert(!Plan.Log == !Heap.Algebra.Origins &&
         "exactly the traced runs record provenance");
  if (Around.Windows)
    Mpi.Races.add(std::make_unique<WindowTracker>(Mpi.Races, *Around.Windows));
  if (Plan.Log)
    Narration.emplace(Plan, Unit, Heap);
}

llvm::SmallVector<Value, 8>
Execution::evaluateAll(llvm::ArrayRef<const ir::Node *> All) {
  llvm::SmallVector<Value, 8> Values;
  for (const ir::Node *Each : All)
    Values.push_back(evaluate(*Each));
  return Values;
}

void Execution::probe(llvm::function_ref<void()> Run) {
  Budget.probe([&] {
    llvm::SaveAndRestore Inside(Stack.top().Enclosing);
    llvm::SaveAndRestore Result(Ended);
    State Before = Heap.Now;
    Run();
    // A fault makes its resource unknown, so that it is not found again.
    if (Heap.Now.Live)
      Before.Resources = Heap.Now.Resources;
    Heap.Now = std::move(Before);
  });
}

} // namespace mpitidy::engine
