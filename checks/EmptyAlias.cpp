// optin-mpi-empty-alias: equal buffers with nothing in them, which is legal but
// which old libraries reject.

#include "checks/support/api/Check.h"

namespace mpitidy::checks {

using namespace engine;

void checkEmptyAlias(const MpiCall &Call, Reporter &Report) {
  llvm::ArrayRef<Footprint> Both = Call.footprints();
  if (Call.Called.Kind != mpi::Family::Collective || Both.size() != 2)
    return;
  const Argument &Sent = *Both[0].Buffer;
  const Argument &Received = *Both[1].Buffer;
  bool IsEmpty = llvm::all_of(Both, [](const Footprint &Each) {
    return Each.Count && Each.Count->Holds.constant() == 0;
  });
  if (IsEmpty && Sent.matters() && Received.matters() && !Sent.Holds.Named &&
      Sent.Holds.is(Value::Kind::Pointer) && Sent.Holds.sameAs(Received.Holds))
    Report.warn(
        Call, *Both[1].Count,
        "the send and receive buffers are equal; with a count of 0 that "
        "is legal, but old libraries reject it");
}

} // namespace mpitidy::checks
