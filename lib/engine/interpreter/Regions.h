// Executes the regions of threads, each once and where it stands, and tells the
// tracker of threads what it cannot see.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_REGIONS_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_REGIONS_H

#include "lib/engine/interpreter/Calls.h"
#include "lib/engine/threads/ThreadTracker.h"

namespace mpitidy::engine {

class Regions {
public:
  Regions(Execution &Run, Variables &Vars, Calls &Functions)
      : Run(Run), Heap(Run.Heap), Vars(Vars), Functions(Functions) {}

  /// `Region` is one by `ir::isRegion`.
  void run(const ir::Node &Region);
  /// Whether `before` and `after` must come around each node.
  [[nodiscard]] bool isWatching() const {
    return Run.Threads.isAwake() || !Threads.empty();
  }
  void before(const ir::Node &Next);
  void after(const ir::Node &Done, const Value &Result);

private:
  /// A call that a thread may still be making.
  struct Started {
    const ir::Node *Call = nullptr;
    /// Null if it is not known.
    const ir::Function *Callee = nullptr;
    llvm::SmallVector<Value, 8> Arguments;
  };

  Object *privatize(const ir::Node &Region, const ir::Node &Clause);
  void runThread(const ir::Node &Region, llvm::ArrayRef<Value> Given);
  void passLoop(const ir::Node &Loop);

  Execution &Run;
  Memory &Heap;
  Variables &Vars;
  Calls &Functions;
  std::vector<Started> Threads;
};

} // namespace mpitidy::engine

#endif
