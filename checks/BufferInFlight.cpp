// mpi-buffer-in-flight: the program uses memory, or gives it up, while MPI
// still uses it.

#include "checks/support/api/Check.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Act = ResourceFault::Kind;

static llvm::StringRef describeAct(const ResourceFault &Misuse) {
  bool IsByMpi = Misuse.At && Misuse.At->is(ir::NodeKind::MpiCall);
  switch (Misuse.Is) {
  case Act::Read:
    return IsByMpi ? "is sent" : "is read";
  case Act::Written:
    return IsByMpi ? "is received into" : "is written";
  case Act::Released:
    return "is freed";
  case Act::Moved:
    return "may be reallocated";
  default:
    return "goes out of scope";
  }
}

static std::string describeUse(const ResourceFault &Misuse) {
  const Resource &User = Misuse.Of;
  if (User.MadeBy->Does == mpi::Effect::BufferAttach)
    return "it is attached for buffered sends";
  if (Misuse.Was.is(Stage::Usable))
    return "a window still exposes it";
  return formatv("{0} may still {1} it", User.MadeBy->Name,
                 Misuse.InFlight->IsWritten ? "write to" : "read");
}

void checkBufferInFlight(const ResourceFault &Misuse, Reporter &Report) {
  if (!Misuse.InFlight)
    return;
  std::string Name = Misuse.InFlight->Name.empty()
                         ? "the buffer"
                         : "'" + Misuse.InFlight->Name + "'";
  // A warning at the end of a scope would be hard to connect with its cause.
  bool IsAtUse = Misuse.Is != Act::Expired && Misuse.At->Where;
  const ir::Node &Start =
      Misuse.Was.is(Stage::Active) ? *Misuse.Was.By : Misuse.Of.site();
  Fault &Found = Report.warn(IsAtUse ? Misuse.At->Where : Start.Where,
                             formatv("{0} {1} while {2}", Name,
                                     describeAct(Misuse), describeUse(Misuse)));
  if (IsAtUse)
    Found.note(Start.Where, Misuse.At == &Start
                                ? "an earlier pass hands it to MPI here"
                                : "it is handed to MPI here");
  else if (const ir::Variable *Var = Misuse.InFlight->Target->Var;
           Var && !Var->Name.empty())
    Found.note(Var->Where, formatv("'{0}' is declared here", Var->Name));
  if (Misuse.Was.Flag)
    Found.note(Start.Where, "a test completes it only if it sets its flag");
}

} // namespace mpitidy::checks
