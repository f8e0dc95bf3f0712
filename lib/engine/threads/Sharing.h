// Tells which objects threads share, and which values are the same in all.

#ifndef MPITIDY_LIB_ENGINE_THREADS_SHARING_H
#define MPITIDY_LIB_ENGINE_THREADS_SHARING_H

#include "lib/engine/threads/Strands.h"

namespace mpitidy::engine {

/// What a value may differ by. Each includes those before it.
enum class Spread : std::uint8_t { Same, ByIteration, ByThread };

class Sharing {
public:
  /// One life of an object that began while there were threads.
  struct Birth {
    /// Null for an object that is older.
    const Strand *Maker = nullptr;
    unsigned Serial = 0;
  };

  explicit Sharing(Memory &Heap) : Heap(Heap) {}

  /// Threads begin to exist. The objects so far are shared.
  void begin();
  /// The symbols so far are the same in all the threads of a new team.
  void beginTeam() { FirstSymbol = Heap.Algebra.create().Id; }
  void endTeam() { FirstSymbol = 0; }

  /// Gives the object a new life, and returns the one that it had.
  Birth claim(const Object &Made, const Strand &Maker);
  /// Claims the objects that have been made since the last call.
  void claimNew(const Strand &Maker);
  void restore(const Object &Of, Birth Was) { Births[&Of] = Was; }
  [[nodiscard]] Birth birthOf(const Object &Of) const {
    return Births.lookup(&Of);
  }
  /// Whether each thread of the team has one of its own.
  [[nodiscard]] bool isPrivate(const Object &Of) const {
    const Strand *Maker = birthOf(Of).Maker;
    return Maker && Maker->isReplicated();
  }

  /// Says what the symbols of the number differ by.
  void mark(const Integer &Number, Spread By);
  void noteLoad(const Value &From, const ir::Type &Ty);
  void noteStore(const Value &To);

  /// A later store may raise these.
  [[nodiscard]] Spread spreadOf(const Integer &Number) const {
    return spreadOf(Number, 0);
  }
  [[nodiscard]] Spread spreadOf(const Object &Of) const {
    return Of.is(Object::Kind::Foreign) && Of.Address ? spreadOf(*Of.Address, 0)
                                                      : Spread::Same;
  }

private:
  [[nodiscard]] Spread spreadOf(const Integer &Number, unsigned Depth) const;
  [[nodiscard]] Spread spreadOf(const Symbol &Of, unsigned Depth) const;

  Memory &Heap;
  unsigned FirstSymbol = 0;
  std::size_t ObjectsSeen = 0;
  unsigned Lives = 0;
  llvm::DenseMap<const Object *, Birth> Births;
  llvm::DenseMap<const Symbol *, Spread> Marked;
  /// The unknown contents of shared memory, and where each was read.
  llvm::DenseMap<const Symbol *, Value> Loaded;
  /// By offset, or -1 where that is not a number.
  llvm::DenseSet<std::pair<const Object *, std::int64_t>> Stored;
};

} // namespace mpitidy::engine

#endif
