#include "lib/frontend/python/lowering/Expressions.h"

#include "lib/frontend/python/lowering/Calls.h"
#include "lib/frontend/python/lowering/Definitions.h"
#include "lib/frontend/python/lowering/Imports.h"
#include "lib/frontend/python/lowering/Names.h"
#include "lib/frontend/python/lowering/Operators.h"
#include "lib/frontend/python/lowering/Statements.h"
#include "lib/frontend/python/tables/Methods.h"
#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Dtypes.h"
#include "lib/frontend/python/values/Joins.h"
#include "lib/frontend/python/values/Lists.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

/// A display of a tuple, a list, a set or a dictionary, or a slice.
static Value evaluateItems(Lowering &L, const Tree &Display) {
  Value All = Value::tuple({});
  bool IsKnown = !Display.is(Form::Set);
  for (const Tree &Each : Display.Children) {
    Value Item =
        L.Env.materialize(evaluate(L, Each.is(Form::Starred) ? Each[0] : Each));
    bool IsKey = Display.is(Form::Dict) && All.Items.size() % 2 == 0;
    if (Value Held = L.Env.contentsOf(Item); Each.is(Form::Starred) &&
                                             Held.is(Kind::Tuple) &&
                                             !Item.is(Kind::Dictionary)) {
      llvm::append_range(All.Items, Held.Items);
      continue;
    }
    IsKnown &= !Each.is(Form::Starred) &&
               (!IsKey || Item.constant() ||
                (Item.is(Kind::Library) && dtypeOf(L.Env, Item)) ||
                (Item.is(Kind::Text) && Item.Name));
    All.Items.push_back(std::move(Item));
  }
  if (!IsKnown) {
    L.Outside.escape(All);
    All = {.IsPlain = llvm::all_of(All.Items, std::mem_fn(&Value::isData))};
  }
  if (Display.is(Form::Slice))
    All.Is = Kind::Slice;
  if (Display.is(Form::List) || Display.is(Form::Dict))
    return L.Env.container(
        Display.is(Form::List) ? Kind::List : Kind::Dictionary, All);
  return All;
}

/// A list with starred items, such as `[0, *rest]`.
static Value spliceList(Lowering &L, const Tree &Display) {
  Value Made = L.Env.container(Kind::List, Value::tuple({}));
  for (const Tree &Each : Display.Children) {
    if (Each.is(Form::Starred))
      extendList(L.Env, Made, evaluate(L, Each[0]));
    else
      appendItem(L.Env, Made, evaluate(L, Each));
  }
  return Made;
}

/// `and` or `or`, from the operand `First` on.
static Value evaluateLogical(Lowering &L, const Tree &Expression,
                             std::size_t First) {
  llvm::SaveAndRestore NoStatement(L.Emit.Statement, {});
  Value Left = evaluate(L, Expression[First]);
  if (First + 1 == Expression.Children.size())
    return Left;
  Left = L.Env.materialize(Left);
  Code Holds = truthOf(L.Env, Left);
  return branch(
      L.Env, Expression.Text == "And" ? Holds : L.Emit.negate(Holds),
      [&] { return evaluateLogical(L, Expression, First + 1); },
      [&] { return Left; });
}

