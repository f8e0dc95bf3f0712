// The MPI library as one rank sees it: its handles, and what its calls do.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_RUNTIME_H
#define MPITIDY_LIB_ENGINE_RUNTIME_RUNTIME_H

#include "lib/engine/events/MpiConstants.h"
#include "lib/engine/events/MpiLibrary.h"
#include "lib/engine/races/Concurrency.h"
#include "lib/engine/runtime/Attributes.h"
#include "lib/engine/runtime/Communicators.h"
#include "lib/engine/runtime/Datatypes.h"
#include "lib/engine/runtime/Endpoint.h"
#include "lib/engine/runtime/Files.h"
#include "lib/engine/runtime/SendBuffers.h"

namespace mpitidy::engine {

class Runtime final : public MpiLibrary {
public:
  /// `Net` is null unless all the ranks of a world run together.
  Runtime(Memory &Heap, const analysis::ModuleIndex &Unit, const RunPlan &Plan,
          const Path &Here, Observer &Watcher, RunResult &Ended, Network *Net);

  /// Applies the call to memory, and returns its result.
  Value perform(const MpiCall &Made, CallValidity Judged);

  [[nodiscard]] const mpi::Constant *
  predefined(const Value &Handle) const override;
  [[nodiscard]] mpi::HandleKind kindOf(const Value &Handle) const override;
  const Datatype *datatype(const Value &Handle) override;
  Communicator *communicatorOf(const MpiCall &Made) override {
    return Comms.of(Made);
  }
  [[nodiscard]] const Resource *resource(const Value &Handle) const override {
    return Lives.find(Handle);
  }
  [[nodiscard]] Status status(const Resource &Of) const override {
    return Lives.status(Of);
  }
  [[nodiscard]] Status libraryStatus() const override {
    return status(Lives.library());
  }

  /// Stores a result of a call through its output argument, if it has that.
  void answer(const Argument *Output, const Value &Answer);
  /// Does nothing if `Answer` is lost.
  void answer(const MpiCall &Made, mpi::Role Output, const Integer &Answer);
  [[nodiscard]] bool isFinalized() const { return Finalized; }
  /// Whether the accesses of code that is otherwise stepped over may be faults.
  [[nodiscard]] bool watchesMemory() const {
    return Lives.hasBuffersInFlight() || Races.watchesMemory();
  }

  Memory &Heap;
  Lifetimes Lives;
  Concurrency Races;
  Communicators Comms{*this};
  /// Empty unless all the ranks of a world run together.
  std::optional<Endpoint> Link;

private:
  void forgetBuffers(const MpiCall &Made);
  void forgetOutputs(const MpiCall &Made);
  void createHandle(const MpiCall &Made, const Argument &Output);
  void answerCount(const MpiCall &Made, const Datatype *Type);
  void accessStatus(const MpiCall &Made);
  void applyEffect(const MpiCall &Made);

  Datatypes Types{Heap};
  Attributes Cached{*this};
  Files Opened;
  SendBuffers Attached;
  bool Finalized = false;
  /// Memory that any later MPI call may write, with its size: windows, and the
  /// buffers of persistent receives.
  llvm::SmallVector<std::pair<Value, Integer>, 2> Exposed;
};

} // namespace mpitidy::engine

#endif
