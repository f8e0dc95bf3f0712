// One MPI call as the engine reached it: all that a check may ask.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_MPICALL_H
#define MPITIDY_LIB_ENGINE_EVENTS_MPICALL_H

#include "lib/engine/events/Path.h"
#include "lib/engine/events/Resource.h"
#include "lib/engine/events/Run.h"
#include "lib/engine/memory/Region.h"
#include "lib/link/summary/Summary.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::engine {

class MpiLibrary;

/// Whether MPI uses an argument. The two middle values are for an argument that
/// matters only at the root, if this rank may or may not be the root.
enum class Significance : std::uint8_t {
  None,
  /// The rank may be the root. That suffices to report a wrong type, which is
  /// the same at every rank.
  Possible,
  /// The unit has no other call that the root could make instead.
  Likely,
  Sure,
};

struct Argument : Operand {
  unsigned Index = 0;
  const mpi::Parameter *Formal = nullptr;
  Significance Matters = Significance::Sure;

  /// The type of the entries that it points to, or null.
  [[nodiscard]] const ir::Type *entryType() const;
  [[nodiscard]] bool matters() const { return Matters >= Significance::Likely; }
  /// Whether it is a partner written as -1 or -2, which are `MPI_PROC_NULL` and
  /// `MPI_ANY_SOURCE` in one library and the reverse in another.
  [[nodiscard]] bool spellsSpecialRank() const;
};

/// The memory that a call sends from or receives into. Root-only arguments,
/// zero counts, `MPI_PROC_NULL` and `MPI_IN_PLACE` are accounted for.
struct Footprint {
  const mpi::Transfer *Rule = nullptr;
  const Argument *Buffer = nullptr;
  /// Each is null if the procedure has no such argument.
  const Argument *Count = nullptr;
  const Argument *Displacements = nullptr;
  const Argument *TypeHandle = nullptr;
  /// Null if unknown, or if each block has its own.
  const Datatype *Type = nullptr;
  Region Memory;
  Significance Matters = Significance::Sure;
  bool Sends = false;
  bool Receives = false;
  /// The number of peers, for the shapes that have a block for each.
  Integer Peers;
  /// The blocks that may touch memory.
  llvm::SmallVector<Block, 1> Blocks;
  /// All the blocks are known.
  bool IsComplete = true;

  [[nodiscard]] bool matters() const { return Matters >= Significance::Likely; }
  /// Whether displacements place its blocks.
  [[nodiscard]] bool isPlaced() const { return Displacements != nullptr; }
};

class MpiCall {
public:
  MpiCall(Memory &Heap, MpiLibrary &Mpi, const ir::Node &Site,
          const mpi::Procedure &Called, llvm::ArrayRef<Value> Given,
          const CallContext &Context);
  MpiCall(const MpiCall &) = delete;

  const ir::Node &Site;
  const mpi::Procedure &Called;
  CallContext Context;
  /// Null if the call has no communicator.
  Communicator *Comm = nullptr;

  [[nodiscard]] const ir::Module &unit() const;
  [[nodiscard]] const RunPlan &plan() const;
  [[nodiscard]] llvm::ArrayRef<Argument> arguments() const { return Arguments; }
  [[nodiscard]] llvm::ArrayRef<Footprint> footprints() const {
    return Footprints;
  }
  /// The first argument with this role, or null.
  [[nodiscard]] const Argument *argument(mpi::Role Wanted) const;
  /// The value of that argument; lost if there is none.
  [[nodiscard]] Integer number(mpi::Role Wanted) const;
  /// Whether the call only tests for an event, and the program may go on if
  /// that has not happened.
  [[nodiscard]] bool mayFail() const {
    return argument(mpi::Role::Flag) && !Context.IsPolled;
  }
  /// Whether this rank is the root, if the call has one and that is known.
  [[nodiscard]] std::optional<bool> isRoot() const { return IsRoot; }

  /// Whether `Comm` is certainly an intercommunicator here.
  [[nodiscard]] bool isInter() const;
  /// Whether `Comm` is an intercommunicator, or the program has tested for one
  /// and may have found one.
  [[nodiscard]] bool mayBeInter() const;
  /// The communicator whose processes all take part in a collective call: the
  /// call's own, or the one that its window or file was made on. Null if
  /// unknown.
  [[nodiscard]] const Communicator *participants() const;

