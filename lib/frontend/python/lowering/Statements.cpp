// Statements other than loops.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

static Value nothing() { return Value::of(Kind::None); }

void Lowering::run(const Tree &Statement) {
  if (!Now.Live)
    return;
  llvm::SaveAndRestore At(Make->Here,
                          Statement.Where ? Statement.Where : Make->Here);
  llvm::SaveAndRestore Compound(Active.Statement, {});
  switch (Statement.Is) {
  case Form::Group:
    for (const Tree &Each : Statement.Children)
      run(Each);
    break;
  case Form::If:
    choose(
        condition(Statement[0]),
        [&] {
          run(Statement[1]);
          return nothing();
        },
        [&] {
          run(Statement[2]);
          return nothing();
        });
    break;
  case Form::For:
  case Form::While:
    runLoop(Statement);
    break;
  case Form::Try:
    runTry(Statement);
    break;
  case Form::With:
    runWith(Statement, Statement[0].Children);
    break;
  case Form::Function:
  case Form::Class:
    runDefinition(Statement);
    break;
  case Form::Break:
  case Form::Continue:
    if (Exit *To = Statement.is(Form::Break) ? Active.Break : Active.Continue)
      leave(*To);
    break;
  case Form::Return:
    set(Yielded, Statement[0] ? settle(evaluate(Statement[0])) : nothing());
    if (Active.Return)
      leave(*Active.Return);
    break;
  default: {
    unsigned FirstObject = Objects.size();
    runSimple(Statement);
    collect(FirstObject);
  }
  }
}

void Lowering::runSimple(const Tree &Statement) {
  switch (Statement.Is) {
  case Form::Expression:
    Active.Statement = &Statement;
    // A method that is only named goes nowhere.
    evaluate(Statement[0].is(Form::Attribute) && isMethodName(Statement[0].Text)
                 ? Statement[0][0]
                 : Statement[0]);
    break;
  case Form::Assign: {
    Active.Statement = &Statement;
    Value New = settle(evaluate(Statement[1]));
    for (const Tree &Target : Statement[0].Children)
      assign(Target, New);
    break;
  }
  case Form::Update:
    update(Statement);
    break;
  case Form::Delete:
    for (const Tree &Target : Statement.Children)
      if (!Target.is(Form::Subscript))
        assign(Target, {});
      else if (Value Whole = evaluate(Target[0]); Whole.is(Kind::Array))
        forgetArray(Whole);
      else
        escape(Whole);
    break;
  case Form::Import:
    if (Statement[0])
      bind(Statement[0].Text, import(Statement.Text));
    else
      importAll(Statement.Text);
    break;
  case Form::Assert: {
    Code Holds = condition(Statement[0]);
    if (ir::literalValue(Holds) == 0)
      stop(nullptr);
    else
      emit(Make->action(
          NodeKind::If,
          {negate(Holds), Make->builtin(Builtin::Abort, Types.Nothing, {})}));
    break;
  }
  case Form::Raise:
    if (mayCommunicate(Statement))
      evaluate(Statement[0]);
    stop(nullptr);
    break;
  case Form::Global:
  case Form::Nonlocal:
    break;
  default:
    skip(Statement);
  }
}

void Lowering::assign(const Tree &Target, const Value &New) {
  switch (Target.Is) {
  case Form::Target:
    bind(Target.Text, New);
    break;
  case Form::Member:
    setAttribute(evaluate(Target[0]), Target.Text, New);
    break;
  case Form::Subscript: {
    Value Whole = evaluate(Target[0]);
    setSubscript(Whole, evaluate(Target[1]), New);
    break;
  }
  case Form::Tuple:
  case Form::List:
    unpack(Target, New);
    break;
  case Form::Starred:
    assign(Target[0], New);
    break;
  default:
    escape(New);
  }
}

void Lowering::unpack(const Tree &Targets, const Value &Whole) {
  bool IsStarred = llvm::any_of(Targets.Children, [](const Tree &Each) {
    return Each.is(Form::Starred);
  });
  if (IsStarred)
    escape(Whole);
  Iteration Over = iterationOver(IsStarred ? Value::plain() : Whole);
  std::vector<Value> Items = Over.Items.value_or(std::vector<Value>());
  for (std::int64_t Index = 0;
       !Over.Items && Index < std::ssize(Targets.Children); ++Index)
    Items.push_back(IsStarred ? Value() : settle(Over.At(literal(Index))));
  Items.resize(Targets.Children.size());
  for (auto [Target, Item] : llvm::zip(Targets.Children, Items))
    assign(Target, Item);
}

