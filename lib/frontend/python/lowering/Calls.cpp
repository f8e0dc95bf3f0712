// Calls of the file's own functions and classes.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// A call is followed to this depth, while its caller has fewer nodes than
/// this. A function on its own gets less, since there are many of them.
constexpr std::size_t DeepestCall = 10;
constexpr std::size_t MostNodesInScript = 120000;
constexpr std::size_t MostNodesAlone = 12000;

/// Whether the keys among the contents of a dictionary are all known texts.
static bool hasKeywords(const Value &Held) {
  return Held.is(Kind::Tuple) &&
         llvm::all_of(llvm::enumerate(Held.Items), [](const auto &Each) {
           return Each.index() % 2 == 1 ||
                  (Each.value().is(Kind::Text) && Each.value().Name);
         });
}

Arguments Lowering::evaluateArguments(const Tree &Call) {
  static constexpr StringRef Consumers[] = {"sum", "list", "tuple", "max",
                                            "min", "join", "sorted"};
  Arguments Given;
  for (const Tree &Each : llvm::drop_begin(Call.Children)) {
    if (Each.is(Form::Keyword)) {
      Given.Named.emplace_back(Each.Text, evaluate(Each[0]));
    } else if (Each.is(Form::Starred)) {
      Value Several = evaluate(Each[0]);
      if (Value Held = contentsOf(Several);
          Held.is(Kind::Tuple) && !Several.is(Kind::Dictionary)) {
        llvm::append_range(Given.Positional, Held.Items);
      } else if (Each.Text == "**" && hasKeywords(Held)) {
        for (std::size_t Key = 0; Key < Held.Items.size(); Key += 2)
          Given.Named.emplace_back(*Held.Items[Key].Name, Held.Items[Key + 1]);
      } else {
        Given.Positional.push_back(Several);
        Given.IsComplete = false;
      }
    } else if (Each.is(Form::Generator) &&
               (llvm::is_contained(Consumers, lastName(Call[0])) ||
                // These stop early, which matters only if it communicates.
                !File.Text.namesOf(Each).NamesMpiMethod)) {
      Given.Positional.push_back(comprehend(Each));
    } else if (Each.is(Form::Generator) && !expectsException(Call)) {
      Given.Positional.push_back(consumeLazily(Each));
    } else {
      Given.Positional.push_back(evaluate(Each));
    }
  }
  return Given;
}

/// For a callee that may take all of the generator's items, or only some.
Value Lowering::consumeLazily(const Tree &Generator) {
  escapeNames(Generator, Scope);
  callUnseen({});
  choose(
      unknown(),
      [&] {
        escape(comprehend(Generator));
        return Value::of(Kind::None);
      },
      [] { return Value::of(Kind::None); });
  return callUnseen({});
}

/// The `comm.Send` of `send = comm.Send`, if it means the same here; or null.
const Tree *Lowering::methodKeptIn(const Tree &Callee) {
  unsigned Home = scopeOf(Callee.Text, Scope);
  if (!Callee.is(Form::Name) ||
      !File.Text.isBoundOnce(*Objects[Home].Scope, Callee.Text))
    return nullptr;
  const Tree &Binding =
      *File.Text.namesOf(*Objects[Home].Scope).Bound.at(Callee.Text).front();
  if (!Binding.is(Form::Assign) || !Binding[0][0].is(Form::Target) ||
      !Binding[1].is(Form::Attribute) || !isMethodName(Binding[1].Text))
    return nullptr;
  bool MayDiffer = contains(Binding[1][0], [&](const Tree &Each) {
    if (Each.is(Form::Attribute))
      return File.Text.AttributeStores.lookup(Each.Text) > 1;
    unsigned Own = scopeOf(Each.Text, Home);
    return !Each.is(Form::Name) || Own != scopeOf(Each.Text, Scope) ||
           !File.Text.isBoundOnce(*Objects[Own].Scope, Each.Text);
  });
  return MayDiffer ? nullptr : &Binding[1];
}

