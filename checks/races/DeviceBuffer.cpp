// mpi-device-buffer: MPI is given memory that a kernel, a copy or a fill on a
// GPU may still be using.

#include "checks/support/api/Check.h"
#include "lib/engine/events/races/DeviceRace.h"
#include "lib/ir/Device.h"

namespace mpitidy::checks {

using engine::DeviceRace;
using ir::DeviceOperation;
using llvm::formatv;

static std::string describeWork(const DeviceRace &Race) {
  const ir::Node &Site = Race.First.site();
  if (ir::deviceOperationOf(Site) != DeviceOperation::Launch)
    return Site.Name;
  return Race.Kernel ? "the kernel '" + Race.Kernel->Name + "'" : "a kernel";
}

static llvm::StringRef whyHostGoesOn(const ir::Node &Site) {
  switch (ir::deviceOperationOf(Site)) {
  case DeviceOperation::Launch:
    return "this launch returns before the kernel has run";
  case DeviceOperation::Copy:
    return "this call does not wait for a copy within device memory";
  case DeviceOperation::Set:
    return "this call does not wait for device memory to be set";
  default:
    return "this call only queues the work";
  }
}

static std::string describeWait(const DeviceRace &Race) {
  const ir::Node &Site = Race.First.site();
  const llvm::StringRef Runtime =
      llvm::StringRef(Site.Name).starts_with("hip") ? "hip" : "cuda";
  if (Race.IsOnDefaultStream)
    return formatv("{0}DeviceSynchronize", Runtime);
  return formatv("{0}StreamSynchronize on its stream", Runtime);
}

void checkDeviceBuffer(const DeviceRace &Race, Reporter &Report) {
  const engine::Race::Side &Gpu = Race.First;
  const engine::Race::Side &Mpi = Race.Second;
  Fault &Found = Report.warn(
      Mpi.site().Where,
      formatv("{0} is {1} while {2} may still {3} it",
              Mpi.Name.empty() ? "the buffer" : "'" + Mpi.Name + "'",
              Mpi.Writes ? "received into" : "sent", describeWork(Race),
              Gpu.Writes ? "write to" : "read"));
  Found.RestsOn = Basis::EarlierCall;
  Found.Cause = &Gpu.site();
  Found.note(
      Gpu.site().Where,
      formatv("{0}, and MPI does not wait for the GPU; call {1} before {2}",
              whyHostGoesOn(Gpu.site()), describeWait(Race), Mpi.Called->Name));
  for (const ir::Node *Caller : llvm::drop_begin(Gpu.Where)) {
    if (llvm::is_contained(Mpi.Where, Caller))
      break;
    // Each call of a helper that queues work may lack a wait of its own.
    Found.Cause = Caller;
    Found.note(Caller->Where, "the work is queued through this call");
  }
  if (Race.Access)
    Found.note(Race.Access->Where, formatv("the kernel {0} it here",
                                           Gpu.Writes ? "writes to" : "reads"));
  Found.Picture = Timeline::race(
      {"GPU", Gpu.site().Where,
       describeWork(Race) + (Gpu.Writes ? " writes it" : " reads it")},
      {"host", Mpi.site().Where, Mpi.Called->Name});
}

} // namespace mpitidy::checks
