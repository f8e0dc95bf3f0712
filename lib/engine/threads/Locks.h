// Follows the locks that a thread holds, and what threads tell each other.

#ifndef MPITIDY_LIB_ENGINE_THREADS_LOCKS_H
#define MPITIDY_LIB_ENGINE_THREADS_LOCKS_H

#include "lib/engine/threads/Strands.h"

namespace mpitidy::engine {

/// A lock that may be held.
struct Holding {
  Value Lock;
  /// Tells the times apart that it was taken; 0 if that is not known.
  std::int64_t Turn = 0;
};
using Holdings = llvm::SmallVector<Holding, 1>;

/// Whether the two may have a lock in common.
bool mayExclude(const Holdings &One, const Holdings &Other);

class Locks {
public:
  Locks(Memory &Heap, Strands &Threads, HappensBefore &Order)
      : Heap(Heap), Threads(Threads), Order(Order) {}

  /// Threads begin to exist.
  void begin();
  /// Another thread runs, which holds no lock. Returns what `resume` needs.
  llvm::IntrusiveRefCntPtr<Contents> suspend();
  void resume(llvm::IntrusiveRefCntPtr<Contents> Held);

  void acquire(const Value &Lock, const Strand &By);
  void release(const Value &Lock, const Strand &By);
  [[nodiscard]] Holdings held() const;

  /// The strand writes or reads a flag under a lock or atomically. A flag that
  /// is no pointer stands for MPI's messages.
  void signal(const Value &Flag, const Strand &By);
  void await(const Value &Flag, const Strand &By);

  /// Orders each wait after the signals that it may be for. Returns false if
  /// there are too many.
  bool orderSignals();
  /// Orders the turns at each lock as the run took them, for the trackers that
  /// know nothing of locks.
  void orderTurns();

private:
  struct Touch {
    Value At;
    Events When;
  };

  static bool mayBeFor(const Touch &Wait, const Touch &Signal);
  void set(std::size_t Index, std::int64_t Turn);

  Memory &Heap;
  Strands &Threads;
  HappensBefore &Order;
  /// It has the turn for each of `Known`, or 0. As an object of the path, it is
  /// joined where paths meet.
  Object *Table = nullptr;
  std::vector<Value> Known;
  std::vector<std::optional<Event>> Released;
  std::vector<std::pair<Event, Event>> Handovers;
  std::int64_t Turns = 0;
  std::vector<Touch> Signals;
  std::vector<Touch> Waits;
};

} // namespace mpitidy::engine

#endif