Value Lowering::call(const Tree &Call) {
  const Tree &Callee = Call[0];
  if (const Tree *Method = methodKeptIn(Callee)) {
    Value Owner = evaluate((*Method)[0]);
    return callMethod(Owner, Method->Text, evaluateArguments(Call));
  }
  if (Callee.is(Form::Name, "globals") || Callee.is(Form::Name, "exec"))
    forgetData(ModuleScope);
  if (!Callee.is(Form::Attribute)) {
    Value Function = evaluate(Callee);
    return callValue(Function, evaluateArguments(Call));
  }
  if (Callee[0].is(Form::Call) && Callee[0][0].is(Form::Name, "super")) {
    const Value *Method = Active.Function;
    Maybe Found;
    if (Method && Method->Items.size() == 2 && Callee[0].Children.size() != 2 &&
        Method->Items[0].is(Kind::Instance)) {
      const Value &Class = Method->Items[1];
      if (Class.Items.empty() && Callee.Text == "__init__")
        return Value::of(Kind::None);
      if (!Class.Items.empty())
        Found = findInClass(Class.Items[0], Callee.Text, Method->Items[0]);
    }
    if (!Found && Method)
      escape(*Method);
    return callValue(Found.value_or(Value()), evaluateArguments(Call));
  }
  Value Owner = evaluate(Callee[0]);
  Value Result = callMethod(Owner, Callee.Text, evaluateArguments(Call));
  if (Callee.Text == "Sendrecv" && !Out->Operands.empty() &&
      Out->Operands.back()->Name == "MPI_Sendrecv")
    const_cast<ir::Node *>(Out->Operands.back())->NameWhere =
        File.Spelled.noteExchange(Call);
  return Result;
}

Value Lowering::callMethod(const Value &Owner, StringRef Name,
                           const Arguments &Given) {
  if (Given.IsComplete)
    if (Maybe Result = callMpiMethod(Owner, Name, Given))
      return *Result;
  std::vector<Value> All = Given.all();
  All.push_back(Owner);
  switch (Owner.Is) {
  case Kind::Array:
    return Given.IsComplete ? callArrayMethod(Owner, Name, Given)
                            : callHarmless(All, /*OnlyReads=*/false);
  case Kind::List:
  case Kind::Dictionary:
  case Kind::Tuple:
    return callListMethod(Owner, Given.IsComplete ? Name : "", Given);
  case Kind::Text:
    callHarmless(All, /*OnlyReads=*/true);
    return Name == "format" || Name == "join" ? Value::of(Kind::Text)
                                              : Value::plain();
  case Kind::Library:
  case Kind::Instance:
  case Kind::Class:
    return callValue(attribute(Owner, Name), Given);
  case Kind::Handle:
    return callUnseen(All);
  default:
    break;
  }
  if (const Value *Stored = Owner.Object ? find({Owner.Object, Name}) : nullptr)
    return callValue(*Stored, Given);
  if (Name == "parse_args" && Given.are(0))
    return {.IsPlain = true, .IsOptions = true, .Number = pure("options")};
  // Data may have come from anywhere, and be a request or a communicator.
  if (!Owner.isData() || isMethodName(Name) || llvm::isUpper(Name.front()) ||
      llvm::any_of(All,
                   [](const Value &Each) { return Each.is(Kind::Handle); }))
    return callUnseen(All);
  // This is how a parser of options ends the program.
  if (Name == "error" || Name == "exit")
    return callUnseen(All);
  return callHarmless(All, Name == "write" || Name == "format");
}

Value Lowering::callValue(const Value &Callee, const Arguments &Given) {
  if (Callee.is(Kind::Library))
    return callLibrary(*Callee.Name, Given);
  if (Callee.is(Kind::Function))
    return callFunction(Callee, Given);
  if (Callee.is(Kind::Class))
    return instantiate(Callee, Given);
  return callSpecial(Callee, "__call__", Given);
}

/// A method that Python's syntax calls.
Value Lowering::callSpecial(const Value &Owner, StringRef Name,
                            const Arguments &Given) {
  if (Owner.is(Kind::Instance))
    if (Maybe Method = findInClass(*Objects[Owner.Object].Class, Name, Owner);
        Method && Method->is(Kind::Function))
      return callFunction(*Method, Given);
  std::vector<Value> All = Given.all();
  for (const Value &Each : All)
    if (Each.is(Kind::Instance))
      forgetData(Each.Object);
  All.push_back(Owner);
  return callUnseen(All);
}

/// Whether its decorators leave it the function that it is written as.
static bool isAsWritten(const Tree &Definition) {
  return llvm::all_of(Definition[1].Children, [](const Tree &Each) {
    return Each.is(Form::Name, "staticmethod") ||
           Each.is(Form::Name, "classmethod") ||
           Each.is(Form::Name, "property");
  });
}

/// Whether a class with this base acts as if it had none. The members of an
/// `IntEnum` are as good as their numbers.
static bool addsNothing(const Value &Base) {
  return Base.is(Kind::Library, "builtins.object") ||
         Base.is(Kind::Library, "abc.ABC") ||
         Base.is(Kind::Library, "enum.IntEnum");
}

