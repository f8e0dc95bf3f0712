// Lists, tuples and dictionaries. Their items are known one by one as long as
// their number is; then a list becomes a run of numbers or handles.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// A list that is made longer than this becomes a run.
constexpr std::int64_t MostItems = 32;

Value Lowering::container(Kind Is, Value Held) {
  Value Made{.Is = Is, .Object = create({.IsList = Is == Kind::List})};
  set({Made.Object, Contents}, std::move(Held));
  return Made;
}

/// One with the keyword arguments.
Value Lowering::dictionaryOf(const Arguments &Given) {
  Value All = Value::tuple({});
  for (const auto &[Keyword, Item] : Given.Named)
    llvm::append_values(All.Items, Value{.Is = Kind::Text, .Name = Keyword},
                        settle(Item));
  return container(Kind::Dictionary, All);
}

/// Anything but a list or a dictionary is its own contents.
Value Lowering::contentsOf(const Value &Whole) const {
  if (!Whole.is(Kind::List) && !Whole.is(Kind::Dictionary))
    return Whole;
  const Value *Held = find({Whole.Object, Contents});
  return Held ? *Held : Value();
}

/// The `Items` of a run that can hold these.
std::vector<Value> Lowering::sampleOf(ArrayRef<Value> Items) {
  if (Items.empty())
    return {};
  const Value &First = Items.front();
  bool IsScalar =
      First.is(Kind::Integer) || First.is(Kind::Real) || First.is(Kind::Handle);
  if (IsScalar && llvm::all_of(Items, [&](const Value &Each) {
        return Each.Is == First.Is && Each.Handle == First.Handle &&
               Each.IsTruth == First.IsTruth && !Each.Presence &&
               !Each.isComplex();
      }))
    return {{.Is = First.Is,
             .IsWeak = llvm::all_of(Items, std::mem_fn(&Value::IsWeak)),
             .IsTruth = First.IsTruth,
             .Handle = First.Handle}};
  // What other ranks have sent is most often their counts.
  if (llvm::any_of(Items, std::mem_fn(&Value::IsGathered)) &&
      llvm::all_of(Items, [](const Value &Each) {
        return Each.IsGathered || Each.is(Kind::Integer);
      }))
    return {{.IsPlain = true, .IsGathered = true}};
  // The places for requests are often filled with None first.
  const Value *Request = llvm::find_if(
      Items, [](const Value &Each) { return !Each.is(Kind::None); });
  if (Request != Items.end() && llvm::all_of(Items, [](const Value &Each) {
        return Each.is(Kind::None) || Each.Handle == HandleKind::Request;
      }))
    return {Value::handle(HandleKind::Request, nullptr)};
  return {{.IsPlain = llvm::all_of(Items, std::mem_fn(&Value::isData))}};
}

Value Lowering::newRun(Code Length, std::vector<Value> Sample) {
  Code List = allocate(literal(File.Pointer->Size), Types.Nothing);
  emit(Make->builtin(Builtin::ListCreate, Types.Nothing, List, Types.Index));
  if (ir::literalValue(Length) != 0)
    emit(Make->builtin(Builtin::ListResize, Types.Nothing, {List, Length},
                       Types.Index));
  return {.Is = Kind::Run, .Number = List, .Items = std::move(Sample)};
}

/// What a run of such elements holds for the item.
Code Lowering::store(const Value &Item, const Value &Sample) {
  if (Sample.is(Kind::Unknown))
    escape(Item);
  return token(Item);
}

Value Lowering::toRun(const Value &Items, std::vector<Value> Sample) {
  Value Made = newRun(literal(std::ssize(Items.Items)), std::move(Sample));
  if (Items.Items.empty())
    return Made;
  Code Data = sequenceOf(Made)->Data;
  for (auto [Index, Each] : llvm::enumerate(Items.Items))
    emit(Make->store(
        element(Data, literal(static_cast<std::int64_t>(Index)), Types.Index),
        store(Each, Made.Items[0]), Types.Index));
  return Made;
}