static Value evaluateByForm(Lowering &L, const Tree &Expression) {
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  auto Literal = [&](std::int64_t Number) {
    return Value{.Is = Kind::Integer,
                 .IsWeak = true,
                 .IsTruth = Expression.is(Form::Truth),
                 .IsNatural = Number >= 0,
                 .Number =
                     Emit.spelled(Emit.literal(Number), Expression.Where)};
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
            .Number = Emit.literal(std::ssize(Expression.Text)),
            .Name = Expression.Text};
  case Form::Bytes: {
    Value Length = Value::integer(Emit.literal(std::stoll(Expression.Text)));
    Value Made = makeBytes(Env, findDtype("uint8"), Length);
    fillArray(Env, *Made.Elements, {});
    return Made;
  }
  case Form::Ellipsis:
    return Value::library("builtins.Ellipsis");
  case Form::Format:
    for (const Tree &Each : Expression.Children)
      if (Value Part = evaluate(L, Each); Part.is(Kind::Array))
        readArray(Emit, *Part.Elements);
    return Value::of(Kind::Text);
  case Form::Name:
    return lookUp(L, Expression.Text);
  case Form::Attribute:
    return getAttribute(L, evaluate(L, Expression[0]), Expression.Text);
  case Form::Subscript: {
    Value Whole = evaluate(L, Expression[0]);
    return getSubscript(L, Whole, evaluate(L, Expression[1]));
  }
  case Form::Call:
    return evaluateCall(L, Expression);
  case Form::Lambda:
    return define(L, Expression);
  case Form::Walrus: {
    Value New = Env.materialize(evaluate(L, Expression[1]));
    assignTarget(L, Expression[0], New);
    return New;
  }
  case Form::Unary:
    if (Expression.Text == "Not")
      return Value::truth(evaluateCondition(L, Expression));
    if (Expression.Text == "USub" && Expression[0].is(Form::Integer))
      return Literal(-std::stoll(Expression[0].Text));
    return unaryOperator(L, Expression.Text, evaluate(L, Expression[0]));
  case Form::Binary: {
    Value Left = evaluate(L, Expression[0]);
    return binaryOperator(L, Expression.Text, Left, evaluate(L, Expression[1]));
  }
  case Form::Logical:
    return evaluateLogical(L, Expression, 0);
  case Form::Compare:
    return compareChain(L, Expression, evaluate(L, Expression[0]), 1);
  case Form::Conditional: {
    llvm::SaveAndRestore NoStatement(Emit.Statement, {});
    return branch(
        Env, evaluateCondition(L, Expression[0]),
        [&] { return evaluate(L, Expression[1]); },
        [&] { return evaluate(L, Expression[2]); });
  }
  case Form::List:
    if (llvm::any_of(Expression.Children,
                     [](const Tree &Each) { return Each.is(Form::Starred); }))
      return spliceList(L, Expression);
    [[fallthrough]];
  case Form::Slice:
  case Form::Tuple:
  case Form::Set:
  case Form::Dict:
    return evaluateItems(L, Expression);
  case Form::Comprehension:
    return L.Loops.lowerComprehension(Expression);
  case Form::Yield:
    return L.Outside.callUnseen(evaluate(L, Expression[0]));
  default:
    return skipCode(L, Expression);
  }
}

Value evaluate(Lowering &L, const Tree &Expression) {
  llvm::SaveAndRestore At(L.Emit.Here,
                          Expression.Where ? Expression.Where : L.Emit.Here);
  Value Result = evaluateByForm(L, Expression);
  Result.Spelled = &Expression;
  if (Result.is(Kind::Unknown) && !Result.Origin)
    Result.Origin = &Expression;
  return Result;
}

Code evaluateCondition(Lowering &L, const Tree &Expression) {
  Emitter &Emit = L.Emit;
  llvm::SaveAndRestore At(Emit.Here,
                          Expression.Where ? Expression.Where : Emit.Here);
  if (Expression.is(Form::Unary, "Not"))
    return Emit.negate(evaluateCondition(L, Expression[0]));
  if (!Expression.is(Form::Logical)) {
    Value Tested = evaluate(L, Expression);
    // A container that is not followed may fill or empty between two tests.
    bool MayChange = Tested.is(Kind::Unknown) && Expression.is(Form::Name) &&
                     L.Env.text().HasMethodsCalled.contains(Expression.Text);
    return MayChange ? Emit.unknown() : truthOf(L.Env, Tested);
  }
  Code All = evaluateCondition(L, Expression[0]);
  for (const Tree &Each : llvm::drop_begin(Expression.Children))
    All = shortCircuit(L.Env, All, Expression.Text == "And",
                       [&] { return evaluateCondition(L, Each); });
  return All;
}

Value getAttribute(Lowering &L, const Value &Owner, StringRef Name) {
  if (Maybe Found = L.Library.attribute(L, Owner, Name))
    return *Found;
  if (Owner.is(Kind::Integer) && Name == "value")
    return Owner;
  if (Owner.is(Kind::Module))
    return moduleMember(L, {Owner.Object, Name});

  if (Owner.is(Kind::Instance) && Name == "__dict__") {
    L.Outside.escape(Owner);
    L.Outside.forgetData(Owner.Object);
  }
  if (Owner.is(Kind::Instance) || (Owner.is(Kind::Unknown) && Owner.Object)) {
    if (const Value *Found = L.Env.find({Owner.Object, Name}))
      return *Found;
    L.Env.ReadUnbound.insert({Owner.Object, Name});
  }
  if (Maybe Found = L.Setup && L.Root == RootKind::Function
                        ? L.Setup->attributeOfSelf(Owner, Name)
                        : std::nullopt)
    return *Found;
  if (Maybe Found = L.Library.handleProperty(L, Owner, Name))
    return *Found;
  if (Owner.is(Kind::Instance) || Owner.is(Kind::Class)) {
    Maybe Found = findInClass(
        L, Owner.is(Kind::Class) ? Owner : *L.Env.object(Owner.Object).Class,
        Name, Owner);
    if (Found && Found->is(Kind::Function) &&
        Found->Definition->isDecorated("property"))
      return L.Calls.call(*Found, {});
    return Found.value_or(Value());
  }
  if (Owner.IsOptions || (Owner.is(Kind::Unknown) && Owner.Number &&
                          L.Env.text().isCommunicator(Name)))
    return {.IsPlain = Owner.IsOptions,
            .Number = L.Emit.pure(Name, tokenOf(L.Emit, Owner))};
  // The attribute may be a bound method, which can be called from anywhere.
  if (!Owner.is(Kind::Handle) || isMethodName(Name) || Name == "free")
    L.Outside.escape(Owner);
  return {.IsPlain = Owner.isData() && !Owner.is(Kind::List),
          .Number = Name == "size" && Owner.is(Kind::Unknown)
                        ? measure(L.Env, Name, Owner)
                        : nullptr};
}