  /// Whether the ranks other than the root make this very call too.
  [[nodiscard]] bool isForAllRanks() const { return IsForAllRanks; }
  /// A variable in scope that holds the rank in `Comm`, or null.
  [[nodiscard]] const ir::Variable *rankVariable() const;

  /// For a one-sided call: its data at the target, placed from the start of the
  /// target's window.
  [[nodiscard]] std::optional<Block> targetBlock() const;
  /// The bytes that the target has in the window; lost if unknown.
  [[nodiscard]] Integer targetRoom() const;

  [[nodiscard]] Region region(const Argument &Pointer) const;
  /// For the address of a pointer or a list: the memory that this pointer or
  /// list refers to.
  [[nodiscard]] Region regionBehind(const Argument &Pointer) const;
  /// The number of entries that MPI uses of an array, or may use at most. It is
  /// 1 for a reference.
  [[nodiscard]] Integer entriesNeeded(const Argument &Pointer) const;
  /// For an array whose length is a capacity: the number of entries that MPI
  /// has to return.
  [[nodiscard]] Integer entriesOffered(const Argument &Array) const;
  /// The number that an argument is or points to.
  [[nodiscard]] Value scalar(const Argument &Given) const;
  [[nodiscard]] Operand entry(const Argument &Array, std::int64_t Index) const;
  /// The entries that MPI uses; empty unless their number is known and all
  /// exist.
  [[nodiscard]] std::vector<Operand> entries(const Argument &Array) const;
  /// The values of those entries; empty unless each is a known number.
  [[nodiscard]] std::vector<std::int64_t>
  constants(const Argument &Array) const;
  /// The length of an array with an entry for each process, if each entry is
  /// spelled out, as in a program written for that many processes; or 0.
  [[nodiscard]] std::int64_t tabulatedProcesses() const { return Tabulated; }

  [[nodiscard]] const Datatype *datatype(const Value &Handle) const;
  [[nodiscard]] const mpi::Constant *predefined(const Value &Handle) const;
  [[nodiscard]] mpi::HandleKind kindOf(const Value &Handle) const;

  /// The resource behind a handle that the run has seen made or used, or null.
  [[nodiscard]] const Resource *resource(const Value &Handle) const;
  /// The states of a resource and of the library itself, before the call.
  [[nodiscard]] Status status(const Value &Handle) const;
  [[nodiscard]] Status status(const Resource &Of) const;
  [[nodiscard]] Status libraryStatus() const;
  /// Whether the program around the root function has any of the traits.
  [[nodiscard]] bool isAround(link::Trait Some) const;
  /// Whether the unit starts MPI through a session anywhere.
  [[nodiscard]] bool usesSessions() const;
  /// Whether every path from where that state arose leads to this call, with no
  /// opaque branch between.
  [[nodiscard]] bool followsFrom(const Status &Cause) const;
  /// The handle that an argument is or points to, or those of its array.
  [[nodiscard]] std::vector<Operand> handles(const Argument &Given) const;
  /// Whether the `Assertion` has this mode; false if that is not known.
  [[nodiscard]] bool asserts(mpi::Meaning Mode) const;

  [[nodiscard]] const Constraints &constraints() const {
    return Heap.Now.Known;
  }
  [[nodiscard]] Interval range(const Integer &Number) const;
  /// The least value of an amount of data, given that it is positive.
  [[nodiscard]] std::int64_t leastOf(const Integer &Amount) const;
  /// See `Constraints::exceeds`.
  [[nodiscard]] bool exceeds(const Integer &A, const Integer &B,
                             llvm::ArrayRef<Integer> Amounts = {}) const {
    return constraints().exceeds(A, B, Amounts);
  }

private:
  void resolveRoot();
  void noteImpliedCounts();
  [[nodiscard]] Integer lengthBy(mpi::Length::Rule By) const;

  // Footprint.cpp
  Footprint footprintOf(const mpi::Transfer &Rule);

  Memory &Heap;
  MpiLibrary &Mpi;
  llvm::SmallVector<Argument, 8> Arguments;
  llvm::SmallVector<Footprint, 2> Footprints;
  std::optional<bool> IsRoot;
  bool IsForAllRanks = false;
  std::int64_t Tabulated = 0;
};

} // namespace mpitidy::engine

#endif
