// mpi-buffer-in-flight: the program uses memory, or gives it up, while MPI
// still uses it.

#include "checks/Check.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Act = Mishap::Kind;

static llvm::StringRef describeAct(const Mishap &Met) {
  bool IsByMpi = Met.At && Met.At->is(ir::NodeKind::MpiCall);
  switch (Met.Is) {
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

static std::string describeUse(const Mishap &Met) {
  const Resource &User = Met.Of;
  if (User.MadeBy->Does == mpi::Effect::BufferAttach)
    return "it is attached for buffered sends";
  if (Met.Was.is(Stage::Usable))
    return "a window still exposes it";
  return formatv("{0} may still {1} it", User.MadeBy->Name,
                 Met.Lent->IsWritten ? "write to" : "read");
}

void checkBufferInFlight(const Mishap &Met, Reporter &Report) {
  if (!Met.Lent)
    return;
  std::string Name =
      Met.Lent->Name.empty() ? "the buffer" : "'" + Met.Lent->Name + "'";
  // The end of a scope is no place that a reader would look at.
  bool IsAtUse = Met.Is != Act::Expired && Met.At->Where;
  const ir::Node &Start =
      Met.Was.is(Stage::Active) ? *Met.Was.By : Met.Of.site();
  Fault &Found = Report.warn(
      IsAtUse ? Met.At->Where : Start.Where,
      formatv("{0} {1} while {2}", Name, describeAct(Met), describeUse(Met)));
  if (IsAtUse)
    Found.note(Start.Where, Met.At == &Start
                                ? "an earlier pass hands it to MPI here"
                                : "it is handed to MPI here");
  else if (const ir::Variable *Var = Met.Lent->Target->Var;
           Var && !Var->Name.empty())
    Found.note(Var->Where, formatv("'{0}' is declared here", Var->Name));
  if (Met.Was.Flag)
    Found.note(Start.Where, "a test completes it only if it sets its flag");
}

} // namespace mpitidy::checks
