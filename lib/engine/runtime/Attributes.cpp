#include "lib/engine/runtime/Attributes.h"

#include "lib/engine/runtime/Runtime.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Role;

void Attributes::createKeyval(const MpiCall &Made) {
  if (llvm::any_of(Made.arguments(), [](const Argument &Each) {
        return Each.Formal->Is == Role::AttributeCallback &&
               !Each.Holds.Named && !Each.Holds.isNull();
      }))
    return;
  Integer Key = Mpi.Heap.Algebra.fresh();
  PlainKeyvals.insert(Key.symbol());
  Mpi.answer(Made, Role::Keyval, Key);
}

void Attributes::set(const MpiCall &Made) {
  HasCallbacks |= !PlainKeyvals.contains(Made.number(Role::Keyval).symbol());
}

/// The callbacks are not followed, so they count as a call out of view.
void Attributes::runCallbacks(const MpiCall &Made) {
  if (!HasCallbacks || !Made.Called.RunsAttributeCallbacks)
    return;
  Mpi.Heap.forgetEscaped();
  Mpi.Lives.passUnseen(/*MayStartOrEnd=*/false, /*MayNotReturn=*/false);
  if (Mpi.Link)
    Mpi.Link->Net.passUnseen(Mpi.Plan.Rank, Made.Site, /*MaySend=*/true);
}

} // namespace mpitidy::engine
