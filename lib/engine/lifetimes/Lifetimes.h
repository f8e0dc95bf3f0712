// Follows each of one rank's resources from its making to its end.

#ifndef MPITIDY_LIB_ENGINE_LIFETIMES_LIFETIMES_H
#define MPITIDY_LIB_ENGINE_LIFETIMES_LIFETIMES_H

#include "lib/engine/events/MpiCall.h"
#include "lib/engine/events/Observer.h"
#include "lib/analysis/ModuleIndex.h"

#include <deque>

namespace mpitidy::engine {

class Lifetimes {
public:
  Lifetimes(Memory &Heap, const Survey &Unit, const Plan &Planned,
            const Path &Here, Observer &Watcher);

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
  Resource &create(const Call &Made, const Argument &Output, bool MayBeNull);
  [[nodiscard]] Resource *newest(mpi::HandleKind Kind);
  /// Unknown unless it holds here for certain.
  [[nodiscard]] Status status(const Resource &Of) const;
  void set(const Resource &Of, Stage Now, const ir::Node &By);
  /// Applies what the call does to the resources that it is given.
  void apply(const Call &Made);
  /// The handles among the data that the call sends go out of view.
  void sendHandles(const Call &Made);
  /// The call has made its resource only if its result is 0.
  void dependOn(const Call &Made, const Value &Result);
  /// Forgets the resources of a call that is wrong, as its effect is unknown.
  void distrust(const Call &Made, Soundness Judged);
  /// Code out of view runs.
  void passUnseen(bool MayNotReturn);
  /// Makes the status of all resources unknown, or of those of one kind.
  void forget(std::optional<mpi::HandleKind> Kind = std::nullopt);

  // Requests.cpp

  /// The requests that a completion call is certain to wait for, and how many
  /// of them; or nothing if they are not all known.
  [[nodiscard]] std::optional<std::pair<std::vector<Resource *>, std::size_t>>
  awaitedBy(const Call &Made) const;

  // Loans.cpp

  /// Whether MPI is using any memory that the program must leave alone.
  [[nodiscard]] bool isLending() const;
  /// The program reads or writes `Bytes` from `At`.
  void touch(const Value &At, const Integer &Bytes, Mishap::Kind How,
             const ir::Node &Use) {
    if (At.Target && At.Target->WasLent)
      touchBytes(At, Bytes, How, Use);
  }
  /// Likewise for all the buffers of a call, and for what a builtin does.
  void touch(const Call &Made);
  void touch(const ir::Node &Site, llvm::ArrayRef<Value> Given);
  /// The whole object goes away, or is written.
  void touch(const Object &Whole, Mishap::Kind How, const ir::Node *Use);

  // Losses.cpp

  /// The id that the next resource gets.
  [[nodiscard]] unsigned nextId() const { return All.size(); }
  /// Reports the resources from `FirstId` on of which no handle is left but
  /// `Kept`.
  void findLosses(unsigned FirstId, Mishap::Kind How, const ir::Node *At,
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
  Resource &make(mpi::HandleKind Kind, const Call *Made);
  void name(Resource &Of, const Argument &Holder, std::int64_t Index,
            Interval Range);
  void update(const Resource &Of, Status Now);
  void applyToLibrary(const Call &Made);
  void commit(const Call &Made);
  void release(const Call &Made);
  void storeNull(const Call &Made, const Argument &Holder, std::int64_t Index);

  // Requests.cpp
  void begin(const Call &Made, Resource &Request);
  void startRequests(const Call &Made);
  void complete(const Call &Made);
  void completeAll(const Call &Made, const Argument &Given);
  void completeAny(const Call &Made, const Argument &Given);
  void test(const Call &Made, const Argument &Given);
  void markReady(const Call &Made);
  void forgetAmongOthers();
  [[nodiscard]] std::vector<Operand> requestsOf(const Call &Made) const;

  // Epochs.cpp
  void synchronize(const Call &Made);
  void transfer(const Call &Made);
  void settle(const Resource &Window, const Integer *Target);

  // Loans.cpp
  void lend(const Call &Made, Resource &Borrower);
  void lendArrays(const Call &Made, Resource &Borrower);
  /// For memory that a handle holds, or the process, until a call takes it
  /// back.
  void deposit(const Call &Made, Stage Is);
  void takeBack(const Call &Made);
  void touchBytes(const Value &At, const Integer &Bytes, Mishap::Kind How,
                  const ir::Node &Use);
  void touchList(const ir::Node &Site, llvm::ArrayRef<Value> Given);
  void intrude(const Object &Target, Mishap::Kind How, const ir::Node *Use,
               llvm::function_ref<bool(const Loan &)> Hits);

  // Losses.cpp
  [[nodiscard]] bool isOutstanding(const Resource &Of) const;
  [[nodiscard]] bool isHeld(const Resource &Of) const;
  [[nodiscard]] bool mayBeLeftByError(const Resource &Of) const;
  void noteOverwriting(const Call &Made, const Resource &Old);
  void findOutliving(const Call &Finalize);
  bool report(Mishap::Kind How, const Resource &Of, const ir::Node *At,
              const Loan *Lent = nullptr);

  Memory &Heap;
  const Survey &Unit;
  const Plan &Planned;
  const Path &Here;
  Observer &Watcher;
  std::deque<Resource> All;
  llvm::DenseMap<const Symbol *, Resource *> ByName;
  llvm::DenseMap<const Object *, llvm::SmallVector<const Resource *, 2>>
      Borrowers;
  /// Some path has completed or freed a request, or has said that none does.
  bool HandledRequests = false;
};

} // namespace mpitidy::engine

#endif