/// Its items in memory; a copy, unless it is a run or an array.
std::optional<Lowering::Sequence> Lowering::sequenceOf(const Value &Whole) {
  Value Held = contentsOf(Whole);
  if (Held.is(Kind::Run))
    return Sequence{
        hold(Make->builtin(Builtin::ListData, Types.pointerTo(Types.Index),
                           Held.Number, Types.Index)),
        hold(lengthOf(Held)), Types.Index,
        Held.Items.empty() ? Value::plain() : Held.Items[0]};
  if (const View *Array = Held.Elements.get()) {
    if (!Array->Type || !Array->Type->isNumeric() || Array->IsStrided ||
        !Array->HasShape || Array->Axes.size() != 1)
      return std::nullopt;
    Value Sample = Value::plain();
    if (Array->Type->Kind == ir::TypeKind::Integer)
      Sample = Value::of(Kind::Integer);
    return Sequence{Array->Data, Array->Size, File.typeOf(Array->Type), Sample};
  }
  if (Held.is(Kind::Range)) {
    Iteration Over = iterationOver(Held);
    Sequence All = *sequenceOf(
        newRun(hold(lengthOf(Held)), {{.Is = Kind::Integer, .IsWeak = true}}));
    count(All.Length, [&](Code Index) {
      emit(Make->store(element(All.Data, Index, Types.Index),
                       Over.At(Index).Number, Types.Index));
    });
    return All;
  }
  if (!Held.is(Kind::Tuple) || Whole.is(Kind::Dictionary) ||
      llvm::any_of(Held.Items, [](const Value &Each) {
        return !Each.mayBeInteger() && !Each.is(Kind::Real) &&
               !Each.is(Kind::Handle) && !Each.is(Kind::None);
      }))
    return std::nullopt;
  llvm::SaveAndRestore At(Make->Here, Held.Spelled ? Held.where() : Make->Here);
  std::int64_t Length = std::ssize(Held.Items);
  Sequence All{allocate(literal(Length * Types.Index->Size), Types.Index),
               literal(Length), Types.Index,
               Length ? sampleOf(Held.Items)[0] : Value::plain()};
  for (std::int64_t Index = 0; Index < Length; ++Index) {
    store(Held.Items[Index], All.Sample);
    emit(Make->store(element(Make->pointTo(All.Data, Types.Index),
                             literal(Index), Types.Index),
                     operand(Held.Items[Index], Types.Index), Types.Index));
  }
  return All;
}

Value Lowering::itemOf(const Sequence &All, Code Index) {
  Value Item = All.Sample;
  Code Loaded = Make->load(element(All.Data, Index, All.Element), All.Element);
  if (Item.is(Kind::Real) || !All.Element->isIntegral())
    emit(Loaded);
  else
    Item.Number =
        copy(Loaded, Item.is(Kind::Handle) ? File.Handle : Types.Index);
  return Item;
}

void Lowering::copyItems(const Sequence &From, Code To,
                         const ir::Type *Element) {
  // Whatever unknown items are, they are not what their tokens are.
  if (!Element->isIntegral() || !From.Element->isIntegral() ||
      Element->is(ir::TypeKind::Bool))
    emit(Make->builtin(Builtin::Fill, Types.Nothing,
                       {To, From.Length, unknown(Types.Nothing)}, Element));
  else if (From.Element->Size == Element->Size)
    emit(Make->builtin(
        Builtin::Copy, Types.Nothing,
        {To, From.Data,
         compute(Operator::Multiply, From.Length, literal(Element->Size))}));
  else
    count(From.Length, [&](Code Index) {
      Code Item =
          Make->load(element(From.Data, Index, From.Element), From.Element);
      emit(Make->store(element(To, Index, Element),
                       Make->make(NodeKind::Convert, Element, Item), Element));
    });
}

/// Null if it is not known.
Code Lowering::lengthOf(const Value &Whole) {
  Value Held = contentsOf(Whole);
  switch (Held.Is) {
  case Kind::Tuple:
    return literal(std::ssize(Held.Items) /
                   (Whole.is(Kind::Dictionary) ? 2 : 1));
  case Kind::Run:
    return hold(Make->builtin(Builtin::ListSize, Types.Index, Held.Number,
                              Types.Index));
  case Kind::Text:
    return Held.Number;
  case Kind::Array: {
    std::vector<Code> Shape = Held.Elements->shape();
    return Shape.empty() ? nullptr : Shape.front();
  }
  case Kind::Range: {
    Code Step = Held.Items[2].Number;
    Code Span =
        compute(Operator::Subtract, Held.Items[1].Number, Held.Items[0].Number);
    // Rounds up, whichever way it goes.
    if (ir::literalValue(Step) != 1)
      Span = compute(Operator::Subtract, literal(0),
                     arithmetic("FloorDiv",
                                compute(Operator::Subtract, literal(0), Span),
                                Step));
    return Held.IsNatural ? Span : compute(Operator::Maximum, Span, literal(0));
  }
  default:
    return nullptr;
  }
}

