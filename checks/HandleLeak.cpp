// mpi-handle-leak: a handle is lost without being freed, and MPI has only so
// many.

#include "checks/support/api/Check.h"
#include "checks/support/messages/SkipWording.h"
#include "checks/support/messages/Wording.h"
#include "lib/analysis/handles/LostHandles.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/MpiUse.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using namespace engine;
using ir::NodeKind;
using llvm::formatv;
using mpi::HandleKind;

/// The statements that follow `Statement` in its block, with itself first.
static llvm::ArrayRef<const ir::Node *> restOfBlock(const ir::Node &Tree,
                                                    const ir::Node &Statement) {
  for (auto [Index, Operand] : llvm::enumerate(Tree.Operands)) {
    if (Operand == &Statement && Tree.is(NodeKind::Block))
      return llvm::ArrayRef(Tree.Operands).drop_front(Index);
    if (auto Rest = restOfBlock(*Operand, Statement); !Rest.empty())
      return Rest;
  }
  return {};
}

/// How often the tree reads the variable or takes its address, and how many of
/// those are whole arguments of MPI calls.
static void countUses(const ir::Node &Tree, const ir::Variable &Var, int &Uses,
                      int &Arguments) {
  Uses += Tree.is(NodeKind::Address) && Tree.Var == &Var;
  for (const ir::Node *Operand : Tree.Operands) {
    const ir::Node &Bare = Operand->unconverted();
    Arguments += Tree.is(NodeKind::MpiCall) &&
                 (Bare.is(NodeKind::Load) ? Bare.operand(0) : Bare).Var == &Var;
    countUses(*Operand, Var, Uses, Arguments);
  }
}

/// Frees the handle after its last use, if it lives in a local variable that
/// only the MPI calls of one straight run of statements use.
static ir::Edits freeAfterLastUse(const Resource &Lost, const ir::Node &Address,
                                  const ir::Syntax &Syntax) {
  const ir::Node &Made = Lost.site();
  const mpi::Procedure *Free = mpi::findFreeing(Lost.Kind);
  // A window's memory and a file's pending reads may be in use for longer.
  if (!Address.is(NodeKind::Address) || Address.Var->IsGlobal ||
      Lost.Kind == HandleKind::Window || Lost.Kind == HandleKind::File ||
      Lost.MadeBy->Runs != mpi::Mode::Blocking ||
      (Lost.Kind == HandleKind::Comm && Lost.MayBeNull))
    return {};
  const ir::Variable &Var = *Address.Var;
  auto Uses = [&](const ir::Node &Each) {
    return Each.is(NodeKind::Address) && Each.Var == &Var;
  };
  auto Run = restOfBlock(*Made.Owner->Body, Made);
  while (!Run.empty() && !ir::anyNode(*Run.back(), Uses))
    Run = Run.drop_back();
  int InAll = 0;
  int InRun = 0;
  int Arguments = 0;
  int Unused = 0;
  countUses(*Made.Owner->Body, Var, InAll, Unused);
  for (const ir::Node *Statement : Run)
    countUses(*Statement, Var, InRun, Arguments);
  bool IsRemade = llvm::any_of(
      llvm::drop_begin(Run, !Run.empty()), [&](const ir::Node *Statement) {
        return ir::anyNode(*Statement, [&](const ir::Node &Each) {
          const mpi::Procedure *Called = Each.is(NodeKind::MpiCall)
                                             ? mpi::findProcedure(Each.Name)
                                             : nullptr;
          return Each.is(NodeKind::Return) || Each.is(NodeKind::Goto) ||
                 Each.is(NodeKind::Label) ||
                 (Called && Called->Does != mpi::Effect::TypeCommit &&
                  llvm::any_of(Each.Operands, [&](const ir::Node *Given) {
                    return Uses(*Given);
                  }));
        });
      });
  // Only a use shows that a communicator is not null.
  if (Run.size() < (Lost.Kind == HandleKind::Comm ? 2 : 1) ||
      InAll != Arguments || IsRemade || !Run.back()->is(NodeKind::MpiCall))
    return {};
  return Syntax.callAfter(*Run.back(), Free->Name, Address);
}