void setAttribute(Lowering &L, const Value &Owner, StringRef Name,
                  const Value &New) {
  Environment &Env = L.Env;
  bool HasSlots = Owner.is(Kind::Instance) ||
                  (Owner.is(Kind::Unknown) && Owner.Object) ||
                  (Owner.is(Kind::Module) && Env.isImported(Owner.Object));
  if (Owner.is(Kind::Instance) &&
      findInClass(L, *Env.object(Owner.Object).Class, Name, Owner)
          .value_or(Value())
          .is(Kind::Function)) {
    L.Outside.callUnseen({Owner, New});
    return;
  }
  if (Owner.is(Kind::Unknown) && (Name == "size" || Name == "shape"))
    L.Outside.noteWrite();
  if (!HasSlots || Env.object(Owner.Object).IsOpen)
    L.Outside.escape(New);
  if (HasSlots)
    Env.set({Owner.Object, Name}, Env.materialize(New));
  else if (Owner.is(Kind::Array))
    L.Outside.forgetArray(Owner);
  else
    L.Outside.escape(Owner);
}

static Value selectItem(Lowering &L, const Value &Whole, const Value &Index) {
  Environment &Env = L.Env;
  switch (Whole.Is) {
  case Kind::Array:
    return indexArray(Env, Whole, Index, /*Loads=*/true);
  case Kind::List:
  case Kind::Tuple:
  case Kind::Range:
    return Index.is(Kind::Slice) ? sliceList(Env, Whole, Index)
                                 : listItem(Env, Whole, Index);
  case Kind::Dictionary:
    return listItem(Env, Whole, Index);
  case Kind::Text:
    return Value::of(Kind::Text);
  case Kind::Instance:
    return callSpecial(L, Whole, "__getitem__", {.Positional = {Index}});
  default:
    if (Whole.is(Kind::Library, "numpy.s_"))
      return Index;
    if (Maybe Datatype = Whole.is(Kind::Library, "mpi4py.MPI._typedict")
                             ? datatypeFor(Env, Index)
                             : std::nullopt)
      return *Datatype;
    if (Whole.is(Kind::Library, "sys.argv") && Index.constant())
      return {.IsPlain = true,
              .IsOptions = true,
              .Number = L.Emit.pure("argv", Index.Number)};
    // Reading an item runs no code, but the item may be a function.
    return {.IsPlain = Whole.isData()};
  }
}

Value getSubscript(Lowering &L, const Value &Whole, const Value &Index) {
  requireObject(L.Env, Whole);
  Value Item = selectItem(L, Whole, Index);
  // The container's token would not do, since MPI may have filled it anew.
  if (Item.is(Kind::Unknown) && !Item.Number && Index.is(Kind::Integer) &&
      !Index.constant() && !Whole.is(Kind::Instance))
    Item.Number = L.Emit.pure("[]", {L.Emit.unknown(), Index.Number});
  return Item;
}

void setSubscript(Lowering &L, const Value &Whole, const Value &Index,
                  const Value &New) {
  if (Whole.is(Kind::Array)) {
    setArrayItem(L.Env, Whole, Index, New);
  } else if (Whole.is(Kind::List) || Whole.is(Kind::Dictionary)) {
    setListItem(L.Env, Whole, Index, L.Env.materialize(New));
  } else if (Whole.is(Kind::Instance)) {
    callSpecial(L, Whole, "__setitem__", {.Positional = {Index, New}});
  } else {
    L.Outside.escape(New);
    L.Outside.clobber();
  }
}

} // namespace mpitidy::frontend::python
