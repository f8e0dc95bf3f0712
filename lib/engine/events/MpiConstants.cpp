#include "lib/engine/events/MpiConstants.h"

namespace mpitidy::engine {

using mpi::HandleKind;

Value constantMeaning(Memory &Heap, const analysis::ModuleIndex &Unit,
                      mpi::Meaning Means, HandleKind Kind) {
  // Where the unit never names it, no other number may be mistaken for it.
  std::optional<std::int64_t> Number = Unit.valueOf(Means, Kind);
  Value Made =
      Value::integer(Number ? *Number
                            : Heap.Algebra.fresh(Kind == HandleKind::None
                                                     ? Interval::atMost(-1)
                                                     : Interval()));
  Made.Named = llvm::find_if(mpi::constants(), [&](const mpi::Constant &Each) {
    return Each.Means == Means && Each.Handle == Kind;
  });
  return Made;
}

} // namespace mpitidy::engine
