#include "checks/races/ThreadWording.h"
#include "lib/engine/events/races/Threads.h"

namespace mpitidy::checks {

using engine::ThreadRace;
using Does = ir::ThreadOperation;
using Kind = ThreadRace::Kind;

static llvm::StringRef nounFor(const ThreadRace &Race) {
  switch (Race.Shared) {
  case mpi::HandleKind::None:
    return Race.Is == Kind::Buffer ? "buffer" : "result";
  case mpi::HandleKind::Comm:
    return "communicator";
  case mpi::HandleKind::Datatype:
    return "datatype";
  case mpi::HandleKind::Request:
    return "request";
  case mpi::HandleKind::Window:
    return "window";
  case mpi::HandleKind::File:
    return "file";
  case mpi::HandleKind::Info:
    return "info object";
  default:
    return "handle";
  }
}

/// `the request 'pending'`, or `the same request`.
static std::string describeShared(const ThreadRace &Race) {
  const std::string &Name = Race.Second.Name;
  return Name.empty()
             ? llvm::formatv("the same {0}", nounFor(Race)).str()
             : llvm::formatv("the {0} '{1}'", nounFor(Race), Name).str();
}

/// What the other thread does, as in `writes it`.
static std::string describeFirst(const ThreadRace &Race) {
  if (!Race.First.Called)
    return Race.First.Writes ? "writes it" : "reads it";
  return &Race.First.site() == &Race.Second.site()
             ? "does the same"
             : "uses it in " + Race.First.Called->Name;
}

static std::string describe(const ThreadRace &Race) {
  const std::string &Name = Race.Second.Called->Name;
  switch (Race.Is) {
  case Kind::WrongThread:
    return Name + " may be called by a thread other than the one that "
                  "initialized MPI";
  case Kind::UnsetCopy:
    return llvm::formatv(
        "{0} sends a thread's private copy of '{1}', which has no value yet",
        Name, Race.Second.Name);
  case Kind::Lifetime:
    return llvm::formatv("{0} may run while another thread calls {1}", Name,
                         Race.First.Called->Name);
  case Kind::Probe:
    return llvm::formatv("another thread may receive the message that {0} "
                         "finds or waits for",
                         Name);
  case Kind::Collective:
    return llvm::formatv(
        "threads call {0} on {1} in no fixed order, so the processes may pair "
        "the wrong calls",
        Race.First.Called == Race.Second.Called
            ? Name
            : Race.First.Called->Name + " and " + Name,
        describeShared(Race));
  default:
    break;
  }
  llvm::StringRef Verb = Race.Second.Writes ? "writes" : "reads";
  if (Race.Is == Kind::Request || Race.Is == Kind::Handle)
    Verb = Race.Second.Writes ? "changes" : "uses";
  return llvm::formatv("{0} {1} {2} while another thread {3}", Name, Verb,
                       describeShared(Race), describeFirst(Race));
}

/// What would put one side after the other.
static llvm::StringRef orderFor(const ThreadRace &Race) {
  auto IsIn = [&](Does Construct) {
    return (Race.FirstIn && ir::is(*Race.FirstIn, Construct)) ||
           (Race.SecondIn && ir::is(*Race.SecondIn, Construct));
  };
  if (Race.NoWait)
    return "remove the 'nowait', or put a barrier between them";
  if (IsIn(Does::Spawn) || IsIn(Does::ScopedSpawn))
    return "join the thread first";
  if (IsIn(Does::Task))
    return "order them with 'depend' or 'taskwait'";
  if (IsIn(Does::Section))
    return "put both in one section";
  if (Race.FirstIn == Race.SecondIn &&
      (Race.Is != Kind::Buffer || &Race.First.site() == &Race.Second.site()))
    return IsIn(Does::Iteration) ? "make the call in an 'ordered' region"
                                 : "leave the call to one thread";
  return "put a barrier between them";
}

static std::string cureFor(const ThreadRace &Race) {
  switch (Race.Is) {
  case Kind::WrongThread:
    return "call it from the main thread, after the others have ended";
  case Kind::Lifetime:
    return orderFor(Race).str();
  case Kind::Probe:
    return "use MPI_Mprobe and MPI_Mrecv, or hold one lock from the probe to "
           "the receive";
  case Kind::Collective:
    return llvm::formatv("{0}give each thread its own {1}, or {2}",
                         Race.TakeTurns ? "a lock does not fix the order; "
                                        : "",
                         nounFor(Race), orderFor(Race));
  default:
    break;
  }
  // Different code shares a buffer in order to pass data on.
  if (Race.Is == Kind::Buffer && !Race.IsOneCode)
    return orderFor(Race).str();
  return llvm::formatv("give each thread its own {0}, or {1}", nounFor(Race),
                       orderFor(Race));
}

static std::string locateFirst(const ThreadRace &Race) {
  std::string Text = Race.First.Called ? "the other thread's call is here"
                                       : "the other thread's access is here";
  if (Race.Combines)
    Text = "each thread stores its result as it leaves this construct";
  if (Race.IterationsApart != 0)
    Text += llvm::formatv(", in {0} iteration of the loop around both",
                          Race.IterationsApart < 0 ? "an earlier" : "a later");
  return Text;
}

void checkThreadRace(const ThreadRace &Race, Reporter &Report) {
  const ir::Node &Site = Race.Second.site();
  const ir::Node &Other = Race.First.site();
  Fault &Found = Report.warn(Site.Where, describe(Race));
  if (Race.Is == Kind::UnsetCopy) {
    Found.note(
        Race.FirstIn->Where,
        "'private' does not copy the value; use 'firstprivate' or 'shared'");
    return;
  }
  if (Other.Where != Site.Where) {
    Found.Cause = &Other;
    Found.note(Other.Where, locateFirst(Race));
  }
  if (Race.LastsUntil)
    Found.note(Race.LastsUntil->Where, "the operation lasts until this call");
  if (Race.FirstIn != Race.SecondIn)
    noteThreads(Found, Race.FirstIn);
  noteThreads(Found, Race.SecondIn);
  const ir::Node *Cured = Race.LastsUntil ? Race.LastsUntil : &Site;
  if (Race.NoWait && Race.Is != Kind::Probe)
    Cured = Race.NoWait;
  Found.note(Cured->Where, cureFor(Race));
  auto StepOf = [&](const char *Lane, const engine::Race::Side &Side) {
    const char *Access = Side.Writes ? "writes " : "reads ";
    return Timeline::Step{Lane, Side.site().Where,
                          Side.Called ? Side.Called->Name
                                      : Access + describeShared(Race)};
  };
  Found.Picture = Timeline::race(StepOf("one thread", Race.First),
                                 StepOf("another thread", Race.Second));
}

} // namespace mpitidy::checks
