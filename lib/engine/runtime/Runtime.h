// The MPI library as one rank sees it: its handles, and what its calls do.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_RUNTIME_H
#define MPITIDY_LIB_ENGINE_RUNTIME_RUNTIME_H

#include "lib/engine/events/MpiConstants.h"
#include "lib/engine/events/MpiLibrary.h"
#include "lib/engine/runtime/Endpoint.h"

#include <deque>

namespace mpitidy::engine {

class Runtime final : public MpiLibrary {
public:
  /// `Net` is null unless all the ranks of a world run together.
  Runtime(Memory &Heap, const analysis::ModuleIndex &Unit, const RunPlan &Plan,
          const Path &Here, Observer &Watcher, RunResult &Ended, Network *Net);

  /// Applies the call to memory, and returns its result.
  Value perform(const MpiCall &Made, Soundness Judged);

  [[nodiscard]] const mpi::Constant *
  predefined(const Value &Handle) const override;
  [[nodiscard]] mpi::HandleKind kindOf(const Value &Handle) const override;
  const Datatype *datatype(const Value &Handle) override;
  Communicator *communicatorOf(const MpiCall &Made) override;
  [[nodiscard]] const Resource *resource(const Value &Handle) const override {
    return Lives.find(Handle);
  }
  [[nodiscard]] Status status(const Resource &Of) const override {
    return Lives.status(Of);
  }
  [[nodiscard]] Status libraryStatus() const override {
    return status(Lives.library());
  }

  /// One whose size and rank are symbols, if nothing is known.
  Communicator &communicator(const Value &Handle);
  /// The ranks that share the call's communicator, window or file; null if
  /// they are not known. The flag then says that it is none of the known
  /// groups.
  std::pair<CommGroup *, bool> commGroupOf(const MpiCall &Made);
  [[nodiscard]] bool isFinalized() const { return Finalized; }

  Lifetimes Lives;
  /// Empty unless all the ranks of a world run together.
  std::optional<Endpoint> Link;

private:
  // Runtime.cpp
  void answer(const Argument *Output, const Value &Answer);
  void answer(const MpiCall &Made, mpi::Role Output, const Integer &Answer);
  void forgetBuffers(const MpiCall &Made);
  void forgetOutputs(const MpiCall &Made);
  void createHandle(const MpiCall &Made, const Argument &Output);
  void answerCount(const MpiCall &Made, const Datatype *Type);
  void accessStatus(const MpiCall &Made);
  void applyEffect(const MpiCall &Made);

  // Attributes.cpp
  void createKeyval(const MpiCall &Made);
  void setAttribute(const MpiCall &Made);
  void runAttributeCallbacks(const MpiCall &Made);

  // Communicators.cpp
  Communicator &unknownCommunicator(Communicator::Kind Is);
  void bindWorld(Communicator &Comm);
  Integer askWhetherInter(Communicator &Comm);
  void performOnCommunicator(const MpiCall &Made);

  // Constructors.cpp
  void createCommunicator(const MpiCall &Made, const Argument &Output);
  Communicator *constructCommunicator(const MpiCall &Made, bool &MayBeNull);
  Communicator *communicatorAmong(std::vector<int> Members);
  Communicator *split(const MpiCall &Made, bool &MayBeNull);
  void share(const MpiCall &Made, Resource &New);

  // Topologies.cpp
  Communicator *createCartesian(const MpiCall &Made, bool &MayBeNull);
  Communicator *cutCartesian(const MpiCall &Made);
  void createDimensions(const MpiCall &Made);
  void answerAboutGrid(const MpiCall &Made, const Communicator &Comm);

  // Groups.cpp
  [[nodiscard]] std::optional<std::vector<int>>
  groupMadeBy(const MpiCall &Made);
  void answerAboutGroup(const MpiCall &Made);

  // Datatypes.cpp
  const Datatype *construct(const MpiCall &Made);

  Memory &Heap;
  llvm::DenseMap<const mpi::Constant *, const Datatype *> PredefinedTypes;
  std::deque<Datatype> Datatypes;
  std::deque<Communicator> Communicators;
  Communicator *World = nullptr;
  Communicator *Self = nullptr;
  CommGroup *Alone = nullptr;
  /// The communicator that the run's world stands for.
  const Communicator *Bound = nullptr;
  bool Finalized = false;
  /// The keys whose callbacks are all predefined, and whether an attribute has
  /// been set with any other.
  llvm::DenseSet<const Symbol *> PlainKeyvals;
  bool HasAttributeCallbacks = false;
  /// Memory that any later MPI call may write, with its size: windows, and the
  /// buffers of persistent receives.
  llvm::SmallVector<std::pair<Value, Integer>, 2> Exposed;
};

} // namespace mpitidy::engine

#endif
