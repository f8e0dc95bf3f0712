#include "lib/analysis/handles/LostHandles.h"

#include "lib/analysis/AccessPath.h"
#include "lib/analysis/handles/LostPaths.h"
#include "lib/analysis/handles/Repetition.h"
#include "lib/ir/Search.h"
#include "lib/ir/Worksharing.h"
#include "lib/link/summary/Endings.h"
#include "lib/link/summary/MpiUse.h"

namespace mpitidy::analysis {

using ir::Node;
using ir::NodeKind;
using link::HandleMention;
using mpi::HandleKind;
using Cause = LostHandle::Cause;
using enum link::HandleUse::Kind;

/// A handle is looked for in this many levels of functions that hand it up.
constexpr unsigned LevelsDown = 2;

static std::optional<LostHandle> findMaker(const HandleFates &Fates,
                                           const HandleMention &Mention,
                                           unsigned LevelsLeft);

/// Whether the function returns nothing but the handle of `Made`, and has no
/// other use for it afterwards.
static bool isOnlyReturned(const HandleFates &Fates,
                           const HandleMention &Made) {
  llvm::SmallVector<const Node *> Results;
  ir::forEachNode(*Fates.Owner.Body, [&](const Node &Each) {
    if (Each.is(NodeKind::Return) && !Each.Operands.empty() &&
        !link::isNullHandle(Each.operand(0)))
      Results.push_back(&Each.operand(0).unconverted());
  });
  std::size_t Returned = 0;
  for (const HandleMention *Each : Fates.mentionsAfter(Made)) {
    // A result waits in a temporary while the locals end.
    const ir::Variable *Copy = variableWrittenBy(*Each->Site);
    if (llvm::any_of(Results, [&](const Node *Result) {
          return Result == Each->Site || (Copy && Copy->Name.empty() &&
                                          variableReadBy(*Result) == Copy);
        }))
      ++Returned;
    else if (Each->is(Assigns) || Fates.mayDo(Frees, *Each) ||
             Fates.mayDo(Keeps, *Each))
      return false;
  }
  return Returned > 0 && Returned == Results.size();
}

/// For a call that makes a handle and hands it to its caller alone: through the
/// parameter `Through`, or else as its result.
static std::optional<LostHandle> findMakerIn(link::Linker &Link,
                                             const Node &Call,
                                             link::Slot Through,
                                             unsigned LevelsLeft) {
  if (!Link.load(*Call.Callee) || Call.Callee->IsOpaqueToCallers ||
      Call.Callee->HasGaps)
    return std::nullopt;
  const HandleFates Inner(Link, *Call.Callee);
  for (const HandleMention &Each : Inner.Text.Mentions) {
    if (Each.IsConditional || Each.IsExempt ||
        (Through ? Each.At != Through : !Inner.isLocal(Each)))
      continue;
    std::optional<LostHandle> Found = findMaker(Inner, Each, LevelsLeft);
    if (Found && (Through || isOnlyReturned(Inner, Each)) &&
        !Inner.ancestryOf(Each).mayBeSkippedIn(*Inner.Owner.Body)) {
      Found->MadeAt.push_back(&Call);
      return Found;
    }
  }
  return std::nullopt;
}

/// Empty unless the mention gives its holder a new handle to free.
static std::optional<LostHandle> findMaker(const HandleFates &Fates,
                                           const HandleMention &Mention,
                                           unsigned LevelsLeft) {
  const Node &Site = *Mention.Site;
  if (Mention.is(Makes)) {
    // A rank with this colour gets no communicator.
    const Node *Color = link::MpiUse(Site).argument(mpi::Role::Color);
    if (Mention.Formal->Handle == HandleKind::Request ||
        (Color && Color->unconverted().is(NodeKind::MpiConstant) &&
         mpi::findConstant(Color->unconverted().Name)->Means ==
             mpi::Meaning::Undefined))
      return std::nullopt;
    return LostHandle{.MadeAt = {&Site},
                      .MadeBy = Mention.Called,
                      .Kind = Mention.Formal->Handle};
  }
  if (LevelsLeft == 0)
    return std::nullopt;
  link::Linker &Link = Fates.Link;
  if (Mention.is(Lends) && Site.Callee->ReachesMpi &&
      Link.View.mayUseHandle(Makes, Mention.To) &&
      !Fates.mayDo(Frees, Mention) && !Fates.mayDo(Keeps, Mention))
    return findMakerIn(Link, Site, Mention.To, LevelsLeft - 1);
  if (!Mention.is(Assigns) || !Site.is(NodeKind::Store))
    return std::nullopt;
  const Node &Value = Site.operand(1).unconverted();
  if (Value.is(NodeKind::Call) && Value.Ty->is(ir::TypeKind::Handle) &&
      Value.Callee &&
      Link.effectsOf(Value.Callee).has(link::Trait::Communicates))
    return findMakerIn(Link, Value, {}, LevelsLeft - 1);
  return std::nullopt;
}

/// Whether its locals last until MPI or the program ends.
static bool endsProgram(const HandleFates &Fates) {
  return Fates.Owner.IsEntry ||
         Fates.Link.effectsOf(&Fates.Owner).NeverReturns ||
         link::endingOf(*Fates.Owner.Body) != link::Ending::None ||
         llvm::any_of(Fates.Text.Uses, [](const link::HandleUse &Each) {
           return Each.Is == Finalizes && !Each.To;
         });
}

static bool isDiscarded(const HandleFates &Fates, link::Slot Field) {
  return Fates.Link.View.mayUseHandle(Discards, Field) &&
         Fates.Link.View.isClosed();
}

/// The argument or the target through which the mention stores the handle.
static const Node &addressIn(const HandleMention &Made) {
  return **llvm::find_if(Made.Site->Operands, [&](const Node *Each) {
    return ir::contains(*Each, *Made.Holder);
  });
}

/// Whether the handle of a field or a global that nothing frees is lost. Sets
/// the cause.
static bool isLostFromShared(const HandleFates &Fates,
                             const HandleMention &Made, LostHandle &Lost) {
  link::ProjectView &View = Fates.Link.View;
  if (!View.mayUseHandle(Keeps, Made.At) && Fates.isInClosedProgram())
    Lost.RepeatedBy = findRepetition(Fates.Link, *Made.Site, addressIn(Made));
  if (Lost.RepeatedBy.empty()) {
    Lost.By = Cause::Discard;
    return isDiscarded(Fates, Made.At);
  }
  Lost.RepeatedBy.erase(Lost.RepeatedBy.begin());
  Lost.By = Cause::Overwrite;
  return true;
}

/// Likewise for a local.
static bool isLostFromLocal(const HandleFates &Fates, const HandleMention &Made,
                            LostHandle &Lost) {
  const auto Later = Fates.mentionsAfter(Made);
  if (Fates.mayFollow(Keeps, Made)) {
    Lost.By = Cause::Discard;
    return llvm::any_of(Later, [&](const HandleMention *Each) {
      return Each->is(Keeps) && isDiscarded(Fates, Each->To);
    });
  }
  // A rank that has no use for a new communicator may be no member of it, and
  // another call whose result is ignored may be meant to fail.
  if (Later.empty() && (Lost.Kind == HandleKind::Comm ||
                        any(Fates.Link.traitsAround(Fates.Owner) &
                            link::Trait::NamesErrorsReturn)))
    return false;
  const Ancestry Around = Fates.ancestryOf(Made);
  if (Around.loop() && Around.isCertainIn(*Around.loop()) &&
      Made.Holder->Var->Ty->isIntegral() &&
      llvm::none_of(Later,
                    [](const HandleMention *Each) { return Each->is(Copies); }))
    Lost.By = Cause::Iteration;
  return Lost.By == Cause::Iteration || !endsProgram(Fates);
}

static bool mayRelease(const HandleFates &Fates, const HandleMention &Mention) {
  return Fates.mayDo(Frees, Mention) || Fates.mayDo(Keeps, Mention) ||
         Mention.is(Copies);
}

/// Whether a local that the function does release loses this handle before
/// that. Sets the cause.
static bool isLostEarly(const HandleFates &Fates, const HandleMention &Made,
                        LostHandle &Lost) {
  // Only some ranks may get a communicator, and a file may fail to open.
  const bool MayBeNull = Lost.Kind == HandleKind::File ||
                         (Lost.Kind == HandleKind::Comm &&
                          Lost.MadeBy->Does != mpi::Effect::CommDup);
  const auto Later = Fates.mentionsAfter(Made);
  if (MayBeNull || Fates.Text.JumpsBack ||
      !Made.Holder->Var->Ty->isIntegral() ||
      llvm::any_of(Later, [&](const HandleMention *Each) {
        return Each->is(Escapes) ||
               (Each->is(Lends) && Fates.mayDo(Escapes, *Each));
      }))
    return false;
  const Ancestry Around = Fates.ancestryOf(Made);
  // Each thread may run one iteration, with a variable of its own.
  if (Around.loop() && ir::isSharedLoop(*Around.loop()))
    return false;
  if (const Node *Loop = Around.loop();
      Loop && Around.isCertainIn(*Loop) &&
      llvm::none_of(Later, [&](const HandleMention *Each) {
        return mayRelease(Fates, *Each) && ir::contains(*Loop, *Each->Site);
      })) {
    Lost.By = Cause::Iteration;
    return true;
  }
  const auto *Next = llvm::find_if(Later, [&](const HandleMention *Each) {
    return Each > &Made && (Each->is(Makes) || mayRelease(Fates, *Each));
  });
  if (Next == Later.end() || endsProgram(Fates))
    return false;
  const Node &Site = *(*Next)->Site;
  if (!(*Next)->is(Makes))
    return false;
  const Ancestry Second = Fates.ancestryOf(**Next);
  Lost.By = Cause::Overwrite;
  Lost.LostAt = &Site;
  return Second.isCertainIn(Second.sharedWith(Around)) &&
         (!Around.loop() || Around.loop() == Second.loop());
}

static bool isLost(flow::Variation &Known, const HandleFates &Fates,
                   const HandleMention &Made, LostHandle &Lost) {
  if (Lost.Kind == HandleKind::Request) {
    Lost.By = Cause::Overwrite;
    return isOverwrittenInLoop(Known, Fates, Made) ||
           (Fates.isLocal(Made) && isSkipped(Known, Fates, Made, Lost));
  }
  if (Made.isShared())
    return !Fates.Link.View.mayUseHandle(Frees, Made.At) &&
           isLostFromShared(Fates, Made, Lost);
  if (!Fates.mayFollow(Frees, Made))
    return isLostFromLocal(Fates, Made, Lost);
  return isLostEarly(Fates, Made, Lost) || isSkipped(Known, Fates, Made, Lost);
}

/// The elements of an array are lost by one jump.
static bool hasSameCause(const LostHandle &One, const LostHandle &Other) {
  return One.By == Cause::Skip && One.Choice == Other.Choice &&
         One.Name == Other.Name;
}

std::vector<LostHandle> findLostHandles(flow::Variation &Known,
                                        const HandleFates &Fates) {
  std::vector<LostHandle> All = findEarlyExits(Known, Fates.Owner);
  for (const HandleMention &Each : Fates.Text.Mentions) {
    const bool StartsRequest = Each.is(Makes) &&
                               Each.Formal->Handle == HandleKind::Request &&
                               Each.Called->Runs == mpi::Mode::Nonblocking;
    if (Each.IsExempt ||
        (!StartsRequest && !Each.isShared() && !Fates.isLocal(Each)))
      continue;
    std::optional<LostHandle> Lost =
        StartsRequest ? LostHandle{.MadeAt = {Each.Site},
                                   .MadeBy = Each.Called,
                                   .Kind = HandleKind::Request}
                      : findMaker(Fates, Each, LevelsDown);
    if (!Lost)
      continue;
    Lost->Name = Each.name();
    Lost->LostAt = Lost->MadeAt.back();
    if (isLost(Known, Fates, Each, *Lost) &&
        llvm::none_of(All, [&](const LostHandle &Earlier) {
          return hasSameCause(Earlier, *Lost);
        }))
      All.push_back(std::move(*Lost));
  }
  return All;
}

} // namespace mpitidy::analysis
