#include "lib/engine/races/Phases.h"

#include "lib/analysis/AccessPath.h"
#include "lib/engine/races/DataUse.h"
#include "lib/engine/races/Repetition.h"
#include "lib/ir/Search.h"

namespace mpitidy::engine {

using analysis::AccessPath;
using ir::NodeKind;
using Harm = MessageRace::Harm;
using Kind = Operation::Kind;
using Variables = std::set<const ir::Variable *>;

namespace {

/// Where a loop leaves the data that it receives.
struct Results {
  Variables Kept;
  /// The members that it writes, the functions that it hands the data to, and
  /// the texts that it prints with them.
  std::set<llvm::StringRef> Names;
};

} // namespace

bool isRepeatedAlone(const Operation &Made) {
  const std::vector<Repetition> Loops = loopsAround(Made.Where);
  return !Loops.empty() &&
         !ir::anyNode(*Loops.front().Loop, [&](const ir::Node &Each) {
           if (Each.is(NodeKind::MpiCall))
             return mpi::findProcedure(Each.Name)->IsCollective;
           return Each.Callee && Each.Callee->ReachesMpi &&
                  !llvm::is_contained(Made.Where, &Each);
         });
}

static bool namesAny(const ir::Node &Tree, const Variables &Some) {
  return ir::anyNode(
      Tree, [&](const ir::Node &Each) { return Some.contains(Each.Var); });
}

bool goesToSeveral(const Operation &Send) {
  const std::vector<Repetition> Loops = loopsAround(Send.Where);
  if (Loops.empty() || Loops.front().Site != &Send.site() ||
      ir::anyNode(*Loops.front().Loop, [](const ir::Node &Each) {
        return Each.is(NodeKind::MpiCall) &&
               mpi::findProcedure(Each.Name)->find(mpi::Role::Source);
      }))
    return false;
  Variables Changed;
  ir::forEachNode(*Loops.front().Loop, [&](const ir::Node &Each) {
    const ir::Variable *Var = analysis::variableWrittenBy(Each);
    if (Var && (Each.is(NodeKind::Update) || !Var->Name.empty()))
      Changed.insert(Var);
  });
  return namesAny(
      Send.site().operand(*Send.Called->find(mpi::Role::Destination)), Changed);
}

static const ir::Variable *rootOf(const ir::Node &Address) {
  const AccessPath Path(Address);
  return Path.base().is(ir::Builtin::ListAppend)
             ? rootOf(Path.base().operand(0))
             : Path.variable();
}

/// The argument through which a receive, or a helper around it, returns its
/// data; null if a helper yields it.
static const ir::Node *bufferOf(const ir::Node &Site) {
  const auto *Found = llvm::find_if(Site.Operands, [](const ir::Node *Each) {
    return Each->Ty->is(ir::TypeKind::Pointer) && rootOf(*Each);
  });
  return Found == Site.Operands.end() ? nullptr : *Found;
}

/// Whether a variable lives no longer than one run of the code.
static bool isLocalTo(const ir::Node &Code, const ir::Variable &Var) {
  return ir::anyNode(Code, [&](const ir::Node &Each) {
    return Each.is(NodeKind::Declare)
               ? Each.Var == &Var
               : Var.Name.empty() && analysis::variableWrittenBy(Each) == &Var;
  });
}

static Results resultsOf(const Repetition &Of) {
  const ir::Node &Body = Of.Loop->operand(1);
  const ir::Node *Buffer = bufferOf(*Of.Site);
  Results Found;
  Variables Data;
  auto Keep = [&](const ir::Node &Address) {
    if (isLocalTo(Body, *rootOf(Address)))
      return;
    Found.Kept.insert(rootOf(Address));
    Found.Names.insert(AccessPath(Address).name());
  };
  if (Buffer) {
    Data.insert(rootOf(*Buffer));
    if (ir::anyNode(*Buffer, [](const ir::Node &Each) {
          return Each.is(NodeKind::Index) &&
                 !Each.operand(1).unconverted().is(NodeKind::Integer);
        }))
      Keep(*Buffer);
  }
  auto HasData = [&](const ir::Node &Tree) {
    return namesAny(Tree, Data) ||
           (!Of.Site->is(NodeKind::MpiCall) && ir::contains(Tree, *Of.Site));
  };
  ir::forEachNode(Body, [&](const ir::Node &Each) {
    if (Each.is(NodeKind::Call) || Each.is(NodeKind::Unknown)) {
      if (Each.Callee && HasData(Each))
        Found.Names.insert(Each.Callee->Name);
      for (const ir::Node *Part : Each.Operands)
        if (Part->unconverted().is(NodeKind::String) && HasData(Each))
          Found.Names.insert(Part->unconverted().Name);
    }
    if ((!Each.is(NodeKind::Store) && !Each.is(NodeKind::Update)) ||
        !rootOf(Each.operand(0)) ||
        Each.operand(1).unconverted().is(NodeKind::MpiCall))
      return;
    const ir::Variable *Whole = analysis::variableWrittenBy(Each);
    const ir::Variable *Copied = analysis::variableReadBy(Each.operand(1));
    // A front end passes buffers and results on in unnamed variables.
    const bool IsPassedOn =
        Each.is(NodeKind::Store) && Whole && Copied && Copied->Name.empty();
    if (IsPassedOn && Data.contains(Whole))
      Data.insert(Copied);
    if (!HasData(Each.operand(1)))
      return;
    Data.insert(rootOf(Each.operand(0)));
    if (!IsPassedOn)
      Keep(Each.operand(0));
  });
  return Found;
}

/// Whether code that comes after one loop and before the other uses any of the
/// variables.
static bool isUsedBetween(const ir::Node &One, const ir::Node &Other,
                          const Variables &Some) {
  unsigned Passed = 0;
  auto Search = [&](auto &Self, const ir::Node &At) -> bool {
    if (&At == &One || &At == &Other) {
      ++Passed;
      return false;
    }
    return (Passed == 1 && Some.contains(At.Var)) ||
           llvm::any_of(At.Operands, [&](const ir::Node *Each) {
             return Self(Self, *Each);
           });
  };
  return Search(Search, *One.Owner->Body);
}

/// Whether two receives do the same with their data, so that either may get a
/// message.
static bool collectAlike(const Operation &One, const Operation &Other) {
  const std::vector<Repetition> Mine = loopsAround(One.Where);
  const std::vector<Repetition> Theirs = loopsAround(Other.Where);
  auto CallersOf = [](const Operation &Made, const ir::Node *Site) {
    return llvm::make_range(std::next(llvm::find(Made.Where, Site)),
                            Made.Where.end());
  };
  auto ShareBuffer = [&] { return One.Data.At.Target == Other.Data.At.Target; };
  if (Mine.empty() || Theirs.empty())
    return ShareBuffer() || !One.Data.Type || One.Data.isPickled();
  const Repetition &First = Mine.front();
  const Repetition &Second = Theirs.front();
  if (!llvm::equal(CallersOf(One, First.Site), CallersOf(Other, Second.Site))) {
    // Two calls of one helper differ if each has results of its own.
    return First.Loop == Second.Loop &&
           llvm::none_of(resultsOf(First).Kept,
                         [&](const ir::Variable *Var) {
                           return isLocalTo(*First.Loop->Owner->Body, *Var);
                         }) &&
           ShareBuffer();
  }
  if (First.Loop == Second.Loop)
    return ShareBuffer() || !One.Data.Type || One.Data.isPickled();
  const Results A = resultsOf(First);
  const Results B = resultsOf(Second);
  return A.Kept == B.Kept && A.Names == B.Names &&
         !isUsedBetween(*First.Loop, *Second.Loop, A.Kept);
}

/// Whether the receiver has answered the sender's previous message. It then
/// serves requests, and the two need not keep to any phases.
static bool isAnswer(const Traffic &Exchanged, const Rival &Other) {
  return llvm::any_of(Exchanged.Received, [&](const Operation *Each) {
    return Each->Rank == Other.Send->Rank &&
           Each->Partner->Rank == Other.Wildcard->Rank &&
           Each->Partner->Number > Other.Previous->Partner->Number &&
           Each->Number < Other.Send->Number;
  });
}

/// The sender's previous message went to this receive, and the rival went to
/// one that takes the messages of other sends.
static bool isOfOtherPhase(const Traffic &Exchanged, const Rival &Other) {
  const Operation &Own = *Other.Wildcard->Partner->Partner;
  const Operation *Later = Other.Send->Partner;
  if (!Later || Later->Where == Own.Where ||
      Other.Previous->Partner->Where != Own.Where)
    return false;
  std::set<Place> Mine;
  for (const Operation *Each : Exchanged.Received)
    if (Each->Rank == Own.Rank && Each->Where == Own.Where)
      Mine.insert(Each->Partner->Where);
  return llvm::none_of(Exchanged.Received,
                       [&](const Operation *Each) {
                         return Each->Rank == Own.Rank &&
                                Each->Where == Later->Where &&
                                Mine.contains(Each->Partner->Where);
                       }) &&
         !collectAlike(Own, *Later);
}

/// Each iteration of an outer loop takes one message of each sender and has
/// results of its own.
static bool takesOnePerRound(const Traffic &Exchanged, const Operation &Own,
                             const Operation &Send) {
  const std::vector<Repetition> Mine = loopsAround(Own.Where);
  const std::vector<Repetition> Theirs = loopsAround(Send.Where);
  if (Mine.size() < 2 || Theirs.empty())
    return false;
  const ir::Node &Inner = *Mine[0].Loop;
  const ir::Node &Outer = *Mine[1].Loop;
  if (Theirs.front().Loop != &Outer &&
      (Theirs.size() > 1 || Mine.size() > 2 || !Own.SuitsAnyCount))
    return false;
  return usesByRound(Exchanged, Own, Inner, Outer);
}

/// Whether two messages are known to hold the same integers.
static bool haveSameData(const Operation &One, const Operation &Other) {
  const std::optional<std::int64_t> Bytes = One.Data.bytes().constant();
  return Bytes && One.Data.Values && Other.Data.Values &&
         llvm::equal(One.Data.Values->pieces(0, *Bytes),
                     Other.Data.Values->pieces(0, *Bytes),
                     [](const Cell &A, const Cell &B) {
                       return A.Holds.constant() &&
                              A.Holds.constant() == B.Holds.constant();
                     });
}

/// One iteration takes two parts of a record from any source each.
static std::optional<MessageRace> findTornRecord(const Traffic &Exchanged,
                                                 const Rival &Other) {
  const Operation &Own = *Other.Wildcard;
  const auto Head = llvm::find_if(Exchanged.Received, [&](const Operation *At) {
    return At->Rank == Own.Rank && At->Number + 1 == Own.Number;
  });
  if (!Own.is(Kind::Receive) || Head == Exchanged.Received.end() ||
      (*Head)->Peer || (*Head)->Where == Own.Where)
    return std::nullopt;
  const Operation &Start = *(*Head)->Partner;
  const Operation *Right = Own.Partner;
  const Operation *Wrong = Other.Send;
  if (Wrong->Rank == Start.Rank)
    std::swap(Right, Wrong);
  if (Right->Rank != Start.Rank || Right->Number != Start.Number + 1)
    return std::nullopt;
  const std::vector<Repetition> Mine = loopsAround(Own.Where);
  // First parts that are all alike fit any second part.
  if (!mayReadStatus((*Head)->Where) &&
      llvm::any_of(Exchanged.Operations, [&](const Operation &Each) {
        return Each.Rank == Wrong->Rank && Each.Number + 1 == Wrong->Number &&
               haveSameData(Each, Start);
      }))
    return std::nullopt;
  const std::vector<Repetition> Its = loopsAround((*Head)->Where);
  if (Mine.empty() || Its.empty() || Mine.front().Loop != Its.front().Loop ||
      !usesAsRecord(**Head, Own, *Mine.front().Loop))
    return std::nullopt;
  return MessageRace{Harm::OtherSender, &Own, Right, Wrong, *Head};
}

/// Whether the data of one operation ends where that of the other begins.
static bool adjoins(const Operation &Lower, const Operation &Upper) {
  return Lower.Data.At.Target && Lower.Data.At.Target == Upper.Data.At.Target &&
         (Lower.Data.At.Number + Lower.Data.bytes() - Upper.Data.At.Number)
                 .constant() == 0;
}

/// Whether the two receives fill the halos of an array: it lies between them,
/// and its two edges go to the two ranks that they hear from.
static bool fillHalos(const Traffic &Exchanged, const Operation &Lower,
                      const Operation &Upper) {
  auto FindEdge = [&](auto Adjoins) {
    return llvm::find_if(Exchanged.Operations, [&](const Operation &Each) {
      return Each.is(Kind::Send) && Each.Rank == Lower.Rank &&
             (Each.Peer == Lower.Partner->Rank ||
              Each.Peer == Upper.Partner->Rank) &&
             Adjoins(Each);
    });
  };
  const auto First =
      FindEdge([&](const Operation &Send) { return adjoins(Lower, Send); });
  const auto Last =
      FindEdge([&](const Operation &Send) { return adjoins(Send, Upper); });
  return First != Exchanged.Operations.end() &&
         Last != Exchanged.Operations.end() && First->Peer != Last->Peer &&
         (First->Data.At.Number - Last->Data.At.Number).constant() != 0;
}

/// Either neighbour's message may land in either halo.
static std::optional<MessageRace> findSwappedHalos(const Traffic &Exchanged,
                                                   const Rival &Other) {
  const Operation &Own = *Other.Wildcard;
  const Operation *Opposite = Other.Send->Partner;
  if (!Own.is(Kind::Receive) || !Opposite || Opposite->Peer ||
      (!fillHalos(Exchanged, Own, *Opposite) &&
       !fillHalos(Exchanged, *Opposite, Own)) ||
      mayReadStatus(Own.Where))
    return std::nullopt;
  return MessageRace{Harm::OtherSide, &Own, Own.Partner, Other.Send, Opposite};
}

std::optional<MessageRace> findMisdelivery(const Traffic &Exchanged,
                                           const Rival &Other) {
  if (std::optional<MessageRace> Torn = findTornRecord(Exchanged, Other))
    return Torn;
  if (std::optional<MessageRace> Swapped = findSwappedHalos(Exchanged, Other))
    return Swapped;
  const Operation &Own = *Other.Wildcard;
  const Operation &Taken = *Own.Partner;
  // A program that is told the tag can tell the messages apart.
  if (!Other.Previous || !Taken.Partner || isAnswer(Exchanged, Other) ||
      (Other.Previous->Tag != Other.Send->Tag && !Own.IgnoresStatus))
    return std::nullopt;
  if (isOfOtherPhase(Exchanged, Other))
    return MessageRace{Harm::OtherPhase, &Own, &Taken, Other.Send,
                       Other.Send->Partner};
  if (Other.IsAhead && Other.Previous->Where == Other.Send->Where &&
      Other.Previous->Partner->Where == Taken.Partner->Where &&
      takesOnePerRound(Exchanged, *Taken.Partner, *Other.Send))
    return MessageRace{Harm::LaterRound, &Own, &Taken, Other.Send};
  return std::nullopt;
}

/// The next operation of its rank that has its place and envelope, or null.
static const Operation *repetitionOf(const Traffic &Exchanged,
                                     const Operation &Made) {
  const auto Next =
      llvm::find_if(Exchanged.Operations, [&](const Operation &Each) {
        return Each.Rank == Made.Rank && Each.Number > Made.Number &&
               Each.Where == Made.Where;
      });
  return Next != Exchanged.Operations.end() && Next->Among == Made.Among &&
                 Next->Peer == Made.Peer && Next->Tag == Made.Tag
             ? &*Next
             : nullptr;
}

std::optional<MessageRace> findLaterRound(const Traffic &Exchanged) {
  std::set<Place> Seen;
  for (const Operation *First : Exchanged.Received) {
    if (First->Peer || !Seen.insert(First->Where).second)
      continue;
    const Operation *Own = repetitionOf(Exchanged, *First);
    const Operation *Early = repetitionOf(Exchanged, *First->Partner);
    if (!Own || !Own->IsCertain || !Early || Early->IsCertain)
      continue;
    const auto Late =
        llvm::find_if(Exchanged.Operations, [&](const Operation &Each) {
          return Each.Where == Early->Where && Each.Rank != Early->Rank &&
                 Each.IsCertain && Each.Peer && Each.Tag && Own->mayMatch(Each);
        });
    if (Late != Exchanged.Operations.end() &&
        Exchanged.Ordering.areConcurrent(Late->Began, Early->Began) &&
        takesOnePerRound(Exchanged, *Own, *Early))
      return MessageRace{Harm::LaterRound, Own, &*Late, Early};
  }
  return std::nullopt;
}

} // namespace mpitidy::engine
