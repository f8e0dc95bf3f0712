// Addresses, loads, stores, operators and builtins.

#include "lib/analysis/LanguageTraits.h"
#include "lib/analysis/results/Pass.h"
#include "lib/ir/Intrinsics.h"
#include "lib/ir/Search.h"

namespace mpitidy::analysis::results {

using ir::Builtin;
using ir::NodeKind;
using ir::Operator;
using ir::TypeKind;
using Kind = Content::Kind;
using Use = UnsetUse::Kind;

/// The size of the pointer to its elements, with which a list begins.
constexpr std::int64_t ListBytes = 8;

llvm::SmallVector<Content, 8> Pass::evaluateAll(const ir::Node &Parent) {
  llvm::SmallVector<Content, 8> All;
  for (const ir::Node *Each : Parent.Operands)
    All.push_back(evaluate(*Each));
  return All;
}

Content Pass::addressOf(const ir::Variable &Var) {
  const auto [Known, IsNew] =
      (Var.IsGlobal ? Globals : Frames.back().Locals).try_emplace(&Var);
  if (IsNew)
    Known->second =
        Heap.create({.HasEscaped = Var.IsGlobal, .IsShared = Var.IsGlobal},
                    /*IsUnset=*/false)
            .Id;
  return Content::pointer(Known->second);
}

/// `Count` times `Bytes`, or -1 if that is unknown.
static std::int64_t lengthOf(const Content &Count, std::int64_t Bytes) {
  const Content Product = applyOperator(
      Operator::Multiply, Count, Content::constant(Bytes), Viewpoint::Failing);
  return Bytes > 0 && Product.is(Kind::Constant) && Product.Number >= 0
             ? Product.Number
             : -1;
}

static Content movedBy(Content Pointer, const Content &Bytes) {
  if (!Pointer.is(Kind::Pointer))
    return Bytes.equals(0) && Pointer.equals(0) ? Pointer : Content();
  constexpr std::int64_t Most = Cell::Far / 4;
  Pointer.IsVague |= !Bytes.is(Kind::Constant) || Bytes.Number > Most ||
                     Bytes.Number < -Most ||
                     std::abs(Pointer.Number + Bytes.Number) > Most;
  Pointer.Number = Pointer.IsVague ? 0 : Pointer.Number + Bytes.Number;
  return Pointer;
}

Content Pass::offset(const ir::Node &Next) {
  const llvm::SmallVector<Content, 8> Given = evaluateAll(Next);
  if (Next.is(NodeKind::Member))
    return movedBy(Given[0], Content::constant(Next.offset()));
  Content Stride =
      Given.size() > 2 ? Given[2] : Content::constant(Next.stride());
  if (Stride.equals(0))
    Stride = {};
  return movedBy(Given[0],
                 applyOperator(Operator::Multiply, Given[1], Stride, At));
}

Content Pass::read(const Content &From, std::int64_t Bytes,
                   const ir::Node &Reader) {
  Content Held = Heap.read(From, Bytes);
  if (!Held.is(Kind::Omitted))
    return Held.is(Kind::Unset) ? Content() : Held;
  Held.Is = Kind::Garbage;
  Held.Node = &Reader;
  // Another unit's text is reported at the call that leads to it.
  for (const Frame &Each : llvm::reverse(Frames))
    if (Each.Of->IsImported)
      Held.Node = Each.Site;
  if (Heap.Objects[From.Id].IsNull)
    use(Held, Use::Null, *Held.Node);
  return Held;
}

Content Pass::load(const Content &From, const ir::Type &Ty,
                   const ir::Node &Load) {
  const ir::Node &Address = Load.operand(0);
  if (At == Viewpoint::Failing && Address.is(NodeKind::Member) &&
      Address.Name == "MPI_ERROR" && From.is(Kind::Pointer) &&
      StatusTables.contains(From.Id))
    return {.Is = Kind::Code, .Node = &Load};
  Content Held = read(From, Ty.Size > 0 ? Ty.Size : -1, Load);
  if (Held.is(Kind::Opaque) && CountIds.contains(Held.Id))
    Held.Is = Kind::Uniform;
  const bool IsPointer = Ty.is(TypeKind::Pointer);
  if (!Held.is(Kind::Opaque) || (Held.Id != 0 && !IsPointer))
    return Held;
  if (Ty.isIntegral())
    Held = Around.factAt(Address, At);
  if (!Held.is(Kind::Opaque) || !From.is(Kind::Pointer) || Ty.Size <= 0)
    return Held;
  // Any of the pointers in there may be the one that is loaded.
  if (IsPointer)
    for (const Cell &Each : Heap.cellsIn(Store::reach(From, Ty.Size)).vec())
      Heap.escape(Each.Holds);
  const bool LacksData =
      llvm::any_of(Heap.cellsIn(Store::reach(From, Ty.Size)),
                   [](const Cell &Each) { return Each.Holds.lacksData(); });
  if (From.IsVague || LacksData || !(IsPointer || Ty.isIntegral()))
    return Held;
  // The next load of it must give the same.
  Held = IsPointer ? Heap.create({.HasEscaped = true,
                                  .IsShared = Heap.Objects[From.Id].IsShared},
                                 /*IsUnset=*/false)
                   : Heap.named(Held);
  Heap.write(From, Ty.Size, Held);
  return Held;
}

Content Pass::store(const ir::Node &Next) {
  const Content To = evaluate(Next.operand(0));
  Content Stored = evaluate(Next.operand(1));
  if (!Heap.Now.Live)
    return {};
  Content Old;
  if (Next.is(NodeKind::Update)) {
    Old = load(To, *Next.Ty, Next);
    if (Old.is(Kind::Pointer)) {
      const std::int64_t Stride =
          Next.Op == Operator::Add ? Next.stride() : -Next.stride();
      Stored = movedBy(Old, Stride == 0
                                ? Content()
                                : applyOperator(Operator::Multiply, Stored,
                                                Content::constant(Stride), At));
    } else {
      Stored = applyOperator(Next.Op, Old, Stored, At);
    }
  }
  if (Next.Ty->is(TypeKind::Real) && !Stored.is(Kind::Garbage))
    Stored = {};
  else if (Next.Ty->isIntegral())
    Stored = Heap.named(Stored);
  // No convention lets a program keep what is past a count for the root alone.
  if (Stored.is(Kind::Garbage) && To.is(Kind::Pointer) &&
      Heap.Objects[To.Id].IsShared &&
      Gaps[Stored.Id].Shown.Is == Gap::Kind::PastCount)
    use(Stored, Use::Stored, Next);
  Heap.write(To, Next.Ty->Size > 0 ? Next.Ty->Size : -1, Stored, &Next);
  return Next.YieldsOld ? Old : Stored;
}

Content Pass::truthOf(const Content &Tested) {
  if (Tested.is(Kind::Pointer)) {
    // Allocations are taken to succeed for as long as MPI does.
    const Object &Target = Heap.Objects[Tested.Id];
    return Target.HasEscaped || At == Viewpoint::Failing
               ? Content()
               : Content::constant(!Target.IsNull);
  }
  if (Tested.is(Kind::Rank)) {
    RankMatters = true;
    Frames.back().RankTestedAt = ++Moment;
  }
  return applyOperator(Operator::NotEqual, Tested, Content::constant(0), At);
}

/// In a loop, each rank may be the root in its turn.
bool Pass::isRoot(const Content &Compared, const ir::Node &Spelling) {
  if (Compared.is(Kind::Constant) || Compared.Id == 0 ||
      Compared.Id >= FirstIdInLoop)
    return false;
  return RootIds.contains(Compared.Id) ||
         llvm::any_of(Around.outlineOf(*Frames.back().Of).Roots,
                      [&](const ir::Node *Root) {
                        return ir::isSameTree(*Root, Spelling);
                      });
}

Content Pass::binary(const ir::Node &Next) {
  Content Left = evaluate(Next.operand(0));
  Content Right = evaluate(Next.operand(1));
  const bool TestsEquality =
      Next.Op == Operator::Equal || Next.Op == Operator::NotEqual;
  if (TestsEquality) {
    compare(Next, Left, Right);
    compare(Next, Right, Left);
    if (Left.is(Kind::Pointer) && Right.equals(0))
      Left = truthOf(Left);
    else if (Right.is(Kind::Pointer) && Left.equals(0))
      Right = truthOf(Right);
  }
  if (Next.Op < Operator::Equal) {
    Heap.escape(Left);
    Heap.escape(Right);
  } else if (Left.is(Kind::Rank) || Right.is(Kind::Rank)) {
    RankMatters = true;
    Frames.back().RankTestedAt = ++Moment;
    const bool RankIsLeft = Left.is(Kind::Rank);
    if (TestsEquality && At == Viewpoint::Bystander &&
        isRoot(RankIsLeft ? Right : Left, Next.operand(RankIsLeft ? 1 : 0)))
      return Content::constant(Next.Op == Operator::NotEqual);
  }
  const Content Result = applyOperator(Next.Op, Left, Right, At);
  // Truth values that are joined without a short circuit.
  if (Result.is(Kind::Garbage) &&
      (Next.Op == Operator::BitAnd || Next.Op == Operator::BitOr) &&
      !(Left.is(Kind::Garbage) ? Right : Left).isUniform())
    return {};
  return Heap.named(Result);
}

/// Whether the call writes where all ranks' output is seen. Any other stream
/// may be one that discards what the other ranks write.
static bool writesToConsole(const ir::Node &Call) {
  if (Call.Operands.empty())
    return false;
  const ir::Node &First = Call.operand(0).unconverted();
  return (First.is(NodeKind::String) && !Call.Ty->is(TypeKind::Pointer)) ||
         ir::anyNode(First, [](const ir::Node &Each) {
           return Each.is(NodeKind::Address) && Each.Var->IsSystem;
         });
}

/// Whether the call may reopen or disable a stream of the console, as `freopen`
/// and `setstate` do.
static bool maySilenceConsole(const ir::Node &Call) {
  const ir::Node &Last = Call.Operands.back()->unconverted();
  const bool Reopens = Call.Ty->is(TypeKind::Pointer) &&
                       Call.operand(0).unconverted().is(NodeKind::String);
  return Call.Operands.size() > 1 && (Reopens || Last.is(NodeKind::Integer)) &&
         ir::anyNode(Call,
                     [](const ir::Node &Each) {
                       return Each.is(NodeKind::Address) && Each.Var->IsSystem;
                     }) &&
         (Reopens || !ir::anyNode(Call, [](const ir::Node &Each) {
            return Each.is(NodeKind::String);
          }));
}

Content Pass::unknown(const ir::Node &Next) {
  if (Next.Operands.empty())
    return Next.Ty->is(TypeKind::Pointer) ? Content() : Operand;
  Content Result;
  for (const Content &Each : evaluateAll(Next)) {
    if (Next.Ty->is(TypeKind::Pointer))
      Heap.escape(Each);
    if (Each.is(Kind::Garbage) && !Result.is(Kind::Garbage))
      Result = Each;
  }
  const bool FormatsText = LastFill &&
                           Next.Where.Begin <= LastFill->Where.Begin &&
                           LastFill->Where.End <= Next.Where.End;
  IsConsoleSilent |= maySilenceConsole(Next);
  if (!Gaps.empty() && !FormatsText && !IsConsoleSilent &&
      writesToConsole(Next)) {
    use(Result, Use::Printed, Next);
    use(openGuards().Steered, Use::Branch, Next);
  }
  return Next.Ty->is(TypeKind::Real) ? Result : Content();
}

void Pass::copy(const ir::Node &Site, llvm::ArrayRef<Content> Given) {
  const Content &To = Given[0];
  const Content &From = Given[1];
  const std::int64_t Bytes = lengthOf(Given[2], 1);
  const bool IsExact = Bytes >= 0 && To.is(Kind::Pointer) && !To.IsVague &&
                       From.is(Kind::Pointer) && !From.IsVague;
  if (!IsExact) {
    Heap.escape(From, /*ReadOnly=*/true);
    Heap.write(To, Bytes, {});
    return;
  }
  const Cell Source = Store::reach(From, Bytes);
  llvm::SmallVector<Cell> Parts;
  for (Cell Each : Heap.cellsIn(Source).vec()) {
    Each.Begin = std::max(Each.Begin, Source.Begin) - Source.Begin;
    Each.End = std::min(Each.End, Source.End) - Source.Begin;
    Each.Holds = read(movedBy(From, Content::constant(Each.Begin)),
                      Each.End - Each.Begin, Site);
    Parts.push_back(Each);
  }
  Heap.write(To, Bytes, {});
  for (const Cell &Each : Parts)
    Heap.write(movedBy(To, Content::constant(Each.Begin)),
               Each.End - Each.Begin, Each.Holds);
}

static bool allocatesUnset(const ir::Node &Site) {
  return Site.is(Builtin::Allocate) && !Site.IsGuessed &&
         traitsOf(Site).ShowsFills;
}

Content Pass::callBuiltin(const ir::Node &Site) {
  const llvm::SmallVector<Content, 8> Given = evaluateAll(Site);
  if (!Heap.Now.Live)
    return {};
  auto Elements = [&] { return lengthOf(Given[1], Site.Element->Size); };
  switch (Site.Does) {
  case Builtin::Allocate:
  case Builtin::AllocateZeroed:
    use(Given[0], Use::Allocation, Site);
    return Heap.create({}, allocatesUnset(Site));
  case Builtin::Forget:
    if (Given[0].is(Kind::Pointer)) {
      const Content Whole = movedBy(Given[0], {});
      Heap.write(Whole, -1, {});
      if (Site.Name == ir::LeavesUnset && !Heap.Objects[Whole.Id].HasEscaped)
        Heap.unset(Whole.Id);
    }
    return {};
  case Builtin::Free:
  case Builtin::Thread:
    return {};
  case Builtin::Copy:
    copy(Site, Given);
    return Given[0];
  case Builtin::SetBytes:
    Heap.write(Given[0], lengthOf(Given[2], 1), {});
    return Given[0];
  case Builtin::Fill:
    Heap.escape(Given[2]);
    Heap.write(Given[0], Elements(),
               Given[2].is(Kind::Garbage) ? Given[2] : Content());
    return {};
  case Builtin::Read:
  case Builtin::Sum: {
    // With an opaque count, the other ranks may read nothing.
    const Content Held =
        Given[1].is(Kind::Opaque) && !traitsOf(Site).HasArrayOperations
            ? Content()
            : read(Given[0], Elements(), Site);
    if (Site.Name == ir::NeedsObject)
      use(Held, Use::Null, Site);
    return Held.is(Kind::Garbage) ? Held : Content();
  }
  case Builtin::Overwrite:
  case Builtin::ReadInput:
    LastFill = &Site;
    for (const Content &Each : Given)
      Heap.write(Each, -1, {});
    return {};
  case Builtin::Pure: {
    const auto *Tainted = llvm::find_if(
        Given, [](const Content &Each) { return Each.is(Kind::Garbage); });
    return Tainted == Given.end() ? Content() : *Tainted;
  }
  case Builtin::ParseInput:
    return Heap.named({Kind::Uniform});
  case Builtin::StringLength:
    return {};
  case Builtin::Abort:
  case Builtin::Exit:
    if (Site.is(Builtin::Exit))
      use(Given[0], Use::Returned, Site);
    stop(Site, Site.is(Builtin::Abort) ||
                   (Given[0].is(Kind::Constant) && !Given[0].equals(0)));
    return {};
  case Builtin::Pack:
    return movedBy(Given[0], {});
  case Builtin::ListCreate:
    Heap.write(Given[0], ListBytes, Content::constant(0));
    return {};
  case Builtin::ListData:
    return load(Given[0], {.Kind = TypeKind::Pointer, .Size = ListBytes}, Site);
  case Builtin::ListSize: {
    const Content Data = truthOf(Heap.read(Given[0], ListBytes));
    return Data.equals(0) ? Data : Content();
  }
  case Builtin::ListResize:
    use(Given[1], Use::Allocation, Site);
    [[fallthrough]];
  case Builtin::ListReserve:
  case Builtin::ListAppend:
  case Builtin::ListAssign:
  case Builtin::ListForget:
    Heap.write(Given[0], ListBytes, {});
    for (const Content &Each : llvm::drop_begin(Given))
      Heap.escape(Each);
    return {};
  default:
    for (const Content &Each : Given)
      Heap.escape(Each);
    return {};
  }
}

Content Pass::compute(const ir::Node &Next) {
  switch (Next.Kind) {
  case NodeKind::Integer:
    return Content::constant(Next.number());
  case NodeKind::MpiConstant:
    return {.Is = Kind::Constant,
            .Number = Next.number(),
            .Node = isErrorClass(Next) ? &Next : nullptr};
  case NodeKind::SizeOf:
    return Content::constant(Next.size());
  case NodeKind::Unknown:
    return unknown(Next);
  case NodeKind::Address:
    return addressOf(*Next.Var);
  case NodeKind::Member:
  case NodeKind::Index:
    return offset(Next);
  case NodeKind::Load:
    return load(evaluate(Next.operand(0)), *Next.Ty, Next);
  case NodeKind::Store:
  case NodeKind::Update:
    return store(Next);
  case NodeKind::Binary:
    return binary(Next);
  case NodeKind::Not:
    return applyOperator(Operator::Equal, truthOf(evaluate(Next.operand(0))),
                         Content::constant(0), At);
  case NodeKind::Convert: {
    const Content Given = evaluate(Next.operand(0));
    if (Next.Ty->is(TypeKind::Bool))
      return truthOf(Given);
    if (Given.is(Kind::Pointer) && Next.Ty->isIntegral())
      Heap.escape(Given);
    return Next.Ty->is(TypeKind::Real) && !Given.is(Kind::Garbage) ? Content()
                                                                   : Given;
  }
  case NodeKind::Declare: {
    evaluateAll(Next);
    const auto [Known, IsNew] = Frames.back().Locals.try_emplace(Next.Var);
    if (!IsNew)
      Heap.end(Known->second);
    Known->second = Heap.create({.IsScoped = true}, /*IsUnset=*/true).Id;
    return {};
  }
  case NodeKind::Builtin:
    return callBuiltin(Next);
  default:
    return {};
  }
}

} // namespace mpitidy::analysis::results