Value Lowering::define(const Tree &Definition) {
  for (unsigned Outer = Scope; Outer; Outer = Objects[Outer].Parent)
    Objects[Outer].IsCaptured = true;
  Value Made{.Is = Definition.is(Form::Class) ? Kind::Class : Kind::Function,
             .Object = Scope,
             .Definition = &Definition};
  bool IsPlain = isAsWritten(Definition);
  // What a loop's variables are now is not kept for when it is called.
  if (LoopDepth > 0 && !Definition.is(Form::Class) &&
      llvm::any_of(Definition[0].Children,
                   [](const Tree &Each) { return Each[0].is(Form::Name); })) {
    escapeNames(Definition[0], Scope);
    IsPlain = false;
  }
  if (Definition.is(Form::Class)) {
    static constexpr StringRef Hooks[] = {"__new__", "__del__", "__getattr__",
                                          "__setattr__", "__getattribute__"};
    for (const Tree &Each : Definition[0].Children) {
      bool IsNamed = Each.is(Form::Name) ||
                     (Each.is(Form::Attribute) && Each[0].is(Form::Name));
      if (Value Base = IsNamed ? evaluate(Each) : Value(); !addsNothing(Base))
        Made.Items.push_back(Base);
    }
    IsPlain &= (Made.Items.empty() ||
                (Made.Items.size() == 1 && Made.Items[0].is(Kind::Class))) &&
               llvm::none_of(Hooks, [&](StringRef Each) {
                 return File.Text.namesOf(Definition).Bound.contains(Each);
               });
  }
  if (IsPlain)
    return Made;
  escape(Made);
  return {};
}

/// A method has its object, if it takes one, and its class as its `Items`.
Maybe Lowering::findInClass(const Value &Class, StringRef Name,
                            const Value &Self) {
  const auto &Members = File.Text.namesOf(*Class.Definition).Bound;
  auto Found = Members.find(Name);
  if (Found == Members.end())
    return Class.Items.empty() ? std::nullopt
                               : findInClass(Class.Items[0], Name, Self);
  const Tree &Member = *Found->second.back();
  if (Member.is(Form::Assign) && Found->second.size() == 1 &&
      Member[0][0].is(Form::Target) &&
      !File.Text.AttributeStores.contains(Name))
    return evaluateAtDefinition(Member[1], Class);
  if (!Member.is(Form::Function))
    return Value();
  Value Method{
      .Is = Kind::Function, .Object = Class.Object, .Definition = &Member};
  if (Member.isDecorated("classmethod"))
    Method.Items = {Self.is(Kind::Class) ? Self : *Objects[Self.Object].Class,
                    Class};
  else if (Self.is(Kind::Instance) && !Member.isDecorated("staticmethod"))
    Method.Items = {Self, Class};
  if (isAsWritten(Member) && Found->second.size() == 1)
    return Method;
  escape(Self);
  escape(Method);
  return Value();
}

/// A default or a class attribute, which is known if it is the same now.
Value Lowering::evaluateAtDefinition(const Tree &Expression,
                                     const Value &Defined) {
  bool IsLocal = contains(Expression, [&](const Tree &Each) {
    return Each.is(Form::Name) &&
           (scopeOf(Each.Text, Defined.Object) != ModuleScope ||
            (Defined.is(Kind::Class) &&
             File.Text.namesOf(*Defined.Definition).owns(Each.Text)));
  });
  if (IsLocal || !isRepeatable(Expression)) {
    escapeNames(Expression, Defined.Object);
    return {};
  }
  llvm::SaveAndRestore Outside(Scope, ModuleScope);
  return evaluate(Expression);
}

Value Lowering::instantiate(const Value &Class, const Arguments &Given) {
  Value Made{.Is = Kind::Instance,
             .Object = create({.Class = &Values.emplace_back(Class)})};
  if (Maybe Initializer = findInClass(Class, "__init__", Made))
    callValue(*Initializer, Given);
  return Made;
}

bool Lowering::matchParameters(const Value &Callee, const Arguments &Given,
                               Bound &Into) {
  std::vector<Value> Ordered = Given.Positional;
  if (!Callee.Items.empty())
    Ordered.insert(Ordered.begin(), Callee.Items.front());
  ArrayRef<Value> Rest = Ordered;
  Arguments Unmatched{.Named = Given.Named};
  for (const Tree &Parameter : (*Callee.Definition)[0].Children) {
    StringRef Name = Parameter.Text;
    if (Name.consume_front("**")) {
      Into[Name] = dictionaryOf(std::exchange(Unmatched, {}));
    } else if (Name.consume_front("*")) {
      Value All = Value::tuple({});
      for (const Value &Each : std::exchange(Rest, {}))
        All.Items.push_back(settle(Each));
      Into[Name] = All;
    } else if (!Rest.empty()) {
      Into[Name] = Rest.consume_front();
    } else if (const Value *Named = Given.named(Name)) {
      Into[Name] = *Named;
      std::erase_if(Unmatched.Named,
                    [&](const auto &Each) { return Each.first == Name; });
    } else if (Parameter[0]) {
      Into[Name] = evaluateAtDefinition(Parameter[0], Callee);
    } else {
      return false;
    }
  }
  return Given.IsComplete && Rest.empty() && Unmatched.Named.empty();
}

