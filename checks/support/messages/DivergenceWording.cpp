#include "checks/support/messages/DivergenceWording.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using engine::DivergentCollective;
using llvm::formatv;

static std::string describeSkipping(const DivergentCollective &Divergent) {
  const llvm::StringRef Name = Divergent.Called->Name;
  if (Divergent.EndsLoop && Divergent.Called->Does != mpi::Effect::Finalize)
    return formatv("ranks may call this {0} a different number of times, as "
                   "each leaves the loop on a condition of its own",
                   Name);
  if (Divergent.Called->Does == mpi::Effect::Finalize)
    return formatv(
        "only some ranks may call this {0}, while the others wait in {1}", Name,
        Divergent.WaitsIn->Name);
  if (!Divergent.Rank && !Divergent.NamesRoot)
    return formatv("only some ranks may call this {0}, but all ranks of its "
                   "communicator must",
                   Name);
  const std::string Named =
      Divergent.Rank ? formatv("rank {0}", *Divergent.Rank).str() : "the root";
  if (!Divergent.IsLeftOut)
    return formatv(
        "only {0} calls this {1}, but all ranks of its communicator must",
        Named, Name);
  return formatv(
      "{0} {1} this {2}, but other ranks of its communicator do", Named,
      Divergent.NeedsAnotherCondition ? "may not call" : "never calls", Name);
}

static std::string describeArgument(const DivergentCollective &Divergent) {
  const mpi::Role Is = Divergent.Called->Parameters[*Divergent.Argument].Is;
  llvm::StringRef What = Is == mpi::Role::Root ? "root" : "count";
  if (Is == mpi::Role::Op)
    What = "operation";
  return formatv(
      "the {0} of this {1} differs between ranks, but all must pass the same",
      What, Divergent.Called->Name);
}

/// `Value` names what differs between ranks.
static std::string describeCause(const DivergentCollective &Divergent,
                                 llvm::StringRef Value) {
  using enum flow::Variance;
  const llvm::StringRef Call = Divergent.Source->Name;
  switch (Divergent.Cause) {
  case Rank:
    return formatv("{0} is computed from this rank", Value);
  case OwnEntry:
    return formatv(
        "{0} differs between ranks, since the rank goes into it here", Value);
  case Clock:
    return "each rank reads its own clock here; let one rank decide, and "
           "broadcast that";
  case Pooled:
    if (Call.ends_with("v") || Call.ends_with("w"))
      return formatv(
          "{0} is what this rank gives to this {1}, and may differ between "
          "ranks; a rank with nothing to give must still make the call",
          Value, Call);
    return formatv(
        "{0} comes from a value that is each rank's own until this {1} "
        "combines it; use the result there, or let every rank make the call",
        Value, Call);
  case OwnPart:
    return formatv("this {0} gives each rank a value of its own", Call);
  case RootResult:
    return formatv("this {0} gives its result to the root alone", Call);
  case Membership:
    return "the ranks that are left out get MPI_COMM_NULL here";
  }
  llvm_unreachable("every variance has its words");
}

static void noteCause(Fault &Found, const DivergentCollective &Divergent) {
  const char *Unnamed = Divergent.Test ? "the condition" : "the argument";
  const std::string Value =
      Divergent.Variable.empty() ? Unnamed : "'" + Divergent.Variable + "'";
  const bool IsAssigned =
      Divergent.AssignedUnder && Divergent.AssignedUnder != Divergent.Test;
  if (IsAssigned)
    Found.note(Divergent.AssignedUnder->Where,
               Value + " is set under this condition, which differs between "
                       "ranks; set it at all ranks, or broadcast it");
  // A test that names a rank speaks for itself.
  if (Divergent.Cause != flow::Variance::Rank ||
      (!IsAssigned && !Divergent.Rank && !Divergent.NamesRoot))
    Found.note(
        Divergent.Source->Where,
        describeCause(Divergent, IsAssigned ? "what that tests" : Value));
}

static llvm::StringRef describeJump(const ir::Node &Jump) {
  if (Jump.is(ir::NodeKind::Builtin))
    return "some ranks stop here, which does not end the others; broadcast the "
           "failure, or call MPI_Abort";
  return Jump.is(ir::NodeKind::Return)
             ? "some ranks return here, before the call"
             : "some ranks jump past the call here";
}

void warnOfDivergence(const DivergentCollective &Divergent, Reporter &Report) {
  Fault &Found = Report.warn(Divergent.Where.front()->Where,
                             Divergent.Argument ? describeArgument(Divergent)
                                                : describeSkipping(Divergent));
  for (const ir::Node *Caller : llvm::drop_begin(Divergent.Where))
    Found.note(Caller->Where, "reached from here");
  if (Divergent.Test)
    Found.note(Divergent.Test->Where, "the ranks part here");
  if (Divergent.WaitsIn)
    Found.note(Divergent.WaitsIn->Where, "the other ranks come here instead");
  else if (Divergent.Jump)
    Found.note(Divergent.Jump->Where, describeJump(*Divergent.Jump).str());
  noteCause(Found, Divergent);
  Found.RestsOn = Basis::RankTest;
  Found.Cause = Divergent.Cause == flow::Variance::RootResult ? Divergent.Source
                                                              : Divergent.Test;
  Found.BlamedPlace = Divergent.Where;
  Found.blameCaller(Divergent.Where);
}

} // namespace mpitidy::checks
