#include "checks/races/ThreadWording.h"
#include "lib/engine/events/races/Threads.h"

namespace mpitidy::checks {

using engine::ThreadLevel;

static llvm::StringRef nameOf(ThreadLevel Level) {
  static constexpr std::array Names{"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED",
                                    "MPI_THREAD_SERIALIZED",
                                    "MPI_THREAD_MULTIPLE"};
  return Names[static_cast<std::size_t>(Level)];
}

/// What the call does that a lower level forbids.
static llvm::StringRef describeNeed(ThreadLevel Needed) {
  if (Needed == ThreadLevel::Funneled)
    return "is called while other threads are running";
  return Needed == ThreadLevel::Serialized
             ? "may be called by a thread other than the main one"
             : "may be called while another thread is in MPI";
}

void checkThreadLevel(const engine::ThreadCall &Call, Reporter &Report) {
  const ir::Node &Site = Call.Made.site();
  Fault &Found = Report.warn(
      Site.Where,
      llvm::formatv("{0} {1}, which needs {2}, but the program asks for {3}",
                    Call.Made.Called->Name, describeNeed(Call.Needed),
                    nameOf(Call.Needed), nameOf(Call.Asked)));
  // One request for a higher level repairs all the calls of a team.
  Found.Cause = Call.Start;
  noteThreads(Found, Call.Construct);
  if (Call.Beside && Call.Beside != &Site)
    Found.note(Call.Beside->Where, "the other thread may be in this call");

  std::string Cure =
      llvm::formatv("ask MPI_Init_thread for {0}", nameOf(Call.Needed));
  if (Call.Asked == ThreadLevel::Serialized)
    Cure += ", or make the calls under one lock or in one 'critical' region";
  else if (Call.Asked == ThreadLevel::Funneled)
    Cure += ", or leave the call to the main thread, as 'masked' does";
  else
    Cure += ", or make the call before the threads begin or after they end";
  if (Call.Init && Call.Init->Operands.size() <= 2)
    Cure = "MPI_Init asks for MPI_THREAD_SINGLE; " + Cure;
  Found.note(Call.Init ? Call.Init->Where : Site.Where, Cure);
}

} // namespace mpitidy::checks