void Lowering::update(const Tree &Statement) {
  const Tree &Target = Statement[0];
  Value Whole = Target.is(Form::Target) ? Value() : evaluate(Target[0]);
  Value Index =
      Target.is(Form::Subscript) ? settle(evaluate(Target[1])) : Value();
  Value Old;
  if (Target.is(Form::Target))
    Old = lookUp(Target.Text);
  else if (Target.is(Form::Member))
    Old = attribute(Whole, Target.Text);
  else
    Old = subscript(Whole, Index);
  Value Operand = evaluate(Statement[1]);

  // Arrays and lists change in place.
  if (Old.is(Kind::Array) && Old.Elements->IsNumPy) {
    if (Operand.is(Kind::Array))
      readArray(*Operand.Elements);
    fillArray(*Old.Elements, Old.Elements->mayHoldIntegers()
                                 ? binary(Statement.Text, Old, Operand)
                                 : Value());
    return;
  }
  if (Old.is(Kind::List) && Statement.Text == "Add") {
    callListMethod(Old, "extend", {.Positional = {Operand}});
    return;
  }
  if (Old.is(Kind::List) || Old.is(Kind::Dictionary)) {
    escape(Old);
    escape(Operand);
    return;
  }
  if (Old.is(Kind::Array))
    forgetArray(Old);
  if (Old.is(Kind::Unknown) || Old.is(Kind::Array)) {
    escape(Operand.is(Kind::Array) ? Value() : Operand);
    clobber();
  }
  Value New = binary(Statement.Text, Old, Operand);
  if (Target.is(Form::Target))
    bind(Target.Text, New);
  else if (Target.is(Form::Member))
    setAttribute(Whole, Target.Text, New);
  else
    setSubscript(Whole, Index, New);
}

/// Decorators, defaults and a class's body run where they are defined. That
/// matters only if they communicate, since their values are found on demand.
void Lowering::runDefinition(const Tree &Definition) {
  auto Acts = [](const Tree &Part) {
    return !Part.opensScope() && mayCommunicate(Part);
  };
  for (const Tree &Decorator : Definition[1].Children)
    if (Acts(Decorator))
      escape(evaluate(Decorator));
  if (Definition.is(Form::Function)) {
    for (const Tree &Parameter : Definition[0].Children)
      if (Acts(Parameter[0]))
        escape(evaluate(Parameter[0]));
  } else if (llvm::any_of(Definition[2].Children, Acts)) {
    llvm::SaveAndRestore Inside(
        Scope, create({.Scope = &Definition, .Parent = Scope, .IsOpen = true}));
    for (const Tree &Each : Definition[2].Children)
      if (!Each.opensScope())
        run(Each);
  }
  bind(Definition.Text, define(Definition));
}

static bool isUnexpected(const Tree &Handler) {
  static constexpr StringRef Unexpected[] = {
      "ImportError", "ModuleNotFoundError", "KeyboardInterrupt"};
  return llvm::is_contained(Unexpected, lastName(Handler[0]));
}

/// Whether a correct run never goes on through this handler.
static bool isDeadEnd(const Tree &Handler) {
  if (isUnexpected(Handler))
    return true;
  return llvm::any_of(Handler[2].Children, [](const Tree &Each) {
    if (!Each.is(Form::Expression) || !Each[0].is(Form::Call))
      return Each.is(Form::Raise);
    StringRef Called = lastName(Each[0][0]);
    return Called == "Abort" || Called == "exit" || Called == "_exit";
  });
}

static bool namesRefusal(const Tree &Exceptions) {
  return contains(Exceptions, [](const Tree &Each) {
    return Each.is(Form::Name, "ValueError") ||
           Each.is(Form::Name, "TypeError") ||
           Each.is(Form::Name, "BufferError");
  });
}

