// Widens the values that differ where paths meet.
//
// A phi is a value that is general enough to stand for that of each path. Its
// parts that differ are new temporaries, which each path assigns at its end.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_VALUES_PHIS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_VALUES_PHIS_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

/// Each pair is a read of a phi's temporary, and the code that a path assigns
/// to it.
using Copies = std::vector<std::pair<Code, Code>>;

/// Makes the phis of one join, or of the head of one loop.
class PhiBuilder {
public:
  PhiBuilder(Environment &Env, bool IsLoop)
      : Env(Env), Emit(Env.Emit), IsLoop(IsLoop) {}

  /// A phi for two values of a slot. In a loop, `A` is the earlier one.
  Value widenSlot(Slot Changed, const Value &A, const Value &B);
  /// A phi of the same kind, with a temporary for each part that may change.
  Value generalize(const Value &Old);
  /// Returns whether the phi can stand for `Source`, and adds the copies that
  /// assign it. Without `Into`, it only escapes what the phi loses track of.
  /// That must be done first, because an escape can change other slots.
  bool assign(const Value &Phi, const Value &Source, Copies *Into);

private:
  Code merge(Code A, Code B);
  Value widen(const Value &A, const Value &B);
  Value widenArrays(const View &A, const View &B);

  Environment &Env;
  Emitter &Emit;
  const bool IsLoop;
  /// The reads of the temporaries that it has made.
  llvm::DenseSet<Code> Temporaries;
  std::map<std::pair<Code, Code>, Code> ByPair;
};

/// Adds the assignments. With `MayOverlap`, one may read what another writes.
void emitCopies(Emitter &Emit, const Copies &All, bool MayOverlap);

} // namespace mpitidy::frontend::python

#endif
