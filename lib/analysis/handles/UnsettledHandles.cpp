#include "lib/analysis/handles/UnsettledHandles.h"

#include "lib/analysis/LanguageTraits.h"
#include "lib/analysis/handles/Repetition.h"
#include "lib/ir/Search.h"

namespace mpitidy::analysis {

using ir::Node;
using link::HandleMention;
using link::Unsettled;
using mpi::HandleKind;
using enum link::HandleUse::Kind;

static bool isDroppedFromLocal(const HandleFates &Fates,
                               const HandleMention &Start) {
  if (!Fates.isLocal(Start) || Fates.mayFollow(Settles, Start) ||
      Fates.mayFollow(Frees, Start) ||
      (Fates.mayFollow(Keeps, Start) && !Fates.isInClosedProgram()))
    return false;
  // A persistent request may have been copied before its start.
  return !Start.is(Starts) ||
         (Start.Holder->Var->Slot >= Fates.Owner.ParameterCount &&
          llvm::none_of(Fates.Text.Mentions, [&](const HandleMention &Each) {
            return Each.Holder->Var == Start.Holder->Var &&
                   (Each.is(Assigns) || Each.is(Lends) ||
                    Fates.mayDo(Settles, Each) || Fates.mayDo(Keeps, Each));
          }));
}

static bool isDropped(const HandleFates &Fates, const HandleMention &Start) {
  const bool IsPersistent = Start.is(Starts);
  if (!IsPersistent &&
      (!Start.is(Makes) || Start.Called->Runs != mpi::Mode::Nonblocking))
    return false;
  if (!Start.isShared())
    return isDroppedFromLocal(Fates, Start);
  link::ProjectView &View = Fates.Link.View;
  if (View.mayUseHandle(Settles, Start.At) || !Fates.isInClosedProgram())
    return false;
  if (!IsPersistent)
    return !View.mayUseHandle(Frees, Start.At);
  // Every persistent request is freed in the end. Only a free beside its start
  // stands in for a wait.
  return !View.mayUseHandle(Assigns, Start.At) &&
         llvm::none_of(Fates.Text.Mentions, [&](const HandleMention &Each) {
           return Each.At.Holder == Start.At.Holder && Fates.mayDo(Frees, Each);
         });
}

static bool isUncommitted(const HandleFates &Fates, const HandleMention &Made) {
  const mpi::Procedure &Called = *Made.Called;
  const bool NeedsCommit =
      Made.is(Makes) && Called.Does != mpi::Effect::None &&
      Called.Does != mpi::Effect::TypeDup &&
      Made.Formal->Handle == HandleKind::Datatype &&
      llvm::any_of(Called.Parameters, [](const mpi::Parameter &Each) {
        return Each.Handle == HandleKind::Datatype &&
               Each.Use == mpi::Access::In;
      });
  link::ProjectView &View = Fates.Link.View;
  return NeedsCommit && Made.isShared() &&
         !View.mayUseHandle(Settles, Made.At) &&
         View.mayUseHandle(Transfers, Made.At) && Fates.isInClosedProgram();
}

/// Whether the storage of the holder is the project's own, and not that of a
/// library which fills it.
static bool isOwnStorage(const HandleFates &Fates, const HandleMention &Use) {
  link::ProjectView &View = Fates.Link.View;
  const ir::Variable *Global = Use.Holder->Var;
  if (!Global)
    return View.mayUseHandle(Receives, Use.At);
  return !Global->IsSystem &&
         (Global->Initializer || traitsOf(*Use.Site).DeclarationsDefine);
}

/// Code that tests a handle, or uses it under a condition, may be waiting for a
/// feature that is configured off.
static bool isNeverMade(const HandleFates &Fates, const HandleMention &Use) {
  const mpi::Parameter &Formal = *Use.Formal;
  if (!Use.isShared() || Use.IsConditional || Formal.MayBeNull ||
      Formal.RootOnly || Formal.Use == mpi::Access::Out ||
      Formal.Passed == mpi::Passing::Array || Use.is(Leaves))
    return false;
  link::ProjectView &View = Fates.Link.View;
  const link::Slot Whole = Use.At.movedBy(std::nullopt);
  return llvm::none_of(
             std::array{Makes, MayMake, Fills, Assigns, Escapes, Tests},
             [&](link::HandleUse::Kind How) {
               return View.mayUseHandle(How, Whole);
             }) &&
         isOwnStorage(Fates, Use) && Fates.isInClosedProgram() &&
         Fates.ancestryOf(Use).isCertainIn(*Fates.Owner.Body);
}

/// The one test around a free, if that compares the handle with a constant.
static const HandleMention *guardOf(const HandleFates &Fates,
                                    const HandleMention &Free) {
  const Ancestry Around = Fates.ancestryOf(Free);
  const auto Guards = Around.guardsIn(*Fates.Owner.Body);
  if (Guards.size() != 1 || Around.mayBeSkippedIn(*Fates.Owner.Body))
    return nullptr;
  const Node &Test = Guards.front()->operand(0).unconverted();
  const auto Found =
      llvm::find_if(Fates.Text.Mentions, [&](const HandleMention &Each) {
        return Each.Site == &Test && Each.At == Free.At && Each.Named;
      });
  return Found != Fates.Text.Mentions.end() &&
                 Test.Op == ir::Operator::NotEqual &&
                 ir::contains(Guards.front()->operand(1), *Free.Site)
             ? &*Found
             : nullptr;
}

/// Completes `Found` if the free is guarded against one constant, while the
/// holder has another wherever no handle is made.
static bool findFiller(const HandleFates &Fates, const HandleMention &Free,
                       Unsettled &Found) {
  // MPI returns predefined groups and error handlers for the program to free.
  if (!Free.is(Frees) || !Free.IsConditional || !Free.isShared() ||
      Found.Handle == HandleKind::Group ||
      Found.Handle == HandleKind::Errhandler)
    return false;
  link::ProjectView &View = Fates.Link.View;
  if (!View.mayUseHandle(Fills, Free.At) || View.mayUseHandle(Makes, Free.At) ||
      View.mayUseHandle(Assigns, Free.At))
    return false;
  // Unless the code that makes its handles is in view, that may make them all.
  if (!View.mayUseHandle(MayMake, Free.At) &&
      (View.mayUseHandle(Escapes, Free.At) || !View.isClosed()))
    return false;
  const HandleMention *Guard = guardOf(Fates, Free);
  if (!Guard)
    return false;
  auto IsCompared = [&](const mpi::Constant &Named) {
    return llvm::any_of(Fates.Text.Mentions, [&](const HandleMention &Each) {
      return Each.is(Tests) && Each.At.Holder == Free.At.Holder && Each.Named &&
             Each.Named->Identity == Named.Identity;
    });
  };
  const auto *Filler =
      llvm::find_if(mpi::constants(), [&](const mpi::Constant &Each) {
        return Each.Handle == Found.Handle && !IsCompared(Each) &&
               View.mayUseHandle(Fills,
                                 link::slotOfFiller(Free.At.Holder, Each));
      });
  if (Filler == mpi::constants().end())
    return false;
  Found.Filler = Filler;
  Found.Test = Guard->Site;
  Found.Tested = Guard->Named;
  for (const ir::Function *Each : Fates.Link.loaded())
    for (const HandleMention &Stored :
         link::readHandles(*Each->Body, Each->ParameterCount).Mentions)
      if (Stored.is(Fills) && Stored.At.Holder == Free.At.Holder &&
          Stored.Named->Identity == Filler->Identity)
        Found.FilledBy = Stored.Site;
  return true;
}

/// One wait would serve all the elements of an array, and one call would make a
/// handle for all its uses.
static bool hasSameCause(const Unsettled &Earlier, const Unsettled &Later) {
  if (Earlier.Lacks != Later.Lacks)
    return false;
  if (Later.At)
    return Later.Lacks == Unsettled::Lack::Making &&
           Earlier.At.Holder == Later.At.Holder;
  return Earlier.Holder->Var == Later.Holder->Var &&
         !Later.Holder->Var->Ty->isIntegral();
}

std::vector<Unsettled> findUnsettled(const HandleFates &Fates) {
  std::vector<Unsettled> All;
  for (const HandleMention &Each : Fates.Text.Mentions) {
    if (!Each.Formal || Each.IsExempt)
      continue;
    Unsettled Found{.Call = Each.Site,
                    .Holder = Each.Holder,
                    .At = Each.isShared() ? Each.At : link::Slot(),
                    .Handle = Each.Formal->Handle};
    if (Found.Handle == HandleKind::Request && isDropped(Fates, Each))
      Found.IsRequest = true;
    else if (isNeverMade(Fates, Each))
      Found.Lacks = Unsettled::Lack::Making;
    else if (findFiller(Fates, Each, Found))
      Found.Lacks = Unsettled::Lack::Guard;
    else if (!isUncommitted(Fates, Each))
      continue;
    if (llvm::none_of(All, [&](const Unsettled &Earlier) {
          return hasSameCause(Earlier, Found);
        }))
      All.push_back(Found);
  }
  return All;
}

} // namespace mpitidy::analysis