void Lowering::runTry(const Tree &Statement) {
  std::vector<const Tree *> Handlers;
  for (const Tree &Each : Statement[1].Children)
    if (!isDeadEnd(Each) || mayCommunicate(Each))
      Handlers.push_back(&Each);
  auto Finally = [&] { run(Statement[3]); };
  Active.Cleanups.emplace_back(Finally);
  bool Communicates = false;
  auto Succeed = [&] {
    unsigned Before = Communications;
    bool Expected = ExpectsRefusal;
    ExpectsRefusal |= llvm::any_of(
        Handlers, [](const Tree *Each) { return namesRefusal((*Each)[0]); });
    run(Statement[0]);
    ExpectsRefusal = Expected;
    Communicates = Communications != Before;
    run(Statement[2]);
    return nothing();
  };
  // A handler comes after any part of the body.
  auto Fail = [&] {
    if (Communicates) {
      skip(Statement[0]);
    } else {
      escapeNames(Statement[0], Scope);
      clobber();
      for (const auto &Each : File.Text.namesOf(Statement[0]).Bound)
        if (const Value *Old = find({scopeOf(Each.first, Scope), Each.first});
            !Old || !Old->is(Kind::Handle))
          bind(Each.first, Value::plain());
    }
    std::function<Value(ArrayRef<const Tree *>)> Handle = [&](auto Rest) {
      return choose(
          Rest.size() == 1 ? literal(1) : unknown(),
          [&] {
            assign((*Rest[0])[1], Value::plain());
            run((*Rest[0])[2]);
            if (Now.Live && isUnexpected(*Rest[0]))
              stop(nullptr);
            return nothing();
          },
          [&] { return Handle(Rest.drop_front()); });
    };
    return Handle(Handlers);
  };
  choose(Handlers.empty() ? literal(1) : unknown(), Succeed, Fail);
  Active.Cleanups.pop_back();
  Finally();
}

void Lowering::runWith(const Tree &Statement, ArrayRef<Tree> Managers) {
  if (Managers.empty()) {
    run(Statement[1]);
    return;
  }
  const Tree &Item = Managers.consume_front();
  if (expectsException(Item[0])) {
    skip(Statement);
    return;
  }
  // It is a `try` whose handler does nothing.
  if (Item[0].is(Form::Call) && lastName(Item[0][0]) == "suppress") {
    choose(
        unknown(),
        [&] {
          llvm::SaveAndRestore Expected(
              ExpectsRefusal, ExpectsRefusal || namesRefusal(Item[0]));
          runWith(Statement, Managers);
          return nothing();
        },
        [&] {
          skip(Statement);
          return nothing();
        });
    return;
  }
  Value Manager = evaluate(Item[0]);
  Value Entered =
      Manager.isData() ? Value::plain() : callSpecial(Manager, "__enter__", {});
  if (Item[1])
    assign(Item[1], Entered);
  if (Manager.isData()) {
    runWith(Statement, Managers);
    return;
  }
  auto Close = [&] {
    if (Now.Live)
      callSpecial(Manager, "__exit__", {std::vector(3, nothing())});
  };
  Active.Cleanups.emplace_back(Close);
  runWith(Statement, Managers);
  Active.Cleanups.pop_back();
  Close();
}

void Lowering::leave(Exit &To) {
  const Value *Result = find(Yielded);
  llvm::SaveAndRestore Pending(Active.Cleanups);
  while (Active.Cleanups.size() > To.Cleanups) {
    function_ref<void()> Cleanup = Active.Cleanups.back();
    Active.Cleanups.pop_back();
    Cleanup();
  }
  if (!Now.Live)
    return;
  if (Result)
    Now.Slots[Yielded] = Result;
  ir::Node *Tail = block();
  ir::Node *Jump = Make->action(To.Label ? NodeKind::Goto : NodeKind::Return);
  if (To.Label)
    Jump->setLabel(To.Label);
  emit(Tail);
  emit(Jump);
  To.Arrivals.push_back({std::exchange(Now, {.Live = false}), Tail});
}

void Lowering::arrive(Exit &At) {
  if (At.Arrivals.empty())
    return;
  ir::Node *Tail = block();
  ir::Node *Label = Make->action(NodeKind::Label);
  Label->setLabel(At.Label);
  emit(Tail);
  emit(Label);
  At.Arrivals.push_back({std::move(Now), Tail});
  join(std::exchange(At.Arrivals, {}));
}

/// Ends the program, with an exception if there is no `Status`.
void Lowering::stop(const Value *Status) {
  // On its way out, an exit runs the `finally` blocks.
  if (Status && (Status->is(Kind::None) || Status->constant() == 0) &&
      Active.Cleanups.empty() && CallStack.size() <= 1) {
    if (Root.IsEntry)
      finalize();
    emit(Make->builtin(Builtin::Exit, Types.Nothing, literal(0)));
  } else {
    emit(Make->builtin(Builtin::Abort, Types.Nothing, {}));
  }
  Now.Live = false;
}

void Lowering::initialize() {
  emitMpi("MPI_Init", {unknown(File.Pointer), unknown(File.Pointer)});
}

/// mpi4py does so when the interpreter exits, unless the program has.
void Lowering::finalize() {
  bool MayHave = File.Text.mentions("Finalize");
  if (File.Text.mentions("atexit") ||
      (MayHave && File.Started.Is == Startup::By::Import))
    callUnseen({});
  if (!MayHave && File.Started.Is != Startup::By::Script)
    emitMpi("MPI_Finalize", {});
}

} // namespace mpitidy::frontend::python
