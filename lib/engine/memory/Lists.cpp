// A list holds a pointer to a separate object for its elements, whose size
// gives the list's length.

#include "lib/engine/memory/Arithmetic.h"
#include "lib/engine/memory/Builtins.h"
#include "lib/engine/memory/Layout.h"

namespace mpitidy::engine {

using ir::Builtin;

namespace {

class List {
public:
  List(Memory &Heap, const ir::Node &Call, Value Address)
      : Heap(Heap), Call(Call), Address(std::move(Address)),
        Stride(std::max<std::int64_t>(Call.Element->Size, 1)) {
    PointerType.Kind = ir::TypeKind::Pointer;
    PointerType.Size = 8;
    PointerType.Element = Call.Element;
  }

  Value create(const Integer &Length, const Cell &Background) {
    const ir::Type *View = hasLayout(Call.Element) ? Call.Element : nullptr;
    Object &Elements = Heap.create(Object::Kind::Elements,
                                   View ? &withoutArrays(*View) : nullptr);
    Elements.Spare = Call.HasTerminator;
    Heap.begin(Elements, Length * Stride, Background, &Call);
    Value First = Value::pointer(&Elements, 0, View);
    setData(First);
    return First;
  }

  Value data() {
    Value First = Heap.load(Address, PointerType);
    if (!First.Target || First.MaybeNull)
      return create({}, Heap.unknownCell());
    First.Target->Spare = Call.HasTerminator;
    return First;
  }

  void setData(const Value &First) {
    Heap.store(Address, First, PointerType, &Call);
  }

  Integer size() {
    Object &Elements = *data().Target;
    Integer Length = Heap.contents(Elements)->Bytes.exactlyDividedBy(Stride);
    if (Length.isLost()) {
      Length = Heap.Algebra.fresh(Interval::atLeast(0));
      Heap.modify(Elements).Bytes = Length * Stride;
    }
    return Length;
  }

  void resize(const Integer &Length, const Cell &Added) {
    Integer Before = Heap.Now.Known.simplify(size());
    Value First = data();
    Interval Growth = Heap.Now.Known.range(Length - Before);
    First.Target->MayHaveRoom |= Growth.Low < 0 && Before != 0;
    Contents &Held = Heap.modify(*First.Target);
    Held.Bytes =
        Length.constant().value_or(0) < 0 ? Integer() : Length * Stride;
    Held.SizedBy = &Call;
    Held.ReservedBy = Length == Before ? Held.ReservedBy : nullptr;
    if (Before == 0 || Growth.Low > 0)
      Heap.fill(First.movedBy(Before * Stride), (Length - Before) * Stride,
                Added);
    else if (Growth.High > 0)
      forget(*First.Target, Added);
  }

  Value append() {
    Integer Before = size();
    const ir::Node *Reserved = Heap.contents(*data().Target)->ReservedBy;
    resize(Before + 1, Cell::of(Value::uninitialized()));
    Heap.modify(*data().Target).ReservedBy = Reserved;
    return data().movedBy(Before * Stride);
  }

  void assign(const Value &From, const Integer &Length) {
    Heap.copy(create(Length, Heap.unknownCell()), From, Length * Stride);
  }

  Cell patternOf(llvm::ArrayRef<Value> Optional) {
    if (Optional.empty() || Optional[0].is(Value::Kind::Unknown))
      return Heap.unknownCell();
    return Cell::of(Optional[0], Optional[0].constant() == 0 ? 0 : Stride,
                    &Call);
  }

private:
  void forget(Object &Elements, const Cell &MayHold) {
    Heap.escape(MayHold.Holds);
    Heap.forget(Elements);
  }

  Memory &Heap;
  const ir::Node &Call;
  Value Address;
  std::int64_t Stride;
  ir::Type PointerType;
};

} // namespace

Value runListBuiltin(Memory &Heap, const ir::Node &Call,
                     llvm::ArrayRef<Value> Given) {
  List Self(Heap, Call, Given[0]);
  auto Length = [&](unsigned Index) {
    return Heap.Now.Known.simplify(toInteger(Heap, Given[Index]));
  };
  switch (Call.Does) {
  case Builtin::ListCreate:
    // The rest of the list object is the library's, and has been written.
    if (Given[0].View && Given[0].View->is(ir::TypeKind::List))
      Heap.forget(Given[0], Given[0].View->Size);
    Self.create(0, Heap.unknownCell());
    break;
  case Builtin::ListData:
    return Self.data();
  case Builtin::ListSize:
    return Value::integer(Self.size());
  case Builtin::ListResize:
    Self.resize(Length(1), Self.patternOf(Given.drop_front(2)));
    break;
  case Builtin::ListReserve:
    Self.data().Target->MayHaveRoom = true;
    Heap.modify(*Self.data().Target).ReservedBy = &Call;
    break;
  case Builtin::ListAppend:
    return Self.append();
  case Builtin::ListAssign:
    Self.assign(Given[1], Length(2));
    break;
  case Builtin::ListSwap: {
    List Other(Heap, Call, Given[1]);
    Value Mine = Self.data();
    Self.setData(Other.data());
    Other.setData(Mine);
    break;
  }
  default:
    Self.data().Target->MayHaveRoom = true;
    Heap.forget(*Self.data().Target);
    Heap.modify(*Self.data().Target).Bytes = {};
  }
  return Heap.fresh(*Call.Ty);
}

} // namespace mpitidy::engine
