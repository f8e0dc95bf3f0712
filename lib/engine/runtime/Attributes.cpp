// Attributes, whose callbacks run the program's code inside MPI's calls.

#include "lib/engine/runtime/Runtime.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Role;

void Runtime::createKeyval(const MpiCall &Made) {
  if (llvm::any_of(Made.arguments(), [](const Argument &Each) {
        return Each.Formal->Is == Role::AttributeCallback &&
               !Each.Holds.Named && !Each.Holds.isNull();
      }))
    return;
  Integer Key = Heap.Algebra.fresh();
  PlainKeyvals.insert(Key.symbol());
  answer(Made, Role::Keyval, Key);
}

void Runtime::setAttribute(const MpiCall &Made) {
  HasAttributeCallbacks |=
      !PlainKeyvals.contains(Made.number(Role::Keyval).symbol());
}

/// They are not followed, so they count as a call out of view.
void Runtime::runAttributeCallbacks(const MpiCall &Made) {
  if (!HasAttributeCallbacks || !Made.Called.RunsAttributeCallbacks)
    return;
  Heap.forgetEscaped();
  Lives.passUnseen(/*MayNotReturn=*/false);
  if (Link)
    Link->Net.passUnseen(Plan.Rank, Made.Site, /*MaySend=*/true);
}

} // namespace mpitidy::engine
