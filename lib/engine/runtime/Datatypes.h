// Builds datatypes: with a true type map where the arguments are numbers, and
// with symbolic bounds where they are not.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_DATATYPES_H
#define MPITIDY_LIB_ENGINE_RUNTIME_DATATYPES_H

#include "lib/engine/events/MpiCall.h"

#include <deque>

namespace mpitidy::engine {

/// Owns the datatypes of one rank.
class Datatypes {
public:
  explicit Datatypes(const Memory &Heap) : Heap(Heap) {}

  /// Null if the constant is not a datatype, or is the null one.
  const Datatype *predefined(const mpi::Constant *Named);
  /// The datatype that the call makes; null if it is not a known constructor.
  const Datatype *construct(const MpiCall &Made);

private:
  const Memory &Heap;
  std::deque<Datatype> All;
  llvm::DenseMap<const mpi::Constant *, const Datatype *> Predefined;
};

} // namespace mpitidy::engine

#endif
