// Expressions, attributes and subscripts.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

Value Lowering::evaluate(const Tree &Expression) {
  llvm::SaveAndRestore At(Make->Here,
                          Expression.Where ? Expression.Where : Make->Here);
  Value Result = evaluateBare(Expression);
  Result.Spelled = &Expression;
  return Result;
}

Value Lowering::evaluateBare(const Tree &Expression) {
  auto Literal = [&](std::int64_t Number) {
    return Value{.Is = Kind::Integer,
                 .IsWeak = true,
                 .IsTruth = Expression.is(Form::Truth),
                 .IsNatural = Number >= 0,
                 .Number = Make->spelled(literal(Number), Expression.Where)};
  };
  switch (Expression.Is) {
  case Form::Absent:
  case Form::None:
    return Value::of(Kind::None);
  case Form::Integer:
  case Form::Truth:
    return Literal(std::stoll(Expression.Text));
  case Form::Real:
    return {.Is = Kind::Real,
            .IsWeak = true,
            .Type = Expression.Text == "j" ? findDtype("complex") : nullptr};
  case Form::Text:
    return {.Is = Kind::Text,
            .Number = literal(std::ssize(Expression.Text)),
            .Name = Expression.Text};
  case Form::Bytes: {
    Value Length = Value::integer(literal(std::stoll(Expression.Text)));
    Value Made = makeBytes(findDtype("uint8"), Length);
    fillArray(*Made.Elements, {});
    return Made;
  }
  case Form::Ellipsis:
    return Value::library("builtins.Ellipsis");
  case Form::Format:
    for (const Tree &Each : Expression.Children)
      if (Value Part = evaluate(Each); Part.is(Kind::Array))
        readArray(*Part.Elements);
    return Value::of(Kind::Text);
  case Form::Name:
    return lookUp(Expression.Text);
  case Form::Attribute:
    return attribute(evaluate(Expression[0]), Expression.Text);
  case Form::Subscript: {
    Value Whole = evaluate(Expression[0]);
    return subscript(Whole, evaluate(Expression[1]));
  }
  case Form::Call:
    return call(Expression);
  case Form::Lambda:
    return define(Expression);
  case Form::Walrus: {
    Value New = settle(evaluate(Expression[1]));
    assign(Expression[0], New);
    return New;
  }
  case Form::Unary:
    if (Expression.Text == "Not")
      return Value::truth(condition(Expression));
    if (Expression.Text == "USub" && Expression[0].is(Form::Integer))
      return Literal(-std::stoll(Expression[0].Text));
    return unary(Expression.Text, evaluate(Expression[0]));
  case Form::Binary: {
    Value Left = evaluate(Expression[0]);
    return binary(Expression.Text, Left, evaluate(Expression[1]));
  }
  case Form::Logical:
    return logical(Expression, 0);
  case Form::Compare:
    return compareChain(Expression, evaluate(Expression[0]), 1);
  case Form::Conditional: {
    llvm::SaveAndRestore NoStatement(Active.Statement, {});
    return choose(
        condition(Expression[0]), [&] { return evaluate(Expression[1]); },
        [&] { return evaluate(Expression[2]); });
  }
  case Form::List:
    if (llvm::any_of(Expression.Children,
                     [](const Tree &Each) { return Each.is(Form::Starred); }))
      return spliceList(Expression);
    [[fallthrough]];
  case Form::Slice:
  case Form::Tuple:
  case Form::Set:
  case Form::Dict:
    return evaluateItems(Expression);
  case Form::Comprehension:
    return comprehend(Expression);
  case Form::Yield:
    return callUnseen(evaluate(Expression[0]));
  default:
    return skip(Expression);
  }
}