/// A negative index counts from the end.
Code Lowering::fromEnd(const Value &Index, Code Length) {
  Code Place = hold(token(Index));
  if (Index.IsNatural)
    return Place;
  Code IsNegative = compute(Operator::Less, Place, literal(0));
  return compute(Operator::Add, Place,
                 compute(Operator::Multiply, Length, IsNegative));
}

/// The first index, the count and the step that a slice selects.
std::optional<std::array<Code, 3>> Lowering::cut(const Value &Slice,
                                                 Code Length) {
  std::optional<std::int64_t> Step =
      Slice.Items[2].is(Kind::None) ? 1 : Slice.Items[2].constant();
  auto IsOpen = [&](unsigned End) { return Slice.Items[End].is(Kind::None); };
  if (Step == -1 && IsOpen(0) && IsOpen(1))
    return {{hold(compute(Operator::Subtract, Length, literal(1))), Length,
             literal(-1)}};
  if (Step ? *Step <= 0
           : !(Slice.Items[2].is(Kind::Integer) && Slice.Items[2].IsNatural))
    return std::nullopt;
  Code Stride = Step ? literal(*Step) : hold(Slice.Items[2].Number);
  auto Bound = [&](unsigned End) {
    const Value &Given = Slice.Items[End];
    if (IsOpen(End) || Given.constant() == 0)
      return End && IsOpen(End) ? Length : literal(0);
    Code Place = fromEnd(Given, Length);
    if (Given.constant().value_or(0) >= 0)
      Place = compute(Operator::Minimum, Place, Length);
    if (!Given.IsNatural && Given.constant().value_or(0) <= 0)
      Place = compute(Operator::Maximum, Place, literal(0));
    // An unknown bound may be None, which is known only if it is a number.
    return hold(Given.is(Kind::Integer)
                    ? Place
                    : select(isNone(Given), End ? Length : literal(0), Place));
  };
  Code First = Bound(0);
  Code Count = compute(Operator::Subtract, Bound(1), First);
  if (!IsOpen(0) && !IsOpen(1))
    Count = compute(Operator::Maximum, Count, literal(0));
  Count = compute(Operator::Divide,
                  compute(Operator::Add, Count,
                          compute(Operator::Subtract, Stride, literal(1))),
                  Stride);
  return {{First, hold(Count), Stride}};
}

/// Where a constant index or key puts its item among the `Items`.
std::optional<std::size_t> Lowering::placeOf(const Value &Whole,
                                             const Value &Index) {
  Value Held = contentsOf(Whole);
  std::int64_t Length = std::ssize(Held.Items);
  if (!Held.is(Kind::Tuple))
    return std::nullopt;
  if (Whole.is(Kind::Dictionary)) {
    for (std::int64_t Key = Length - 2; Key >= 0; Key -= 2)
      if (ir::literalValue(equal(Held.Items[Key], Index)) == 1)
        return Key + 1;
    return std::nullopt;
  }
  std::optional<std::int64_t> Place = Index.constant();
  if (!Place || *Place >= Length || *Place < -Length)
    return std::nullopt;
  return *Place + (*Place < 0 ? Length : 0);
}

Value Lowering::listItem(const Value &Whole, const Value &Index) {
  Value Held = contentsOf(Whole);
  if (std::optional<std::size_t> Place = placeOf(Whole, Index))
    return Held.Items[*Place];
  if (Index.mayBeInteger())
    if (std::optional<Sequence> All = sequenceOf(Whole))
      return itemOf(*All, fromEnd(Index, All->Length));
  bool IsPlain =
      Held.isData() && llvm::all_of(Held.Items, std::mem_fn(&Value::isData));
  // The container stays as it is, but any of its items may be handed on.
  if (Held.is(Kind::Tuple))
    escape(Held);
  return {.IsPlain = IsPlain};
}

