// mpi-buffer-size: a one-sided call reaches beyond its target's window.

#include "checks/support/api/Check.h"
#include "checks/support/messages/Wording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;

void checkTargetRoom(const MpiCall &Call, Reporter &Report) {
  std::optional<Block> Target = Call.targetBlock();
  if (!Target)
    return;
  if (!Call.targetRoom().isLost() &&
      Call.exceeds(0, Target->begin(), Target->bytes())) {
    Report.warn(Call, *Call.footprints().back().Buffer,
                formatv("the access begins before the window of rank {0}",
                        Call.number(mpi::Role::Destination).str()));
    return;
  }
  if (!Call.exceeds(Target->end(), Call.targetRoom(), Target->bytes()))
    return;
  std::string End = Target->end().str();
  std::string Room = quantity(Call.targetRoom(), "byte");
  std::string Rank = Call.number(mpi::Role::Destination).str();
  Report
      .warn(Call, *Call.footprints().back().Buffer,
            End.empty() || Room.empty()
                ? formatv("the access ends beyond the window of rank {0}", Rank)
                      .str()
                : formatv("the access ends at byte {0} but the window of rank "
                          "{1} has {2}",
                          End, Rank, Room)
                      .str())
      .figures(Target->end(), Call.targetRoom())
      .note(
          Call.resource(Call.argument(mpi::Role::Window)->Holds)->site().Where,
          "the window is made here");
}

} // namespace mpitidy::checks
