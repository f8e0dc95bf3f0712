// mpi-init-finalize: MPI is used before it begins or after it ends, or it never
// ends.

#include "checks/support/api/Check.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using mpi::Effect;

void checkInitFinalize(const MpiCall &Call, Reporter &Report) {
  const mpi::Procedure &Called = Call.Called;
  // A session needs neither call, and an abort ends the program either way.
  if (Called.WorksAnytime || Called.Does == Effect::Abort ||
      (Call.usesSessions() && Called.Does != Effect::Init &&
       Called.Does != Effect::Finalize))
    return;
  Status Library = Call.libraryStatus();
  auto Warn = [&](llvm::StringRef When, llvm::StringRef Note) {
    Fault &Found = Report.warn(Call.Site.Where,
                               formatv("{0} is called {1}", Called.Name, When));
    if (Call.followsFrom(Library))
      Found.RestsOn = Basis::EarlierCall;
    if (Library.By)
      Found.note(Library.By->Where, Note.str());
  };
  if (Library.is(Stage::Freed))
    Warn(Called.Does == Effect::Finalize ? "a second time"
                                         : "after MPI_Finalize",
         "MPI is finalized here");
  else if (Library.is(Stage::Usable) && Called.Does == Effect::Init)
    Warn("when MPI is already initialized", "MPI is initialized here");
  else if (Library.is(Stage::Inactive) && Called.Does != Effect::Init)
    Warn("before MPI_Init", "");
}

void checkMissingFinalize(const ResourceFault &Misuse, Reporter &Report) {
  if (Misuse.Is != ResourceFault::Kind::Outlived ||
      Misuse.Of.MadeBy->Does != Effect::Init)
    return;
  Report.warn(Misuse.At->Where, "the program ends here without MPI_Finalize")
      .note(Misuse.Of.site().Where, "MPI is initialized here");
}

} // namespace mpitidy::checks
