// Remembers where and why each unknown value of a run arose, for `--trace`.

#ifndef MPITIDY_LIB_ENGINE_SYMBOLIC_PROVENANCE_H
#define MPITIDY_LIB_ENGINE_SYMBOLIC_PROVENANCE_H

#include "lib/engine/symbolic/Integer.h"

#include "llvm/ADT/DenseMap.h"

namespace mpitidy::engine {

/// The reason why a value is unknown, or why a handle has escaped.
struct Cause {
  enum class Kind : std::uint8_t {
    /// The run has kept no cause.
    Unrecorded,
    /// The value is a parameter of the root function, or was in memory before
    /// the run.
    Outside,
    /// The node itself loses the value: an `If` joins, a `Loop` widens.
    Node,
    /// The value is the rank or the size of a communicator.
    Communicator,
    /// A store through an unknown pointer may have hit it.
    Alias,
    /// A loop that computes only reals was stepped over.
    SkippedLoop,
    /// A callee may have written it through its variable arguments.
    VariableArguments,

    // The reasons for which a call is not followed.
    NoBody,
    OpaqueBody,
    Recursion,
    Depth,
    Cost,
    Budget,
  };

  Kind Is = Kind::Unrecorded;
  const ir::Node *At = nullptr;
};

class Provenance {
public:
  /// The cause of the unknown values that are made next.
  Cause Current;

  void record(const Symbol &Made, Cause Why) { Symbols[&Made] = Why; }
  void record(unsigned Version, Cause Why) { Versions[Version] = Why; }
  /// The symbol or the version holds what the version `From` held.
  void inherit(const Symbol &Read, unsigned From) {
    if (Versions.contains(From))
      record(Read, causeOf(From));
  }
  void inherit(unsigned Version, unsigned From) {
    record(Version, causeOf(From));
  }
  /// Keeps the cause of the handle's first escape.
  void recordEscape(const Symbol &Handle) {
    Escapes.try_emplace(&Handle, Current);
  }

  [[nodiscard]] Cause causeOfEscape(const Symbol &Handle) const {
    return Escapes.lookup(&Handle);
  }
  [[nodiscard]] Cause causeOf(const Symbol &Unknown) const {
    return Symbols.lookup(&Unknown);
  }
  [[nodiscard]] Cause causeOf(unsigned Version) const {
    return Versions.lookup(Version);
  }

private:
  llvm::DenseMap<const Symbol *, Cause> Symbols;
  llvm::DenseMap<unsigned, Cause> Versions;
  llvm::DenseMap<const Symbol *, Cause> Escapes;
};

/// Sets the current cause until the end of a scope. Does nothing if `Origins`
/// is null.
class CauseScope {
public:
  CauseScope(Provenance *Origins, Cause Why) : Origins(Origins) {
    if (Origins)
      Outer = std::exchange(Origins->Current, Why);
  }
  /// Keeps the current node, and changes only the kind.
  CauseScope(Provenance *Origins, Cause::Kind Is)
      : CauseScope(Origins, {Is, Origins ? Origins->Current.At : nullptr}) {}
  CauseScope(const CauseScope &) = delete;
  ~CauseScope() {
    if (Origins)
      Origins->Current = Outer;
  }

private:
  Provenance *Origins;
  Cause Outer;
};

} // namespace mpitidy::engine

#endif
