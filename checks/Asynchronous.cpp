// mpi-asynchronous: the compiler cannot know that a wait changes the receive
// buffer, and may go on using what it has in registers.

#include "checks/support/api/Check.h"
#include "lib/analysis/LateReads.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace mpitidy::checks {

using analysis::LateRead;
using llvm::formatv;

void checkAsynchronous(const ir::Module &Unit, Reporter &Report) {
  for (const ir::Function &Each : Unit.Functions) {
    if (!Each.Body || !Each.ReachesMpi || Each.IsImported)
      continue;
    std::vector<analysis::LateRead> Reads = analysis::findLateReads(Each);
    auto Buffers =
        llvm::map_to_vector(Reads, std::mem_fn(&analysis::LateRead::Buffer));
    for (const analysis::LateRead &Read : Reads)
      Report
          .warn(Read.Receive->Where,
                formatv("'{0}' is not ASYNCHRONOUS, so the compiler may use an "
                        "old value of it after {1} has completed",
                        Read.Buffer->Name, Read.Receive->Name))
          .note(Read.Completion->Where, "this changes it unseen")
          .note(Read.Use->Where, "it is read here")
          .fix("add the attribute",
               Report.Syntax.markAsynchronous(*Read.Buffer, Buffers),
               FixEffect::OnlyAdds);
  }
}

} // namespace mpitidy::checks
