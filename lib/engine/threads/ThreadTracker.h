// Follows the threads of one rank, and records what each of them does.
//
// It sleeps until a team that calls MPI or a thread begins, and reports when
// the last of them has ended.

#ifndef MPITIDY_LIB_ENGINE_THREADS_THREADTRACKER_H
#define MPITIDY_LIB_ENGINE_THREADS_THREADTRACKER_H

#include "lib/engine/threads/Conflicts.h"
#include "lib/engine/threads/Exchanges.h"
#include "lib/engine/threads/Levels.h"
#include "lib/engine/threads/Schedule.h"

namespace mpitidy::engine {

class ThreadTracker final : public RaceTracker {
public:
  ThreadTracker(Concurrency &Run, analysis::ModuleIndex &Unit)
      : Run(Run), Heap(Run.Heap), Unit(Unit) {}

  void enter(const MpiCall &Made, CallValidity Judged) override;
  void leave(const MpiCall &Made, CallValidity Judged) override;
  void access(const MemoryAccess &Made, const ir::Node &By) override;
  std::optional<Value> perform(const ir::Node &Site,
                               llvm::ArrayRef<Value> Given) override;
  void passCall(const ir::Node &Site, const link::Effects &Does,
                llvm::ArrayRef<Value> Given) override;
  [[nodiscard]] bool watchesMemory() const override {
    return IsAwake && (Threads.team() || HasMpiThreads);
  }
  [[nodiscard]] bool isPrivate(const Object &Of) const override {
    return IsAwake && Shared.isPrivate(Of);
  }
  void finish() override { settle(); }

  // The interpreter tells it the rest.

  [[nodiscard]] bool isAwake() const { return IsAwake; }
  /// `Given` has the operands of the region's opening.
  /// `Around` has the undecided branches that enclose it.
  void open(const ir::Node &Region, llvm::ArrayRef<Value> Given,
            const OpenBranches &Around);
  void close();
  /// Until the region ends, the object is a copy that belongs to it.
  void privatize(const Object &Copy);
  /// The copy that `Clause` makes lacks the value of its original, at least
  /// until `FirstUse`.
  void noteUnset(const Object &Copy, const ir::Node &Clause,
                 const ir::Node &FirstUse) {
    Unset[&Copy] = {&Clause, &FirstUse};
  }
  /// These are only for a tracker that is awake.
  /// `LoopEnteredAt` is the moment at which the innermost loop began, or 0.
  void reach(const OpenBranches &Branches, unsigned LoopEnteredAt);
  void noteValue(const Value &Computed) { Conditions.noteValue(Computed); }
  void noteBirth(const Object &Made) { Shared.claim(Made, strand()); }
  /// Code that is not run may order the threads in any way.
  void passUnknownOrder();
  /// The thread may have waited for another in a way that is not known.
  void passWait() { passOpaque(/*IsWait=*/true); }
  /// The team begins to share the loop. `Gap` is the distance from its counter
  /// to its bound.
  void beginSharedLoop(const ir::Node &Loop, const Integer &Gap) {
    Regions.back().Deals.begin(Loop, Gap);
  }
  /// The interpreter comes to a node, or has finished a loop.
  void countRound(const ir::Node &Next);
  void endRounds(const ir::Node &Loop);
  /// The path that began at the moment aborts, so its actions do not count.
  void abandonSince(unsigned Moment);
  /// The scope may have ended of an object that joins a thread.
  void endScope();

