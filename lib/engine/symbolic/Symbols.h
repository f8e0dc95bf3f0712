// Makes symbols, and gives equal computations the same symbol.

#ifndef MPITIDY_LIB_ENGINE_SYMBOLIC_SYMBOLS_H
#define MPITIDY_LIB_ENGINE_SYMBOLIC_SYMBOLS_H

#include "lib/engine/symbolic/Gate.h"
#include "lib/engine/symbolic/Integer.h"
#include "lib/engine/symbolic/Provenance.h"
#include "lib/ir/Node.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace mpitidy::engine {

/// The values that a scalar of this type can have, where that is worth knowing.
Interval rangeOf(const ir::Type &Ty);

/// The ranks of a world share one instance, so that a symbol means the same at
/// each.
class Symbols {
public:
  /// The version of the program's arguments, which every rank gets alike.
  static constexpr unsigned ArgumentsVersion = 2;
  /// The newest version. Unknown bytes carry a version, and equal versions hold
  /// equal bytes.
  unsigned LastVersion = ArgumentsVersion;
  /// Null unless the run is traced.
  Provenance *Origins = nullptr;

  /// A version for bytes that have just become unknown.
  unsigned newVersion() {
    ++LastVersion;
    if (Origins)
      Origins->record(LastVersion, Origins->Current);
    return LastVersion;
  }
  Symbol &create(Interval Range = {});
  Integer fresh(Interval Range = {}) { return Integer(create(Range)); }
  /// A gate with a new selector, and nothing else.
  Gate &createGate();
  const Symbol &createChoice(Choice Between, Interval Range);

  /// An unknown function of two integers; equal tags name the same function.
  Integer function(std::uint64_t Tag, const Integer &Left, const Integer &Right,
                   Interval Range = {}, bool IsInput = false);
  /// C's arithmetic on integers that cannot overflow. Never lost.
  Integer apply(ir::Operator Op, const Integer &Left, const Integer &Right);
  Integer isZero(const Integer &Value);

private:
  struct Key {
    Symbol::Rule By;
    std::uint64_t Tag;
    const Integer &Left;
    const Integer &Right;
  };
  /// The numbers of a key are those of its symbol.
  struct Entry {
    std::uint64_t Tag = 0;
    const Symbol *Made = nullptr;
  };

  Integer intern(const Key &Wanted, Interval Range, bool IsInput);
  Integer derive(Symbol::Rule By, const Integer &Left, const Integer &Right);
  Integer isNatural(const Integer &Value);
  Integer divide(bool Remainder, const Integer &Left, const Integer &Right);
  Integer combineBits(ir::Operator Op, const Integer &Left,
                      const Integer &Right);
  Integer compute(ir::Operator Op, const Integer &Left, const Integer &Right);

  std::deque<Symbol> All;
  std::deque<Gate> Gates;
  std::deque<Choice> Choices;
  /// By the hash of a key, or by the next free number after it.
  llvm::DenseMap<std::uint64_t, Entry> Interned;
};

} // namespace mpitidy::engine

#endif
