#include "lib/engine/memory/Builtins.h"
#include "lib/ir/Intrinsics.h"

#include "lib/engine/Limits.h"
#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Layout.h"
#include "lib/engine/memory/Views.h"

#include "llvm/Support/xxhash.h"

namespace mpitidy::engine {

using ir::Builtin;
using ir::NodeKind;
using Arguments = llvm::ArrayRef<Value>;

Value allocate(Memory &Heap, const ir::Node &Call, const Integer &Bytes,
               const Cell &Background) {
  const ir::Type *Element = hasLayout(Call.Element) ? Call.Element : nullptr;
  Object &Made = Heap.create(Object::Kind::Heap,
                             Element ? &withoutArrays(*Element) : nullptr);
  // A negative size is a huge one, for which there is no memory to describe.
  bool Fails = Bytes.constant().value_or(0) < 0;
  Heap.begin(Made, Fails ? Integer() : Bytes, Background, &Call);
  return Value::pointer(&Made, 0, Element);
}

static Value reallocate(Memory &Heap, const ir::Node &Call, const Value &Old,
                        const Integer &Bytes) {
  Value New = allocate(Heap, Call, Bytes,
                       Old.isNull() ? Cell::of(Value::uninitialized())
                                    : Heap.unknownCell());
  if (Old.Target) {
    Integer Had = Heap.contents(*Old.Target)->Bytes;
    bool Grows = Heap.Now.Known.range(Bytes - Had).Low >= 0;
    Heap.copy(New, Old, Grows ? Had : Integer());
  }
  return New;
}

/// Runs `Iota`, `Sum` and the scans, which all keep a running total.
static Value runTotal(Memory &Heap, const ir::Node &Call, Arguments Given) {
  const ir::Type &Element = *Call.Element;
  bool IsScan =
      Call.is(Builtin::InclusiveScan) || Call.is(Builtin::ExclusiveScan);
  const Value &Output = IsScan ? Given[2] : Given[0];
  const ir::Type *Written = IsScan ? Output.View : &Element;
  Integer Length = Heap.Now.Known.simplify(toInteger(Heap, Given[1]));
  std::int64_t Count = Length.constant().value_or(-1);
  if (!Element.isIntegral() || !Written || !Written->isIntegral() ||
      Count < 0 || Count > limits::AlgorithmElements) {
    if (!Call.is(Builtin::Sum))
      Heap.forget(Output, Written ? Length * Written->Size : Integer());
    return Heap.fresh(*Call.Ty);
  }
  Integer Total =
      Call.is(Builtin::InclusiveScan) ? 0 : toInteger(Heap, Given.back());
  for (std::int64_t Index = 0; Index < Count; ++Index) {
    Integer Before = Total;
    Value From = Given[0].movedBy(Index * Element.Size);
    Integer Step =
        Call.is(Builtin::Iota) ? 1 : toInteger(Heap, Heap.load(From, Element));
    Total = Heap.Algebra.apply(ir::Operator::Add, Total, Step);
    if (!Call.is(Builtin::Sum))
      Heap.store(
          Output.movedBy(Index * Written->Size),
          Value::integer(Call.is(Builtin::InclusiveScan) ? Total : Before),
          *Written, &Call);
  }
  if (Call.is(Builtin::Sum) && Call.Ty->isIntegral())
    return Value::integer(Total.with(Length.traits() & FromSize));
  return Heap.fresh(*Call.Ty);
}

/// Gives equal results for equal arguments, as long as the memory that they
/// point to is unchanged.
static Value callPure(Memory &Heap, const ir::Node &Call, Arguments Given,
                      Interval Range) {
  std::uint64_t Tag = llvm::xxh3_64bits(Call.Name);
  Integer Key = 0;
  for (const Value &Each : Given) {
    Key = Heap.Algebra.function(Tag, Key, Heap.addressOf(Each));
    // What `argv` points to stays as it is, whatever runs in between.
    if (Each.Target && !Each.Target->is(Object::Kind::Foreign))
      Key = Heap.Algebra.function(Tag, Key, Heap.contents(*Each.Target)->Stamp);
    if (Call.Ty->is(ir::TypeKind::Pointer))
      Heap.escape(Each);
  }
  Integer Result =
      Heap.Algebra.function(~Tag, Key, 0, Range, Call.is(Builtin::ParseInput));
  if (const Symbol *Input = Result.symbol();
      Input && Input->IsInput && !Input->ReadFrom)
    Input->ReadFrom = &Call;
  if (Call.Ty->is(ir::TypeKind::Pointer))
    return Heap.pointerAt(Result, *Call.Ty);
  return Call.Ty->isIntegral() ? Value::integer(Result) : Value();
}

/// The string literal that the pointer points to the start of, or null.
static const ir::Node *literalAt(Memory &Heap, const Value &Text) {
  const ir::Node *Made =
      Text.Target ? Heap.contents(*Text.Target)->SizedBy : nullptr;
  return Made && Made->is(NodeKind::String) && Text.Number == 0 &&
                 Made->Name.find('\0') == std::string::npos
             ? Made
             : nullptr;
}

/// A number that equal texts share, for a literal or a word of the command
/// line. The user chooses a word, but it cannot equal two literals at once.
static std::optional<Integer> identifyText(Memory &Heap, const Value &Text) {
  if (const ir::Node *Literal = literalAt(Heap, Text))
    return static_cast<std::uint32_t>(llvm::xxh3_64bits(Literal->Name));
  const Symbol *Address =
      Text.Target && Text.Number == 0 ? Text.Target->Address : nullptr;
  constexpr unsigned Version = Symbols::ArgumentsVersion;
  if (!Address || Address->Left.isLost() ||
      Heap.Algebra.function(Version, Address->Left, Address->Right).symbol() !=
          Address)
    return std::nullopt;
  return Heap.Algebra.function(~Version, Integer(*Address), 0, {},
                               /*IsInput=*/true);
}

static Value compareStrings(Memory &Heap, const ir::Node &Call,
                            Arguments Given) {
  const ir::Node *Left = literalAt(Heap, Given[0]);
  const ir::Node *Right = literalAt(Heap, Given[1]);
  if (Left && Right)
    return Value::integer(llvm::StringRef(Left->Name).compare(Right->Name));
  const std::optional<Integer> One = identifyText(Heap, Given[0]);
  const std::optional<Integer> Other = identifyText(Heap, Given[1]);
  return One && Other ? Value::integer(*One - *Other)
                      : callPure(Heap, Call, Given, rangeOf(*Call.Ty));
}

static Value stringLength(Memory &Heap, const ir::Node &Call, Arguments Given) {
  if (const ir::Node *Literal = literalAt(Heap, Given[0]))
    return Value::integer(Literal->size() - 1);
  return callPure(Heap, Call, Given, Interval::atLeast(0));
}

/// The length of a text without its padding. The user chooses it if the text is
/// still as it was read.
static Value trimmedLength(Memory &Heap, const Value &Text) {
  const std::optional<std::int64_t> Start = Text.Number.constant();
  const Cell First =
      Text.Target && Start
          ? Heap.contents(*Text.Target)->pieceAt(*Start, *Start + 1)
          : Cell();
  if (!First.Writer || !First.Writer->is(Builtin::ReadInput))
    return Value::integer(Heap.Algebra.fresh(Interval::atLeast(0)));
  return Value::integer(Heap.Algebra.function(
      llvm::xxh3_64bits("len_trim"), First.Version, 0, Interval::atLeast(0),
      /*IsInput=*/true));
}

static void readInput(Memory &Heap, const ir::Node &Call,
                      const ir::Node &Address, const Value &Into) {
  const ir::Type *Ty = Into.View;
  if (!Ty || !Ty->isIntegral() || Ty->isByte()) {
    bool IsScalar = Ty && Ty->is(ir::TypeKind::Real);
    Heap.forget(Into, IsScalar ? Ty->Size : Integer());
    if (Ty && Ty->isByte()) {
      Cell First = Heap.unknownCell();
      First.Writer = &Call;
      Heap.fill(Into, 1, First);
    }
    return;
  }
  Symbol &Read = Heap.Algebra.create(rangeOf(*Ty));
  Read.IsInput = true;
  Read.ReadFrom = &Address;
  Heap.store(Into, Value::integer(Integer(Read)), *Ty, &Call);
}

Value runBuiltin(Memory &Heap, const ir::Node &Call, Arguments Given) {
  auto Number = [&](unsigned Index) {
    return Heap.Now.Known.simplify(toInteger(Heap, Given[Index]));
  };
  switch (Call.Does) {
  case Builtin::Allocate:
    return allocate(Heap, Call,
                    Call.MayCountElements && !Number(0).has(FromSizeOf)
                        ? Integer()
                        : Number(0),
                    Cell::of(Value::uninitialized()));
  case Builtin::AllocateZeroed:
    return allocate(Heap, Call, Number(0), Cell::of(Value::integer(0)));
  case Builtin::Reallocate:
    return reallocate(Heap, Call, Given[0], Number(1));
  case Builtin::Free:
  case Builtin::Read:
    return {};
  case Builtin::Forget:
    if (Given[0].Target)
      Heap.forget(*Given[0].Target);
    return {};
  case Builtin::Thread:
  case Builtin::Device:
    return Heap.fresh(*Call.Ty);
  case Builtin::Pack:
    return pack(Heap, Call, Given);
  case Builtin::Copy:
    Heap.copy(Given[0], Given[1], Number(2));
    return Given[0];
  case Builtin::SetBytes:
    Heap.fill(Given[0], Number(2),
              Number(1) == 0 ? Cell::of(Value::integer(0))
                             : Heap.unknownCell());
    return Given[0];
  case Builtin::Fill:
    if (Number(1).constant().value_or(0) < 0)
      return Heap.fresh(*Call.Ty);
    Heap.fill(Given[0], Number(1) * Call.Element->Size,
              Given[2].is(Value::Kind::Unknown)
                  ? Heap.unknownCell()
                  : Cell::of(Given[2], Call.Element->Size, &Call));
    return Heap.fresh(*Call.Ty);
  case Builtin::Iota:
  case Builtin::Sum:
  case Builtin::InclusiveScan:
  case Builtin::ExclusiveScan:
    return runTotal(Heap, Call, Given);
  case Builtin::Overwrite:
  case Builtin::ReadInput:
    for (auto [Address, Each] : llvm::zip(Call.Operands, Given)) {
      if (Call.is(Builtin::ReadInput) && Each.Target)
        readInput(Heap, Call, *Address, Each);
      else if (Each.Target)
        Heap.forget(Each);
    }
    return Heap.fresh(*Call.Ty);
  case Builtin::Pure:
    if (std::optional<Value> Result = runArrayIntrinsic(Heap, Call, Given))
      return *Result;
    if (Call.Name == ir::ComparesStrings && Given.size() == 2)
      return compareStrings(Heap, Call, Given);
    return callPure(Heap, Call, Given, rangeOf(*Call.Ty));
  case Builtin::ParseInput:
    if (Call.Name == "len_trim" && Given.size() == 1)
      return trimmedLength(Heap, Given[0]);
    return callPure(Heap, Call, Given, rangeOf(*Call.Ty));
  case Builtin::StringLength:
    return stringLength(Heap, Call, Given);
  default:
    return runListBuiltin(Heap, Call, Given);
  }
}

} // namespace mpitidy::engine