/// The next statement of its block that stores a handle in its place, or null.
static const ir::Node *findRemake(const Resource &Lost) {
  const ir::Node &Made = Lost.site();
  const link::MpiUse Maker(Made);
  const ir::Node *Address = Maker ? Maker.argument(mpi::Role::Result) : nullptr;
  const auto Rest = restOfBlock(*Made.Owner->Body, Made);
  for (const ir::Node *Each : llvm::drop_begin(Rest, !Rest.empty()))
    if (const link::MpiUse Later(*Each); Later && Address)
      if (const ir::Node *Into = Later.argument(mpi::Role::Result);
          Into && ir::isSameTree(*Into, *Address))
        return Each;
  return nullptr;
}

/// The function at whose end the handle is lost.
static const ir::Function &loserOf(const ResourceFault &Misuse) {
  const Place &Way = Misuse.Of.MadeAt;
  const std::size_t Depth =
      std::min(Misuse.Context.Stack.size(), Way.size() - 1);
  const ir::Function *Owner = Way[Way.size() - 1 - Depth]->Owner;
  return Owner ? *Owner : *Misuse.Plan.Root;
}

static std::string describeLoss(const ResourceFault &Misuse) {
  switch (Misuse.Is) {
  case ResourceFault::Kind::LostInCall:
    return formatv("and its handle is lost when '{0}' returns",
                   loserOf(Misuse).Name);
  case ResourceFault::Kind::LostInLoop:
    return "so every iteration loses one";
  case ResourceFault::Kind::Overwritten:
    return "so each time that this call runs again, it loses the last one";
  default:
    return "although the memory that holds its handle is released";
  }
}

void checkHandleLeak(const ResourceFault &Misuse, Reporter &Report) {
  using Kind = ResourceFault::Kind;
  const Resource &Lost = Misuse.Of;
  // Only a window outlives MPI for another reason: an epoch that is open.
  const bool IsDiscarded = Misuse.Is == Kind::Outlived &&
                           Lost.Kind != HandleKind::Window &&
                           Misuse.Was.is(Stage::Usable);
  if (Lost.Kind == HandleKind::Request || Lost.Kind == HandleKind::None ||
      Misuse.Is < Kind::Overwritten ||
      (Misuse.Is > Kind::LostInLoop && !IsDiscarded))
    return;
  const llvm::StringRef Ended =
      Lost.Kind == HandleKind::File ? "closed" : "freed";
  const bool IsOverwritten = Misuse.Is == Kind::Overwritten;
  if (IsOverwritten && !llvm::is_contained(Lost.MadeAt, Misuse.At)) {
    Report
        .warn(Misuse.At->Where,
              formatv(
                  "this overwrites the only handle of {0}, which is never {1}",
                  describe(Lost), Ended))
        .note(Lost.site().Where, "it is made here");
    return;
  }
  if (const ir::Node *Later = findRemake(Lost);
      Later && Misuse.Is == Kind::LostInCall) {
    Report
        .warn(Lost.site().Where,
              formatv("{0} is never {1}, since another takes its variable",
                      describe(Lost), Ended))
        .note(Later->Where, "this overwrites its only handle");
    return;
  }
  const ir::Node &Source =
      IsOverwritten || IsDiscarded ? *Misuse.At : sourceOf(Misuse);
  Fault &Found = Report.warn(
      Source.Where, formatv(Misuse.Is == Kind::LostInLoop
                                ? "{0} is not {1} inside the loop, {2}"
                                : "{0} is never {1}, {2}",
                            describe(Lost), Ended, describeLoss(Misuse)));
  if (&Source != &Lost.site())
    Found.note(Lost.site().Where, "it is made here");
  if (Misuse.Is == Kind::LostInLoop && Misuse.At &&
      Misuse.At->Owner != Source.Owner)
    Found.note(Misuse.At->Where, "this loop repeats it");
  if (IsOverwritten || IsDiscarded)
    return;
  const ir::Node &Address =
      Lost.site().operand(*Lost.MadeBy->find(mpi::Role::Result));
  Found.Repair.Suits = FixScope::AnyState;
  Found.fix("free it after its last use",
            freeAfterLastUse(Lost, Address, Report.Syntax),
            FixEffect::KeepsMessages, &Address);
}

void checkSkippedFree(const analysis::LostHandle &Lost, Reporter &Report) {
  if (Lost.Kind != HandleKind::Request)
    warnOfSkip(Lost, Lost.Kind == HandleKind::File ? "closed" : "freed",
               Report);
}

} // namespace mpitidy::checks