  /// Whether the process makes its exchanges in the order of the run, and each
  /// once.
  [[nodiscard]] bool areExchangesInOrder() const;
  /// Whether several threads may run the code that the run goes through once.
  [[nodiscard]] bool isRepeatedByTeam() const;
  /// Whether the code runs in a thread that the program has started.
  [[nodiscard]] bool isInThread() const {
    return IsAwake && strand().IsSpawned;
  }
  [[nodiscard]] bool hasThreads() const { return !Spawned.empty(); }

private:
  /// A region that the interpreter is in.
  struct Open {
    const ir::Node *Site = nullptr;
    /// Null if the tracker was asleep.
    Strand *In = nullptr;
    /// Whether the constructs in it divide work among the team's threads.
    bool IsOfTeam = false;
    bool IsInOrder = true;
    bool IsAtomic = false;
    /// The moment at which its team or its thread began.
    unsigned Since = 0;
    /// These three are those of the innermost worksharing construct.
    Workshare Within;
    Schedule Deals;
    std::optional<std::int64_t> Owner;
    /// The first operand of its opening.
    Value Given;
    std::size_t FirstStrand = 0;
    /// If another thread runs it: the locks of the one that has opened it.
    std::optional<llvm::IntrusiveRefCntPtr<Contents>> OuterLocks;
    llvm::SmallVector<std::pair<const Object *, Sharing::Birth>, 0> Copies;
    /// For an iteration or a section: the private handles that it has set.
    llvm::SmallVector<std::pair<Value, const ir::Type *>, 0> OwnHandles;
  };
  /// A thread that has not been joined.
  struct Thread {
    const Strand *Runs = nullptr;
    /// The undecided arm that has started it.
    Arm Under;
    bool IsScoped = false;
  };

  void wake();
  void settle();
  void openTeam(const ir::Node &Region, llvm::ArrayRef<Value> Given, Open &New);
  void openThread(const OpenBranches &Around, Open &New);
  void openShare(llvm::ArrayRef<Value> Given, Open &New);
  void copyThreadLocal(Object &Global, Open &Region);
  void barrier();
  void join(llvm::function_ref<bool(const Thread &)> IsJoined);
  Value threadNumber();
  void noteHandleStore(const Value &At, const ir::Type &Ty);
  void passMpiCall(const ir::Node &Site);

  /// These also hold for the thread's parts of the team's work.
  void signal(const Value &Flag);
  void await(const Value &Flag);
  void passOpaque(bool IsWait = false);
  void recordAccess(const MemoryAccess &Made, const ir::Node &By);

  /// The strand of the innermost region.
  [[nodiscard]] Strand &strand() const;
  /// Like `strand`, but that of one thread where the path has tested for it.
  Strand &running();
  [[nodiscard]] std::optional<std::int64_t> knownThread() const;
  /// Null if the action is not worth recording.
  Action *record(const ir::Node &Site, const CallContext &Context);

  Concurrency &Run;
  Memory &Heap;
  analysis::ModuleIndex &Unit;
  mutable Strands Threads{Run.Order, Run.Running};
  Sharing Shared{Heap};
  Guards Conditions{Heap, Shared};
  Locks Exclusion{Heap, Threads, Run.Order};
  Levels Support{Heap, Unit, *Run.Plan.Root};
  Conflicts Faults{Run, Shared};
  std::map<const ir::Node *, Exchanges> Texts;

  bool IsAwake = false;
  /// MPI has been initialized by another thread than the root function's.
  bool MainIsElsewhere = false;
  /// Teams have one thread unless they say otherwise.
  bool TeamsAreSerial = false;
  /// A thread that is running may call MPI.
  bool HasMpiThreads = false;
  std::vector<Open> Regions;
  std::vector<Thread> Spawned;
  llvm::SmallSetVector<Object *, 2> ThreadLocals;
  /// The number of the thread in the current team, or null.
  const Symbol *Number = nullptr;
  /// The size of the current team; 0 if that is not known.
  std::int64_t TeamSize = 0;
  /// The loops that have begun while there were threads, outermost first.
  llvm::SmallVector<Round, 2> Rounds;
  /// The worksharing construct that has begun last.
  Workshare LastShare;
  /// Counts the loops and the worksharing constructs that have begun.
  unsigned Entries = 0;
  /// Whether the current node is in a loop of its team or its thread.
  bool IsInLoop = false;
  /// See `noteUnset`.
  llvm::DenseMap<const Object *, std::pair<const ir::Node *, const ir::Node *>>
      Unset;
  /// Private memory that only some threads have written.
  std::vector<std::pair<Value, Integer>> Diverged;
  Episode Current;
};

} // namespace mpitidy::engine

#endif