Value Lowering::evaluateItems(const Tree &Display) {
  Value All = Value::tuple({});
  bool IsKnown = !Display.is(Form::Set);
  for (const Tree &Each : Display.Children) {
    Value Item = settle(evaluate(Each.is(Form::Starred) ? Each[0] : Each));
    bool IsKey = Display.is(Form::Dict) && All.Items.size() % 2 == 0;
    if (Value Held = contentsOf(Item); Each.is(Form::Starred) &&
                                       Held.is(Kind::Tuple) &&
                                       !Item.is(Kind::Dictionary)) {
      llvm::append_range(All.Items, Held.Items);
      continue;
    }
    IsKnown &= !Each.is(Form::Starred) && (!IsKey || Item.constant() ||
                                           (Item.is(Kind::Text) && Item.Name));
    All.Items.push_back(std::move(Item));
  }
  if (!IsKnown) {
    escape(All);
    All = {.IsPlain = llvm::all_of(All.Items, std::mem_fn(&Value::isData))};
  }
  if (Display.is(Form::Slice))
    All.Is = Kind::Slice;
  if (Display.is(Form::List) || Display.is(Form::Dict))
    return container(Display.is(Form::List) ? Kind::List : Kind::Dictionary,
                     All);
  return All;
}

/// `[0, *rest]`.
Value Lowering::spliceList(const Tree &Display) {
  Value Made = container(Kind::List, Value::tuple({}));
  for (const Tree &Each : Display.Children) {
    if (Each.is(Form::Starred))
      callListMethod(Made, "extend", {.Positional = {evaluate(Each[0])}});
    else
      append(Made, evaluate(Each));
  }
  return Made;
}

Value Lowering::logical(const Tree &Expression, std::size_t First) {
  llvm::SaveAndRestore NoStatement(Active.Statement, {});
  Value Left = evaluate(Expression[First]);
  if (First + 1 == Expression.Children.size())
    return Left;
  Left = settle(Left);
  Code Holds = truth(Left);
  return choose(
      Expression.Text == "And" ? Holds : negate(Holds),
      [&] { return logical(Expression, First + 1); }, [&] { return Left; });
}

Code Lowering::conjoin(Code Left, bool IsAnd, function_ref<Code()> Right) {
  if (std::optional<std::int64_t> Known = ir::literalValue(Left))
    return (*Known != 0) == IsAnd ? Right() : Left;
  State Before = Now;
  Code Second = nullptr;
  ir::Node *Steps = blockOf([&] { Second = Right(); });
  if (Now.Live && Now.Slots == Before.Slots) {
    if (!Steps->Operands.empty()) {
      Steps->Operands.push_back(Second);
      Steps->Ty = Second->Ty;
      Second = Steps;
    }
    return Make->make(IsAnd ? NodeKind::And : NodeKind::Or, Types.Truth,
                      {Left, Second});
  }
  std::vector<Arrival> Paths{{std::move(Now), Steps}, {Before, block()}};
  within(Paths[0], [&] { set(Yielded, Value::truth(Second)); });
  within(Paths[1], [&] { set(Yielded, Value::truth(literal(!IsAnd))); });
  emit(Make->action(NodeKind::If, {IsAnd ? Left : negate(Left), Paths[0].Tail,
                                   Paths[1].Tail}));
  join(std::move(Paths));
  return truth(takeYielded());
}

Code Lowering::condition(const Tree &Expression) {
  llvm::SaveAndRestore At(Make->Here,
                          Expression.Where ? Expression.Where : Make->Here);
  if (Expression.is(Form::Unary, "Not"))
    return negate(condition(Expression[0]));
  if (!Expression.is(Form::Logical)) {
    Value Tested = evaluate(Expression);
    // A container that is not followed may fill or empty between two tests.
    bool MayChange = Tested.is(Kind::Unknown) && Expression.is(Form::Name) &&
                     File.Text.HasMethodsCalled.contains(Expression.Text);
    return MayChange ? unknown() : truth(Tested);
  }
  Code All = condition(Expression[0]);
  for (const Tree &Each : llvm::drop_begin(Expression.Children))
    All =
        conjoin(All, Expression.Text == "And", [&] { return condition(Each); });
  return All;
}

