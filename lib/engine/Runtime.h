// The MPI library as one rank sees it: its handles, and what its calls do.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_H
#define MPITIDY_LIB_ENGINE_RUNTIME_H

#include "lib/engine/Handles.h"
#include "lib/engine/Memory.h"
#include "lib/engine/Run.h"
#include "lib/engine/Survey.h"

#include <deque>

namespace mpitidy::engine {

class Call;
struct Argument;
struct Footprint;

class Runtime {
public:
  Runtime(Memory &Heap, const Survey &Unit, const Plan &Planned, Outcome &Ended)
      : Unit(Unit), Planned(Planned), Ended(Ended), Heap(Heap) {}

  /// Applies the call to memory, and returns its result.
  Value perform(const Call &Made);

  /// The predefined handle that the value is, if any.
  [[nodiscard]] const mpi::Constant *predefined(const Value &Handle) const;
  /// `None` unless the value is certainly a handle.
  [[nodiscard]] mpi::HandleKind kindOf(const Value &Handle) const;
  /// Null if nothing is known.
  const Datatype *datatype(const Value &Handle);
  /// One whose size and rank are symbols, if nothing is known.
  Communicator &communicator(const Value &Handle);
  /// That of the call's communicator or window, or null.
  Communicator *communicatorOf(const Call &Made);
  [[nodiscard]] bool isFinalized() const { return Finalized; }

  const Survey &Unit;
  const Plan &Planned;
  Outcome &Ended;

private:
  struct Handle {
    mpi::HandleKind Kind = mpi::HandleKind::None;
    const Datatype *Type = nullptr;
    Communicator *Comm = nullptr;
  };

  // Runtime.cpp
  Value create(const Handle &Behind, bool MayBeNull);
  Value constantMeaning(mpi::Meaning Means, mpi::HandleKind Kind);
  void answer(const Argument *Output, const Value &Answer);
  void answer(const Call &Made, mpi::Role Output, const Integer &Answer);
  void forgetBuffers(const Call &Made);
  void forgetOutputs(const Call &Made);
  void applyEffect(const Call &Made);

  // Communicators.cpp
  Communicator &unknownCommunicator(Communicator::Kind Is);
  void bindWorld(Communicator &Comm);
  void performOnCommunicator(const Call &Made);
  void createCartesian(const Call &Made, const Communicator &Parent);
  void createDimensions(const Call &Made);
  void shift(const Call &Made, const Communicator &Comm);

  // Delivery.cpp
  void broadcast(const Call &Made, const Footprint &Data);
  void markStrayPointers(const Call &Made, const Footprint &Received);

  // Datatypes.cpp
  const Datatype *construct(const Call &Made);

  Memory &Heap;
  llvm::DenseMap<const Symbol *, Handle> Handles;
  llvm::DenseMap<const mpi::Constant *, const Datatype *> PredefinedTypes;
  std::deque<Datatype> Datatypes;
  std::deque<Communicator> Communicators;
  Communicator *World = nullptr;
  Communicator *Self = nullptr;
  /// The communicator that the run's world stands for.
  const Communicator *Bound = nullptr;
  /// How many broadcasts each call stack has made; nothing once that is unsure.
  std::map<Broadcasts::Stack, std::optional<unsigned>> BroadcastsMade;
  bool Finalized = false;
  /// Memory that any later MPI call may write, with its size: windows, and the
  /// buffers of persistent receives.
  llvm::SmallVector<std::pair<Value, Integer>, 2> Exposed;
};

} // namespace mpitidy::engine

#endif