Value Lowering::sliceList(const Value &Whole, const Value &Slice) {
  Value Held = contentsOf(Whole);
  Code Length = lengthOf(Whole);
  auto Part = Length ? cut(Slice, Length) : std::nullopt;
  if (!Part || Held.is(Kind::Range))
    return callHarmless(Whole, /*OnlyReads=*/true);
  auto [First, Count, Step] = *Part;
  if (Held.is(Kind::Tuple) && ir::literalValue(First) &&
      ir::literalValue(Count) && ir::literalValue(Step)) {
    Value Some = Value::tuple({});
    for (std::int64_t Index = 0; Index < Count->number(); ++Index)
      Some.Items.push_back(
          Held.Items[First->number() + Index * Step->number()]);
    return Whole.is(Kind::List) ? container(Kind::List, Some) : Some;
  }
  std::optional<Sequence> All =
      Whole.is(Kind::List) && ir::literalValue(Step) == 1 ? sequenceOf(Whole)
                                                          : std::nullopt;
  if (!All)
    return callHarmless(Whole, /*OnlyReads=*/true);
  Value Made = newRun(Count, {All->Sample});
  copyItems({element(All->Data, First, All->Element), Count, All->Element},
            sequenceOf(Made)->Data, Types.Index);
  return container(Kind::List, Made);
}

/// Makes the list a run that can take the items, if it is followed at all.
bool Lowering::admit(const Value &List, ArrayRef<Value> Items) {
  Value Held = contentsOf(List);
  if (Held.is(Kind::Unknown) || !List.is(Kind::List))
    return false;
  std::vector<Value> All = Held.Items;
  // A run of unknown items may have nothing but None in it.
  if (Held.is(Kind::Run) && Held.IsVacant)
    All = {Value::of(Kind::None)};
  llvm::append_range(All, Items);
  All = sampleOf(All);
  if (Held.is(Kind::Tuple)) {
    set({List.Object, Contents}, toRun(Held, All));
    return true;
  }
  if (!Held.Items.empty() && Held.Items[0].is(Kind::Handle) &&
      !All[0].is(Kind::Handle))
    escape(Held);
  Held.Items = All;
  Held.IsVacant = false;
  set({List.Object, Contents}, Held);
  return true;
}

void Lowering::setListItem(const Value &List, const Value &Index,
                           const Value &New) {
  Value Held = contentsOf(List);
  if (std::optional<std::size_t> Place = placeOf(List, Index)) {
    Held.Items[*Place] = New;
    set({List.Object, Contents}, Held);
  } else if (List.is(Kind::Dictionary) && Held.is(Kind::Tuple) &&
             (Index.constant() || (Index.is(Kind::Text) && Index.Name))) {
    llvm::append_values(Held.Items, Index, New);
    set({List.Object, Contents}, Held);
  } else if (Index.is(Kind::Integer) && admit(List, New)) {
    Sequence All = *sequenceOf(List);
    Code Place = element(All.Data, fromEnd(Index, All.Length), Types.Index);
    emit(Make->store(Place, store(New, All.Sample), Types.Index));
  } else {
    escape(List);
    escape(New);
    if (!New.isData())
      set({List.Object, Contents}, {});
  }
}

void Lowering::append(const Value &List, const Value &Item) {
  Value Held = contentsOf(List);
  if (Held.is(Kind::Tuple) && std::ssize(Held.Items) < MostItems) {
    Held.Items.push_back(settle(Item));
    set({List.Object, Contents}, Held);
  } else if (admit(List, Item)) {
    Held = contentsOf(List);
    Code New = store(Item, Held.Items[0]);
    emit(Make->store(Make->builtin(Builtin::ListAppend,
                                   Types.pointerTo(Types.Index), Held.Number,
                                   Types.Index),
                     New, Types.Index));
  } else {
    escape(Item);
    if (Held.IsPlain && !Item.isData())
      set({List.Object, Contents}, {});
  }
}