Value Lowering::attribute(const Value &Owner, StringRef Name) {
  if (Owner.is(Kind::Library)) {
    const Dtype *Type = dtypeOf(Owner);
    Maybe Found = Type ? describeDtype(*Type, Name) : std::nullopt;
    return Found ? *Found : libraryMember(*Owner.Name, Name);
  }
  if (Owner.is(Kind::Array))
    return arrayAttribute(Owner, Name);
  if (Owner.is(Kind::Integer) && Name == "value")
    return Owner;
  if (Owner.is(Kind::Status))
    return statusField(Owner, Name);
  if (Owner.is(Kind::Instance) && Name == "__dict__") {
    escape(Owner);
    forgetData(Owner.Object);
  }
  if (Owner.is(Kind::Instance) || (Owner.is(Kind::Unknown) && Owner.Object)) {
    if (const Value *Found = find({Owner.Object, Name}))
      return *Found;
    Missed.insert({Owner.Object, Name});
  }
  if (Maybe Found = recallAttribute(Owner, Name))
    return *Found;
  if (Maybe Found = mpiProperty(Owner, Name))
    return *Found;
  if (Owner.is(Kind::Instance) || Owner.is(Kind::Class)) {
    Maybe Found = findInClass(
        Owner.is(Kind::Class) ? Owner : *Objects[Owner.Object].Class, Name,
        Owner);
    if (Found && Found->is(Kind::Function) &&
        Found->Definition->isDecorated("property"))
      return callFunction(*Found, {});
    return Found.value_or(Value());
  }
  if (Owner.IsOptions || (Owner.is(Kind::Unknown) && Owner.Number &&
                          File.Text.isCommunicator(Name)))
    return {.IsPlain = Owner.IsOptions, .Number = pure(Name, token(Owner))};
  // A method of it can be called from anywhere.
  if (!Owner.is(Kind::Handle) || isMethodName(Name) || Name == "free")
    escape(Owner);
  return {.IsPlain = Owner.isData() && !Owner.is(Kind::List)};
}

void Lowering::setAttribute(const Value &Owner, StringRef Name,
                            const Value &New) {
  bool HasSlots =
      Owner.is(Kind::Instance) || (Owner.is(Kind::Unknown) && Owner.Object);
  if (Owner.is(Kind::Instance) &&
      findInClass(*Objects[Owner.Object].Class, Name, Owner)
          .value_or(Value())
          .is(Kind::Function)) {
    callUnseen({Owner, New});
    return;
  }
  if (!HasSlots || Objects[Owner.Object].IsOpen)
    escape(New);
  if (HasSlots)
    set({Owner.Object, Name}, settle(New));
  else if (Owner.is(Kind::Array))
    forgetArray(Owner);
  else
    escape(Owner);
}

Value Lowering::subscript(const Value &Whole, const Value &Index) {
  switch (Whole.Is) {
  case Kind::Array:
    return indexArray(Whole, Index, /*Loads=*/true);
  case Kind::List:
  case Kind::Tuple:
  case Kind::Range:
    return Index.is(Kind::Slice) ? sliceList(Whole, Index)
                                 : listItem(Whole, Index);
  case Kind::Dictionary:
    return listItem(Whole, Index);
  case Kind::Text:
    return Value::of(Kind::Text);
  case Kind::Instance:
    return callSpecial(Whole, "__getitem__", {.Positional = {Index}});
  default:
    if (Whole.is(Kind::Library, "numpy.s_"))
      return Index;
    if (Whole.is(Kind::Library, "sys.argv") && Index.constant())
      return {.IsPlain = true,
              .IsOptions = true,
              .Number = pure("argv", Index.Number)};
    // Reading an item is no call, but whoever calls the item may be.
    return {.IsPlain = Whole.isData()};
  }
}

void Lowering::setSubscript(const Value &Whole, const Value &Index,
                            const Value &New) {
  if (Whole.is(Kind::Array)) {
    setArrayItem(Whole, Index, New);
  } else if (Whole.is(Kind::List) || Whole.is(Kind::Dictionary)) {
    setListItem(Whole, Index, settle(New));
  } else if (Whole.is(Kind::Instance)) {
    callSpecial(Whole, "__setitem__", {.Positional = {Index, New}});
  } else {
    escape(New);
    clobber();
  }
}

} // namespace mpitidy::frontend::python
