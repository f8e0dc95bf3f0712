#include "lib/engine/matching/Delivery.h"
#include "lib/engine/Limits.h"
#include "lib/engine/events/Signature.h"
#include "lib/engine/memory/Layout.h"

namespace mpitidy::engine {

using mpi::Meaning;

/// The first spans of memory that the payload covers, in the order in which
/// they are sent. Each is an offset into the object and a length.
static std::vector<std::pair<std::int64_t, std::int64_t>>
spansOf(Memory &Heap, const Payload &Data) {
  std::vector<std::pair<std::int64_t, std::int64_t>> Spans;
  const Object *Target = Data.At.Target;
  std::int64_t Start = Data.At.Number.constant().value_or(-1);
  std::int64_t Bytes = Data.bytes().constant().value_or(0);
  // The engine follows no reals.
  if (!Target || Data.At.MaybeNull || Start < 0 ||
      Start > limits::BytesCarried || Bytes <= 0 ||
      Bytes > limits::BytesCarried || !Data.Type->Map || Data.Type->Anchor ||
      (Target->Element && !Target->Element->isIntegral() &&
       !Target->Element->is(ir::TypeKind::Record)))
    return Spans;
  const mpi::TypeMap &Map = *Data.Type->Map;
  if (std::abs(Map.extent()) > limits::BytesCarried || Map.trueBegin() < 0 ||
      Map.trueEnd() > limits::BytesCarried)
    return Spans;
  if (Data.Type->Basic && Data.Type->Predefined && Data.Type->isDense())
    Spans.emplace_back(Start, Bytes);
  else
    for (std::int64_t Index = 0;
         Index < Data.Count.constant() && Spans.size() < limits::SpansCarried;
         ++Index)
      Map.forEachRun(Start + Index * Map.extent(), [&](const auto &Run) {
        Spans.emplace_back(Run.Offset, Run.Count * Run.Basic->Size);
        return Spans.size() < limits::SpansCarried;
      });
  if (llvm::any_of(Spans, [&](const auto &Span) {
        return Heap.isInvalid(Value::pointer(Data.At.Target, Span.first),
                              Span.second);
      }))
    Spans.clear();
  return Spans;
}

/// Whether the value means the same in another process.
static bool canTravel(const Cell &Piece) {
  if (Piece.isUnknown())
    return Piece.Version != 0;
  const Value &Held = Piece.Holds;
  return Held.is(Value::Kind::Integer) && !Held.Number.hasAddress() &&
         (!Held.Named || Held.Named->Handle == mpi::HandleKind::None);
}

static Cell moved(Cell Piece, std::int64_t By) {
  if (Piece.isUnknown())
    Piece.Shift -= By;
  return Piece.over(Piece.Begin + By, Piece.End + By);
}

void pack(Memory &Heap, Payload &Sent) {
  auto Spans = spansOf(Heap, Sent);
  if (Spans.empty() || Heap.DistrustsDefaults)
    return;
  auto Packed = llvm::makeIntrusiveRefCnt<Contents>();
  llvm::IntrusiveRefCntPtr<Contents> Held = Heap.contents(*Sent.At.Target);
  std::int64_t Next = 0;
  for (auto [Begin, Length] : Spans) {
    for (const Cell &Piece : Held->pieces(Begin, Begin + Length))
      if (canTravel(Piece))
        Packed->write(moved(Piece, Next - Begin));
    Next += Length;
  }
  Sent.Values = std::move(Packed);
}

void unpack(Memory &Heap, const Payload &Sent, const Payload &Expected,
            const ir::Node &Site, unsigned Traits) {
  std::optional<SignatureMismatch> Differs = compareSignatures(Sent, Expected);
  if (!Sent.Values || Sent.isPickled() != Expected.isPickled() ||
      (Differs && Differs->Is != SignatureMismatch::Kind::LessSent))
    return;
  // A capacity that is not known is taken to suffice.
  Payload Filled = Expected;
  if (!Filled.Count.constant() && Filled.Type)
    Filled.Count = Sent.bytes().exactlyDividedBy(Filled.Type->Size);
  std::int64_t Next = 0;
  for (auto [Begin, Length] : spansOf(Heap, Filled)) {
    for (const Cell &Piece : Sent.Values->pieces(Next, Next + Length)) {
      if (!canTravel(Piece))
        continue;
      Cell Arrived = moved(Piece, Begin - Next);
      Arrived.Holds.Number = Arrived.Holds.Number.with(Traits);
      Arrived.Writer = Arrived.Holds.Origin = &Site;
      Heap.fill(Value::pointer(Expected.At.Target, Arrived.Begin),
                Arrived.End - Arrived.Begin, Arrived);
    }
    Next += Length;
  }
}

static Integer combine(Symbols &Algebra, Meaning Op, const Integer &A,
                       const Integer &B) {
  switch (Op) {
  case Meaning::Sum:
    return A + B;
  case Meaning::Product:
    return A * B;
  case Meaning::Minimum:
    return Algebra.apply(ir::Operator::Minimum, A, B);
  case Meaning::Maximum:
    return Algebra.apply(ir::Operator::Maximum, A, B);
  case Meaning::LogicalAnd:
    return (1 - Algebra.isZero(A)) * (1 - Algebra.isZero(B));
  case Meaning::LogicalOr:
    return 1 - Algebra.isZero(A) * Algebra.isZero(B);
  default:
    return {};
  }
}

static void reduce(Memory &Heap, const Operation &Own) {
  std::size_t Place = Own.Among->placeOf(Own.Rank);
  const Payload &Result = Own.Expected[Place];
  llvm::ArrayRef<Operation *> Parts = Own.At->Parts;
  if (Own.Called->Does == mpi::Effect::Scan)
    Parts = Parts.take_front(Place +
                             !Own.Called->Transfers.back().UnusedAtFirstRank);
  const ir::Type *Element =
      Result.At.View ? &withoutArrays(*Result.At.View) : nullptr;
  if (!Own.Op || Parts.empty() || !Element || !Element->isIntegral() ||
      !Result.Type || !Result.Type->Predefined ||
      Result.Type->Size != Element->Size ||
      Result.Count.constant().value_or(0) > limits::ElementsReduced ||
      llvm::any_of(Parts, [&](const Operation *Each) {
        return Each->Op != Own.Op || !Each->Data.Values ||
               compareSignatures(Each->Data, Result);
      }))
    return;
  for (std::int64_t Index = 0; Index < Result.Count.constant(); ++Index) {
    std::int64_t At = Index * Element->Size;
    Integer Total;
    for (const Operation *Each : Parts) {
      Cell Piece = Each->Data.Values->pieceAt(At, At + Element->Size);
      Integer Given = Piece.End == At + Element->Size && canTravel(Piece)
                          ? Heap.read(Piece, At, *Element).number()
                          : Integer();
      Total = Each == Parts.front()
                  ? Given
                  : combine(Heap.Algebra, Own.Op->Means, Total, Given);
      if (Given.isLost() || Total.isLost()) {
        Total = {};
        break;
      }
    }
    if (!Total.isLost() &&
        llvm::isIntN(Element->Size * 8, Total.constant().value_or(0)))
      Heap.store(Result.At.movedBy(At), Value::integer(Total), *Element,
                 &Own.site());
  }
}

void deliverCollective(Memory &Heap, const Operation &Own) {
  if (Own.Expected.empty())
    return;
  if (Own.Called->find(mpi::Role::Op)) {
    reduce(Heap, Own);
    return;
  }
  // A table with a number from each rank depends on the number of ranks.
  bool IsTable =
      Own.Called->Transfers.back().Form != mpi::Transfer::Shape::Single;
  for (const MatchedBlock &Each : blocksTo(Own))
    if (!compareSignatures(Each.Sent, Each.Expected))
      unpack(Heap, Each.Sent, Each.Expected, Own.site(),
             IsTable ? FromSize : 0);
}

void markRemotePointers(Memory &Heap, const MpiCall &Made,
                        const Footprint &Received) {
  const ir::Type *Record = Received.Memory.Element;
  const mpi::Constant *Named =
      Received.Type ? Received.Type->Predefined : nullptr;
  if (Received.Sends || Received.Matters != Significance::Sure || !Named ||
      Named->Size != 1 || Received.isPlaced() || !Record ||
      !Record->is(ir::TypeKind::Record) ||
      (Made.Called.Kind != mpi::Family::PointToPoint && Made.isRoot() != false))
    return;
  std::int64_t End = std::min({Made.leastOf(Received.Blocks[0].Count),
                               Record->Size, limits::BytesSearchedForPointers});
  for (std::int64_t At = 0; At < End;) {
    Leaf There = leafAt(*Record, At);
    if (There.Ty && There.Ty->is(ir::TypeKind::Pointer) &&
        At + There.Ty->Size <= End) {
      Value Stray = Heap.fresh(*There.Ty);
      Stray.Target->ReceivedBy = &Made.Site;
      Heap.store(Received.Buffer->Holds.movedBy(At), Stray, *There.Ty,
                 &Made.Site);
    }
    At = std::max(There.RunEnd, At + 1);
  }
}

} // namespace mpitidy::engine