Value Lowering::callFunction(const Value &Callee, const Arguments &Given) {
  const Tree &Definition = *Callee.Definition;
  Bound Parameters;
  if (CallStack.size() >= DeepestCall ||
      Drafted.Arena.Nodes.size() >
          (Root.IsEntry ? MostNodesInScript : MostNodesAlone) ||
      llvm::is_contained(CallStack, &Definition) ||
      File.Text.namesOf(Definition).Yields ||
      !matchParameters(Callee, Given, Parameters)) {
    std::vector<Value> All = Given.all();
    All.push_back(Callee);
    return callUnseen(All);
  }
  ir::Function &Copy = Drafted.Arena.Functions.emplace_back();
  Copy.Name = Definition.is(Form::Lambda) ? "<lambda>" : Definition.Text;
  Copy.Where = Definition.Where;
  Copy.Linked = File.symbolOf(Definition);
  Copy.IsSpecialization = true;
  for (Value &Argument : llvm::make_second_range(Parameters))
    Argument = settle(Argument);
  ir::Node *Call = Make->action(NodeKind::Call);
  Call->Callee = &Copy;
  Call->Implicit = false;
  emit(Call);

  ir::Function &Caller = *Current;
  std::size_t FirstVariable = Drafted.Arena.Variables.size();
  Exit Return;
  ir::Builder Own(Drafted.Arena, Types, &Copy);
  // Code that a decorator writes is shown at its call.
  Own.Here = Definition.Where ? Definition.Where : Make->Here;
  llvm::SaveAndRestore Builder(Make, &Own);
  llvm::SaveAndRestore Owner(Current, &Copy);
  llvm::SaveAndRestore Inside(Active, {&Callee, &Return});
  llvm::SaveAndRestore Local(
      Scope, create({.Scope = &Definition, .Parent = Callee.Object}));
  if (Root.IsEntry && !File.Text.mentions("__name__"))
    File.Private.insert(&Definition);
  CallStack.push_back(&Definition);
  Copy.Body = blockOf([&] {
    for (const auto &[Name, Argument] : Parameters)
      bind(Name, Argument);
    run(Definition[2]);
    set(Yielded, Value::of(Kind::None));
    leave(Return);
  });
  CallStack.pop_back();
  Caller.ReachesMpi |= Copy.ReachesMpi;

  std::vector<ir::Node *> Tails;
  for (Arrival &Each : Return.Arrivals) {
    within(Each, [&] {
      erase(Scope);
      collect(Scope);
    });
    Tails.push_back(Each.Tail);
  }
  {
    llvm::SaveAndRestore AtCall(Own.Here, Call->Where);
    join(std::move(Return.Arrivals));
  }
  releaseHandles(Definition, FirstVariable, Tails);
  Value Result = takeYielded();
  Code Scalar = Result.Elements ? Result.Elements->Data : Result.Number;
  if (Scalar && !Result.Presence && Scalar->is(NodeKind::Load))
    if (const ir::Variable *Var = Scalar->operand(0).Var;
        Var && Var->Slot >= FirstVariable)
      Drafted.Results[&Copy] = Var;
  return Result;
}

static void findVariables(const Value &Held,
                          llvm::DenseSet<const ir::Variable *> &Found) {
  if (Held.Number && Held.Number->is(NodeKind::Load))
    Found.insert(Held.Number->operand(0).Var);
  for (const Value &Each : Held.Items)
    findVariables(Each, Found);
}

/// Ends the variables of the handles that a call has made and not passed on, so
/// that the engine sees them lost.
void Lowering::releaseHandles(const Tree &Definition, std::size_t FirstVariable,
                              ArrayRef<ir::Node *> Tails) {
  llvm::DenseSet<const ir::Variable *> Kept;
  for (const Value *Held : llvm::make_second_range(Now.Slots))
    findVariables(*Held, Kept);
  for (const Value &Held : llvm::make_second_range(Recalled))
    findVariables(Held, Kept);
  for (const ir::Variable &Var :
       llvm::drop_begin(Drafted.Arena.Variables, FirstVariable)) {
    if (Var.Ty != File.Handle || Kept.contains(&Var) ||
        !Released.insert(&Var).second)
      continue;
    // What the script loses once does no harm, unless it is still pending.
    bool IsForgiven =
        !Requests.contains(&Var) && File.Text.runsOnce(Definition);
    for (ir::Node *Tail : Tails) {
      if (IsForgiven)
        Tail->Operands.push_back(Make->unknown(File.Pointer, read(&Var)));
      Tail->Operands.push_back(Make->lifetime(NodeKind::EndOfLife, &Var));
    }
  }
}

} // namespace mpitidy::frontend::python
