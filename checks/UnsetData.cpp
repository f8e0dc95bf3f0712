// mpi-unset-data: the program relies on memory that it expects MPI to have
// written, and that MPI has left alone.

#include "checks/support/api/Check.h"
#include "lib/analysis/AccessPath.h"
#include "lib/analysis/results/Results.h"
#include "lib/ir/Intrinsics.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/MpiUse.h"

namespace mpitidy::checks {

using analysis::Gap;
using analysis::UnsetUse;
using ir::NodeKind;
using llvm::formatv;
using mpi::Role;

static llvm::StringRef describe(UnsetUse::Kind Use) {
  using enum UnsetUse::Kind;
  switch (Use) {
  case Null:
    return "these ranks have no memory behind it";
  case Printed:
    return "the value is printed here";
  case Sent:
    return "the value is sent here";
  case Argument:
    return "the value is passed to MPI here";
  case Allocation:
    return "the value is the size of this allocation";
  case Bound:
    return "the value decides when this loop ends";
  case Branch:
  case Communication:
    return "the value decides whether this runs";
  case Returned:
    return "the value is returned here";
  case Stored:
    return "the value is stored here";
  }
  llvm_unreachable("every use has a description");
}

/// The name of the memory that is read, or else of the call's buffer.
static std::string subjectOf(const UnsetUse &Use) {
  const ir::Node &Read = *Use.Read;
  if (Read.is(NodeKind::Call) && Read.Callee)
    return formatv("what '{0}' gets from {1}", Read.Callee->Name,
                   Use.Of.Called->Name);
  llvm::StringRef Name;
  if (!Read.is(NodeKind::MpiCall) && !Read.is(ir::Builtin::Copy) &&
      !Read.Operands.empty())
    Name = analysis::AccessPath(Read.operand(0)).name();
  if (Name.empty())
    Name = analysis::AccessPath(*Use.Of.Buffer).name();
  return Name.empty() ? "the buffer" : formatv("'{0}'", Name).str();
}

/// The form of a rooted collective that gives its result to all ranks.
static std::string formForAll(const mpi::Procedure &Rooted) {
  llvm::StringRef Base = Rooted.BaseName;
  Base.consume_front("MPI_");
  const bool IsBlocking = Rooted.Runs == mpi::Mode::Blocking;
  return (IsBlocking ? "MPI_All" : "MPI_Iall") + Base.lower() +
         (Rooted.IsLargeCount ? "_c" : "");
}

/// Turns a reduction into a variable into one for all ranks.
static ir::Edits reduceForAll(const Gap &Of, const ir::Syntax &Syntax) {
  const link::MpiUse Call(*Of.Call);
  if (!Of.IsOnlyPart || Of.Call->CallsWrapper || !Call.argument(Role::Op) ||
      !analysis::AccessPath(*Of.Buffer).wholeVariable() ||
      Syntax.text(Of.Call->NameWhere) != Of.Called->Name)
    return {};
  // A pointer may be `MPI_IN_PLACE` at the root alone.
  const ir::Node &Sent = Call.Arguments.front()->unconverted();
  if (Sent.is(NodeKind::Load) || ir::anyNode(Sent, [](const ir::Node &Each) {
        return Each.is(NodeKind::MpiConstant);
      }))
    return {};
  const ir::Range Root = Call.argument(Role::Root)->Where;
  const ir::Range Comm = Call.argument(Role::Comm)->Where;
  const ir::Range Both{Root.Begin, Comm.End};
  const std::string Whole = Syntax.text(Both);
  const std::string Kept = Syntax.text(Comm);
  llvm::StringRef Between = Whole;
  if (Kept.empty() || !Between.consume_back(Kept) ||
      !Between.consume_front(Syntax.text(Root)) || Between.trim() != ",")
    return {};
  return {{Of.Call->NameWhere, formForAll(*Of.Called)}, {Both, Kept}};
}

static std::string messageFor(const UnsetUse &Use) {
  const Gap &Of = Use.Of;
  const bool IsResult = Use.Read->is(NodeKind::Call);
  if (Use.At->Name == ir::NeedsObject)
    return "ranks other than the root use this result, which is None there";
  switch (Of.Is) {
  case Gap::Kind::AwayFromRoot:
    return formatv("ranks other than the root use {0}, but {1} only at the "
                   "root",
                   subjectOf(Use),
                   IsResult ? "that is set" : Of.Called->Name + " sets it");
  case Gap::Kind::AtFirstRank:
    return formatv("rank 0 uses {0}, but {1} only at the other ranks",
                   subjectOf(Use),
                   IsResult ? "that is set" : Of.Called->Name + " sets it");
  case Gap::Kind::PastCount:
    return formatv("this uses a part of {0} that {1} does not set, as its "
                   "count is only {2}",
                   subjectOf(Use), Of.Called->Name, Of.Count);
  }
  llvm_unreachable("every gap has a message");
}

void checkUnsetData(const UnsetUse &Use, Reporter &Report) {
  const Gap &Of = Use.Of;
  Fault &Found = Report.warn(Use.Read->Where, messageFor(Use));
  // A run describes a collective that some ranks miss, and its cause, better.
  if (Use.Is == UnsetUse::Kind::Communication)
    Found.BlamedCall = Use.At;
  Found.Cause = Use.Of.Call;
  if (Use.At->Where != Use.Read->Where ||
      (Use.Is == UnsetUse::Kind::Null && Use.At->Name != ir::NeedsObject))
    Found.note(Use.At->Where, describe(Use.Is).str());
  switch (Of.Is) {
  case Gap::Kind::AwayFromRoot: {
    const std::string Advice = formatv(
        "only the root gets this result; use it only there, or call {0}",
        Use.At->Name == ir::NeedsObject
            ? llvm::StringRef(formForAll(*Of.Called))
                  .drop_front(std::strlen("MPI_"))
                  .lower()
            : formForAll(*Of.Called));
    if (const ir::Edits Edits = reduceForAll(Of, Report.Syntax);
        !Edits.empty() && llvm::all_of(Edits, [&](const ir::Edit &Each) {
          return Report.Syntax.canEdit(Each.Where);
        }))
      Found.suggest(Advice, Edits);
    else
      Found.note(Of.Call->Where, Advice);
    Found.Repair.Effect = FixEffect::KeepsMessages;
    break;
  }
  case Gap::Kind::AtFirstRank:
    Found.note(Of.Call->Where,
               "rank 0 gets no result here; give it one after the call");
    break;
  case Gap::Kind::PastCount:
    Found.note(Of.Call->Where, "the call is here");
    break;
  }
}

} // namespace mpitidy::checks
