// mpi-rma-race: two accesses to a window conflict, and nothing orders them.

#include "checks/support/api/Check.h"
#include "checks/support/messages/Wording.h"
#include "lib/engine/events/races/WindowRace.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Conflict = WindowRace::Conflict;
using Kind = WindowUse::Kind;

/// `MPI_Put`, `store` or `load`.
static std::string nameOf(const Race::Side &Side) {
  if (Side.Called)
    return Side.Called->Name;
  return Side.Writes ? "store" : "load";
}

/// `bytes 8 to 15`, or empty unless both bounds have names.
static std::string describeBytes(const Block &Data) {
  const std::string First = Data.begin().str();
  const std::string Last = (Data.end() - 1).str();
  if (First.empty() || Last.empty())
    return "";
  return First == Last ? "byte " + First : "bytes " + First + " to " + Last;
}

/// `writes bytes 0 to 3 of rank 1's window 'win'`.
static std::string describeAccess(const WindowRace &Found,
                                  const Race::Side &Side,
                                  const WindowUse &Use) {
  std::string Text = Side.Writes ? "writes " : "reads ";
  if (Side.Writes && Use.Is == Kind::Atomic)
    Text = "updates ";
  if (const std::string Bytes = describeBytes(Use.Data); !Bytes.empty())
    Text += Bytes + " of ";
  Text += Side.Rank == Found.Target
              ? "its own window"
              : formatv("rank {0}'s window", Found.Target).str();
  return Found.Window.empty() ? Text : Text + " '" + Found.Window + "'";
}

static std::string describeConflict(const WindowRace &Found) {
  const std::string Other =
      Found.First.Rank == Found.Second.Rank
          ? "its own " + nameOf(Found.First)
          : formatv("rank {0}'s {1}", Found.First.Rank, nameOf(Found.First))
                .str();
  const WindowUse &Own = Found.SecondUse;
  const WindowUse &Theirs = Found.FirstUse;
  switch (Found.Is) {
  case Conflict::Overlap:
    return ", which races with " + Other;
  case Conflict::Initialization:
    return ", possibly before " + Other + " has given it a value";
  case Conflict::BasicType:
    return formatv(" as {0}, which races with {1} of {2}",
                   Own.Data.Type->Basic->Name, Other,
                   Theirs.Data.Type->Basic->Name);
  case Conflict::Alignment:
    return ", which races with " + Other +
           ", whose elements begin at other bytes";
  case Conflict::Operation:
    return formatv(" with {0}, which races with {1} with {2}", Own.Op->Name,
                   Other, Theirs.Op->Name);
  case Conflict::Ordering:
    return ", and may overtake " + Other;
  }
  llvm_unreachable("every conflict has its words");
}

/// The cure for two accesses that are not both atomic.
static std::string describeSynchronization(const WindowRace &Found) {
  const bool AreTransfers = Found.FirstUse.Is != Kind::Direct;
  const bool IsOneRank = Found.First.Rank == Found.Second.Rank;
  if (Found.SecondUse.Is == Kind::Direct)
    return "call MPI_Win_sync, MPI_Barrier and MPI_Win_sync between the two";
  if (Found.SecondUse.In == EpochKind::Fence)
    return AreTransfers ? "call MPI_Win_fence between the two, or give each "
                          "its own part of the window"
                        : "call MPI_Win_fence between the two";
  if (Found.SecondUse.In == EpochKind::Start)
    return AreTransfers ? "put the two in different epochs, or give each its "
                          "own part of the window"
                        : "the target may use these bytes only before "
                          "MPI_Win_post or after MPI_Win_wait";
  if (Found.FirstIsUnderWay || Found.SecondIsUnderWay)
    return formatv(
        "complete the {0} {1}with MPI_Win_flush or MPI_Win_unlock{2}",
        nameOf(Found.FirstIsUnderWay ? Found.First : Found.Second),
        IsOneRank ? "first, " : "",
        IsOneRank ? "" : " before the ranks synchronise");
  return "complete one of the two and then synchronise the ranks, as with "
         "MPI_Win_unlock and MPI_Barrier; if either order will do, make both "
         "under an exclusive lock";
}

