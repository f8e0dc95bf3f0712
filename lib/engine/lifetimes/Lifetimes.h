// Follows each of one rank's resources from its making to its end.

#ifndef MPITIDY_LIB_ENGINE_LIFETIMES_LIFETIMES_H
#define MPITIDY_LIB_ENGINE_LIFETIMES_LIFETIMES_H

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/Observer.h"

#include <deque>

namespace mpitidy::engine {

class Lifetimes {
public:
  Lifetimes(Memory &Heap, const analysis::ModuleIndex &Unit,
            const RunPlan &Plan, const Path &Here, Observer &Watcher);

  // Lifetimes.cpp: handles, and the library.

  /// Begins the run.
  void start();
  [[nodiscard]] const Resource &library() const { return All.front(); }
  [[nodiscard]] Resource *find(const Value &Handle) const {
    return ByName.lookup(Handle.number().symbol());
  }
  /// Makes a resource for a handle that came from out of view; null if the
  /// value is no symbol.
  Resource *adopt(const Value &Handle, mpi::HandleKind Kind);
  /// Makes the resource whose handle `Made` gives out through `Output`.
  Resource &create(const MpiCall &Made, const Argument &Output, bool MayBeNull);
  [[nodiscard]] Resource *newest(mpi::HandleKind Kind);
  /// Unknown unless it holds here for certain.
  [[nodiscard]] Status status(const Resource &Of) const;
  void set(const Resource &Of, Stage Now, const ir::Node &By);
  /// Applies what the call does to the resources that it is given.
  void apply(const MpiCall &Made);
  /// The handles among the data that the call sends go out of view.
  void sendHandles(const MpiCall &Made);
  /// The call has made its resource only if its result is 0.
  void dependOn(const MpiCall &Made, const Value &Result);
  /// Forgets the resources of a call that is wrong, as its effect is unknown.
  void distrust(const MpiCall &Made, Soundness Judged);
  /// Code out of view runs.
  void passUnseen(bool MayNotReturn);
  /// Makes the status of all resources unknown, or of those of one kind.
  void forget(std::optional<mpi::HandleKind> Kind = std::nullopt);

  // Requests.cpp

  /// The requests that a completion call is certain to wait for, and how many
  /// of them; or nothing if they are not all known.
  [[nodiscard]] std::optional<std::pair<std::vector<Resource *>, std::size_t>>
  awaitedBy(const MpiCall &Made) const;

  // Loans.cpp

  /// Whether MPI is using any memory that the program must leave alone.
  [[nodiscard]] bool hasBuffersInFlight() const;
  /// The program reads or writes `Bytes` from `At`.
  void touch(const Value &At, const Integer &Bytes, ResourceFault::Kind How,
             const ir::Node &Use) {
    if (At.Target && At.Target->WasInFlight)
      touchBytes(At, Bytes, How, Use);
  }
  /// Likewise for all the buffers of a call, and for what a builtin does.
  void touch(const MpiCall &Made);
  void touch(const ir::Node &Site, llvm::ArrayRef<Value> Given);
  /// The whole object goes away, or is written.
  void touch(const Object &Whole, ResourceFault::Kind How, const ir::Node *Use);

  // Losses.cpp

  /// The id that the next resource gets.
  [[nodiscard]] unsigned nextId() const { return All.size(); }
  /// Reports the resources from `FirstId` on of which no handle is left but
  /// `Kept`.
  void findLosses(unsigned FirstId, ResourceFault::Kind How, const ir::Node *At,
                  const Value &Kept = {});
  /// Forgets those from `FirstId` on that a callee made on some paths only: its
  /// caller may know that they are not taken.
  void forgetPartial(unsigned FirstId);
  /// Whether an iteration that began at `Moment` has left a resource in a state
  /// that the next may trip over.
  [[nodiscard]] bool leavesWork(unsigned Moment, unsigned FirstId) const;
  /// The program ends, and not as a failure.
  void endProgram(const ir::Node &At);
  /// Reports requests that were put where nothing ever looks again.
  void findUnwaited();
  /// The path fails, so what it has started since then need not be completed.
  void abandonSince(unsigned Moment);

private:
  Resource &make(mpi::HandleKind Kind, const MpiCall *Made);
  void name(Resource &Of, const Argument &Holder, std::int64_t Index,
            Interval Range);
  void update(const Resource &Of, Status Now);
  void applyToLibrary(const MpiCall &Made);
  void commit(const MpiCall &Made);
  void release(const MpiCall &Made);
  void storeNull(const MpiCall &Made, const Argument &Holder,
                 std::int64_t Index);

  // Requests.cpp
  void begin(const MpiCall &Made, Resource &Request);
  void startRequests(const MpiCall &Made);
  void complete(const MpiCall &Made);
  void completeAll(const MpiCall &Made, const Argument &Given);
  void completeAny(const MpiCall &Made, const Argument &Given);
  void test(const MpiCall &Made, const Argument &Given);
  void markReady(const MpiCall &Made);
  void forgetAmongOthers();
  [[nodiscard]] std::vector<Operand> requestsOf(const MpiCall &Made) const;

  // Epochs.cpp
  void synchronize(const MpiCall &Made);
  void transfer(const MpiCall &Made);
  void settle(const Resource &Window, const Integer *Target);

  // Loans.cpp
  void holdBuffers(const MpiCall &Made, Resource &User);
  void holdArrays(const MpiCall &Made, Resource &User);
  /// For memory that a handle holds, or the process, until a call takes it
  /// back.
  void attach(const MpiCall &Made, Stage Is);
  void detach(const MpiCall &Made);
  void touchBytes(const Value &At, const Integer &Bytes,
                  ResourceFault::Kind How, const ir::Node &Use);
  void touchList(const ir::Node &Site, llvm::ArrayRef<Value> Given);
  void reportConflict(const Object &Target, ResourceFault::Kind How,
                      const ir::Node *Use,
                      llvm::function_ref<bool(const InFlightBuffer &)> Hits);

  // Losses.cpp
  [[nodiscard]] bool isOutstanding(const Resource &Of) const;
  [[nodiscard]] bool isHeld(const Resource &Of) const;
  [[nodiscard]] bool mayBeLeftByError(const Resource &Of) const;
  void noteOverwriting(const MpiCall &Made, const Resource &Old);
  void findOutliving(const MpiCall &Finalize);
  bool report(ResourceFault::Kind How, const Resource &Of, const ir::Node *At,
              const InFlightBuffer *InFlight = nullptr);

  Memory &Heap;
  const analysis::ModuleIndex &Unit;
  const RunPlan &Plan;
  const Path &Here;
  Observer &Watcher;
  std::deque<Resource> All;
  llvm::DenseMap<const Symbol *, Resource *> ByName;
  llvm::DenseMap<const Object *, llvm::SmallVector<const Resource *, 2>> Users;
  /// Some path has completed or freed a request, or has said that none does.
  bool HandledRequests = false;
};

} // namespace mpitidy::engine

#endif