/// Concatenation and repetition.
Maybe Lowering::combineLists(StringRef Op, const Value &Left,
                             const Value &Right) {
  auto IsSequence = [](const Value &Each) {
    return Each.is(Kind::List) || Each.is(Kind::Tuple);
  };
  if (Op == "Mult" && IsSequence(Right) && !IsSequence(Left))
    return combineLists(Op, Right, Left);
  if (Op == "Add" && Left.is(Kind::Tuple) && Right.is(Kind::Tuple)) {
    Value Both = Left;
    llvm::append_range(Both.Items, Right.Items);
    return Both;
  }
  if (Op == "Add" && Left.is(Kind::List) && Right.is(Kind::List)) {
    Value Both = listFrom(Left);
    callListMethod(Both, "extend", {.Positional = {Right}});
    return Both;
  }
  Value Held = contentsOf(Left);
  if (Op != "Mult" || !IsSequence(Left) || !Held.is(Kind::Tuple) ||
      !Right.mayBeInteger())
    return std::nullopt;
  if (std::optional<std::int64_t> Times = Right.constant();
      Times && *Times <= MostItems / std::max(std::ssize(Held.Items), 1L)) {
    Value All = Value::tuple({});
    for (std::int64_t Done = 0; Done < *Times; ++Done)
      llvm::append_range(All.Items, Held.Items);
    // One literal in the source is now several items.
    for (Value &Each : All.Items)
      Each.Spelled = nullptr;
    return Left.is(Kind::List) ? container(Kind::List, All) : All;
  }
  if (Held.Items.size() != 1 || !Left.is(Kind::List))
    return std::nullopt;
  Value Made = newRun(literal(0), sampleOf(Held.Items));
  Made.IsVacant = Held.Items[0].is(Kind::None);
  emit(Make->builtin(
      Builtin::ListResize, Types.Nothing,
      {Made.Number, token(Right), store(Held.Items[0], Made.Items[0])},
      Types.Index));
  return container(Kind::List, Made);
}

Value Lowering::callListMethod(const Value &Whole, StringRef Name,
                               const Arguments &Given) {
  Value None = Value::of(Kind::None);
  if (Whole.is(Kind::List) && Name == "append" && Given.are(1)) {
    append(Whole, Given.Positional[0]);
    return None;
  }
  if (Whole.is(Kind::List) && Name == "extend" && Given.are(1)) {
    const Value &More = Given.Positional[0];
    if (Value Held = contentsOf(More);
        Held.is(Kind::Tuple) && !More.is(Kind::Dictionary)) {
      for (const Value &Each : Held.Items)
        append(Whole, Each);
      return None;
    }
    if (std::optional<Sequence> Added = sequenceOf(More);
        Added && admit(Whole, Added->Sample)) {
      Code Before = lengthOf(Whole);
      if (!contentsOf(Whole).Items[0].is(Kind::Handle) &&
          Added->Sample.is(Kind::Handle))
        escape(More);
      emit(Make->builtin(Builtin::ListResize, Types.Nothing,
                         {contentsOf(Whole).Number,
                          compute(Operator::Add, Before, Added->Length)},
                         Types.Index));
      copyItems(*Added, element(sequenceOf(Whole)->Data, Before, Types.Index),
                Types.Index);
      return None;
    }
  }
  if (Whole.is(Kind::List) && Name == "clear" &&
      !contentsOf(Whole).is(Kind::Unknown)) {
    set({Whole.Object, Contents}, Value::tuple({}));
    return None;
  }
  if (Whole.is(Kind::List) && Name == "copy")
    return listFrom(Whole);
  if (Value Held = contentsOf(Whole);
      Whole.is(Kind::Dictionary) && Held.is(Kind::Tuple) &&
      (Name == "keys" || Name == "values" || Name == "items")) {
    Value All = Value::tuple({});
    for (ArrayRef<Value> Rest = Held.Items; !Rest.empty();
         Rest = Rest.drop_front(2))
      All.Items.push_back(Name == "items" ? Value::tuple(Rest.take_front(2))
                                          : Rest[Name == "values"]);
    return All;
  }
  std::vector<Value> All = Given.all();
  All.push_back(Whole);
  Value Result = callHarmless(All, Name == "index" || Name == "count");
  if (!Result.IsPlain && Name != "index" && Name != "count" && Whole.Object)
    set({Whole.Object, Contents}, {});
  return Result;
}

} // namespace mpitidy::frontend::python