/// The cure where the loop has a synchronisation, but needs a second.
static std::string describeIterations(const WindowRace &Found) {
  const Race::Side &Next = Found.SecondIsAhead ? Found.Second : Found.First;
  const Race::Side &Last = Found.SecondIsAhead ? Found.First : Found.Second;
  return formatv("rank {0}'s {1} belongs to the next iteration, and may begin "
                 "before rank {2}'s {3} of this one is over; {4}",
                 Next.Rank, nameOf(Next), Last.Rank, nameOf(Last),
                 Found.SecondUse.In == EpochKind::Fence
                     ? "call MPI_Win_fence at the end of each iteration too"
                     : "synchronise the ranks at the end of each iteration "
                       "too, as with MPI_Barrier");
}

static std::string describeCure(const WindowRace &Found) {
  switch (Found.Is) {
  case Conflict::Overlap:
    return (Found.FirstIsAhead || Found.SecondIsAhead) &&
                   Found.SecondUse.In != EpochKind::Start
               ? describeIterations(Found)
               : describeSynchronization(Found);
  case Conflict::Initialization:
    return "a lock does not decide which rank goes first; call MPI_Barrier "
           "after the window is filled";
  case Conflict::BasicType:
    return "accumulates are atomic with each other only if they have the same "
           "basic datatype";
  case Conflict::Alignment:
    return "accumulates are atomic with each other only if their elements "
           "coincide; check the displacements and the window's unit";
  case Conflict::Operation:
    return Found.FirstUse.Op->Means == mpi::Meaning::NoOp ||
                   Found.SecondUse.Op->Means == mpi::Meaning::NoOp
               ? "set the window's accumulate_ops to same_op_no_op"
               : "concurrent accumulates must have the same operation or "
                 "MPI_NO_OP; put these in different epochs, or under "
                 "an exclusive lock";
  case Conflict::Ordering:
    return "the window's accumulate_ordering waives their order; call "
           "MPI_Win_flush between the two";
  }
  llvm_unreachable("every conflict has a cure");
}

static void noteCallers(Fault &Warning, const Place &Where) {
  for (const ir::Node *Caller : llvm::drop_begin(Where))
    Warning.note(Caller->Where, "reached from here");
}

void checkRmaRace(const WindowRace &Found, Reporter &Report) {
  const Race::Side &Own = Found.Second;
  const Race::Side &Other = Found.First;
  // The source may not spell an access that a library call was lowered to.
  auto RangeOf = [](const Race::Side &Side) {
    const auto Spelled = llvm::find_if(Side.Where, [](const ir::Node *Each) {
      return static_cast<bool>(Each->Where);
    });
    return Spelled == Side.Where.end() ? ir::Range() : (*Spelled)->Where;
  };
  if (!RangeOf(Own) || !RangeOf(Other))
    return;
  Fault &Warning = Report.warn(
      RangeOf(Own),
      formatv("with {0}, rank {1}'s {2} {3}{4}",
              quantity(Found.Plan->Processes, "process", "processes"), Own.Rank,
              nameOf(Own), describeAccess(Found, Own, Found.SecondUse),
              describeConflict(Found)));
  noteCallers(Warning, Own.Where);
  Warning.blameCaller(Own.Where);
  Warning.note(RangeOf(Other),
               formatv("rank {0} {1} here{2}", Other.Rank,
                       describeAccess(Found, Other, Found.FirstUse),
                       Other.Name.empty() ? "" : ", as '" + Other.Name + "'"));
  if (Other.Where != Own.Where)
    noteCallers(Warning, Other.Where);
  const WindowUse &Open =
      Found.FirstIsUnderWay ? Found.FirstUse : Found.SecondUse;
  if (Found.Is == Conflict::Overlap && Open.CompletedBy &&
      (Found.FirstIsUnderWay || Found.SecondIsUnderWay))
    Warning.note(Open.CompletedBy->Where,
                 formatv("the {0} is not complete until here",
                         nameOf(Found.FirstIsUnderWay ? Other : Own)));
  Warning.note(Warning.Where, describeCure(Found));
  Warning.BlamedCall =
      Found.SecondUse.Is == Kind::Direct ? Found.MadeBy : &Own.site();
  Warning.BlamedPlace = Own.Where;
  Warning.Cause = Found.After;
  Warning.computedFromSize(Found.SecondUse.SuitsAnyCount);
  auto StepOf = [&](const Race::Side &Side, const WindowUse &Use) {
    return Timeline::Step{formatv("rank {0}", Side.Rank), RangeOf(Side),
                          nameOf(Side) + " " +
                              describeAccess(Found, Side, Use)};
  };
  Warning.Picture = Timeline::race(StepOf(Other, Found.FirstUse),
                                   StepOf(Own, Found.SecondUse));
}

} // namespace mpitidy::checks
