// Loops and comprehensions.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// Up to this many known items, the body is lowered for each.
constexpr std::size_t MostItemsUnrolled = 12;
/// Unrolled loops, one inside another, make at most this many copies of their
/// code, with this many nodes of syntax in all.
constexpr std::size_t MostRepeats = 32;
constexpr std::size_t MostSyntaxUnrolled = 1500;
/// A loop is lowered again while the types at its head change.
constexpr unsigned MostTries = 4;
/// Inside this many loops, the iterations of another are not followed.
constexpr unsigned DeepestLoop = 4;
/// Beyond this many nodes in a function, further loops are stepped over.
constexpr std::size_t MostNodes = 300000;

/// Widens the moulds of the slots whose values at the end of an iteration do
/// not fit them. Returns whether all did.
bool Lowering::fitHead(std::map<Slot, Value> &Phis, const State &Head,
                       Junction &At, bool IsLastTry) {
  bool Fits = true;
  for (unsigned Before = Changes - 1; Fits && Before != Changes;) {
    Before = Changes;
    for (auto [Where, Old] : Head.Slots) {
      const Value *Found = find(Where);
      Value New = Found ? *Found : Value();
      if (Found == Old || assignPhi(*Old, New, At, nullptr))
        continue;
      Fits = false;
      Phis[Where] = IsLastTry ? Value() : widenSlot(Where, *Old, New, At);
    }
  }
  // These are read before they are set, so an earlier iteration gives them.
  for (Slot Where : Missed) {
    if (!Head.Slots.contains(Where) && find(Where) &&
        Where.first < Head.FirstNewObject) {
      Phis[Where] = {};
      Fits = false;
    }
  }
  return Fits;
}

/// Copies what an iteration has newly set, for the code after the loop.
std::map<Lowering::Slot, Value> Lowering::carry(const Tree &Whole,
                                                const State &Head) {
  Junction At{.IsLoop = true};
  std::map<Slot, Value> Carried;
  Copies All;
  for (auto [Where, Held] : State(Now).Slots) {
    const Object &Owner = Objects[Where.first];
    if (Head.Slots.contains(Where) || Where == Yielded)
      continue;
    if (Owner.Scope && File.Text.namesOf(*Owner.Scope).reads(Where.second) ==
                           File.Text.namesOf(Whole).reads(Where.second))
      continue;
    Value Phi = Held->is(Kind::Unknown) ? Value{.IsPlain = Held->IsPlain}
                                        : loosen(*Held, At);
    if (Owner.IsOpen)
      Phi = {};
    assignPhi(Phi, *Held, At, &All);
    Carried.emplace(Where, std::move(Phi));
  }
  perform(All, /*MayOverlap=*/false);
  return Carried;
}

/// Leaves `Now` as it is where the test fails.
void Lowering::loop(const Tree &Whole, function_ref<Code()> Test,
                    function_ref<void()> Body, Code Step, Exit &Break) {
  llvm::SaveAndRestore Deeper(LoopDepth, LoopDepth + 1);
  State Before = Now;
  Before.FirstNewObject = Objects.size();
  Junction At{.IsLoop = true};
  std::map<Slot, Value> Phis;
  for (const auto &Each : File.Text.namesOf(Whole).Bound) {
    Slot Where{scopeOf(Each.first, Scope), Each.first};
    if (const Value *Old = find(Where);
        Old && (Old->mayBeInteger() || Old->is(Kind::Handle)))
      Phis[Where] = loosen(*Old, At);
  }
  for (unsigned Try = 1;; ++Try) {
    Now = Before;
    Break.Arrivals.clear();
    std::size_t Returns = Active.Return ? Active.Return->Arrivals.size() : 0;
    ir::Node *Entry = blockOf([&] {
      for (unsigned Earlier = Changes - 1; Earlier != Changes;) {
        Earlier = Changes;
        for (auto &[Where, Phi] : Phis)
          if (const Value *Old = find(Where);
              Old && !assignPhi(Phi, *Old, At, nullptr)) {
            Phi = {};
            ++Changes;
          }
      }
      Copies All;
      for (const auto &[Where, Phi] : Phis) {
        if (const Value *Old = find(Where))
          assignPhi(Phi, *Old, At, &All);
        set(Where, Phi);
      }
      perform(All, /*MayOverlap=*/false);
    });
    State Head = Now;

    Code Holds = nullptr;
    ir::Node *Testing = blockOf([&] { Holds = Test(); });
    if (!Testing->Operands.empty()) {
      Testing->Operands.push_back(Holds);
      Testing->Ty = Holds->Ty;
    }
    State Done = Now;
    Done.Live &= ir::literalValue(Holds).value_or(0) == 0;
    bool Fits = true;
    std::map<Slot, Value> Carried;
    ir::Node *Iteration = blockOf([&] {
      Body();
      if (!Now.Live)
        return;
      Fits = fitHead(Phis, Head, At, Try >= MostTries);
      if (!Fits)
        return;
      Carried = carry(Whole, Head);
      Copies All;
      for (const auto &[Where, Phi] : Phis)
        if (const Value *New = find(Where); New && New != Head.Slots[Where])
          assignPhi(Phi, *New, At, &All);
      perform(All, /*MayOverlap=*/true);
    });
    if (!Fits) {
      if (Active.Return)
        Active.Return->Arrivals.resize(Returns);
      continue;
    }
    emit(Entry);
    emit(Make->action(NodeKind::Loop,
                      {Testing->Operands.empty() ? Holds : Testing, Iteration,
                       Step ? Step : block()}));
    Now = std::move(Done);
    for (const auto &[Where, Phi] : Carried) {
      const Value *Kept = &Values.emplace_back(Phi);
      Now.Slots.emplace(Where, Kept);
      for (Arrival &Each : Break.Arrivals)
        Each.Was.Slots.emplace(Where, Kept);
    }
    return;
  }
}

Lowering::Iteration Lowering::byIndex(const Value &Items, Code Length) {
  return {std::nullopt, hold(Length), [this, Items](Code Index) {
            return subscript(Items, Value::natural(Index));
          }};
}

bool Lowering::mayUnroll(const Tree &Whole, std::size_t Length) {
  std::size_t Copied = Repeats * Length;
  return Length <= 1 ||
         (Length <= MostItemsUnrolled && Copied <= MostRepeats &&
          Copied * File.Text.namesOf(Whole).Size <= MostSyntaxUnrolled);
}

Lowering::Iteration Lowering::iterationOver(const Value &Iterable) {
  Value Held = contentsOf(Iterable);
  if (Held.is(Kind::Tuple) && !Iterable.is(Kind::Dictionary) &&
      Held.Items.size() <= MostItemsUnrolled)
    return {Held.Items};
  // To a loop, a negative length is as good as none.
  Held.IsNatural = Held.is(Kind::Range);
  if (Held.is(Kind::Range))
    return {std::nullopt, hold(lengthOf(Held)), [this, Held](Code Index) {
              Value Item = Value::integer(compute(
                  Operator::Add, Held.Items[0].Number,
                  compute(Operator::Multiply, Index, Held.Items[2].Number)));
              Item.IsWeak = true;
              Item.IsNatural =
                  Held.Items[0].IsNatural && Held.Items[2].constant() > 0;
              return Item;
            }};
  Code Length = lengthOf(Iterable);
  if (Length && !Held.is(Kind::Text) && !Iterable.is(Kind::Dictionary))
    return byIndex(Iterable, Length);
  // It may be a generator, which runs code of the program's.
  bool IsPlain = Held.isData();
  bool Runs = !IsPlain && !Iterable.is(Kind::List);
  escape(Iterable);
  return {std::nullopt, nullptr, [this, IsPlain, Runs](Code) {
            return Runs ? callUnseen({}) : Value{.IsPlain = IsPlain};
          }};
}

Lowering::Iteration Lowering::iterationOver(const Tree &Iterable) {
  bool Counts = Iterable.is(Form::Call) && Iterable.Children.size() == 2 &&
                Iterable[0].is(Form::Name, "enumerate");
  bool Zips = Iterable.is(Form::Call) && Iterable.Children.size() > 1 &&
              Iterable[0].is(Form::Name, "zip");
  if (!(Counts || Zips) || !lookUp(Iterable[0].Text).is(Kind::Library) ||
      llvm::any_of(Iterable.Children, [](const Tree &Each) {
        return Each.is(Form::Starred) || Each.is(Form::Keyword);
      }))
    return iterationOver(settle(evaluate(Iterable)));

  std::vector<Iteration> Parts;
  for (const Tree &Each : llvm::drop_begin(Iterable.Children))
    Parts.push_back(iterationOver(Each));
  auto Row = [this, Parts, Counts](Code Index) {
    std::vector<Value> Items(Counts, Value::natural(Index));
    for (const Iteration &Each : Parts)
      Items.push_back(settle(Each.Items ? listItem(Value::tuple(*Each.Items),
                                                   Value::integer(Index))
                                        : Each.At(Index)));
    return Value::tuple(std::move(Items));
  };
  Code Length = nullptr;
  for (const Iteration &Each : Parts) {
    Code Own = Each.Items ? literal(std::ssize(*Each.Items)) : Each.Length;
    if (!Own)
      return {std::nullopt, nullptr, Row};
    Length = Length ? compute(Operator::Minimum, Length, Own) : Own;
  }
  if (llvm::any_of(Parts, [](const Iteration &Each) { return !Each.Items; }))
    return {std::nullopt, hold(Length), Row};
  std::vector<Value> Rows;
  Rows.reserve(Length->number());
  for (std::int64_t Index = 0; Index < Length->number(); ++Index)
    Rows.push_back(Row(literal(Index)));
  return {Rows};
}

void Lowering::iterate(const Tree &Whole, const Iteration &Over,
                       function_ref<void(const Value &)> Body, Exit &Break) {
  if (Over.Items && !mayUnroll(Whole, Over.Items->size())) {
    iterate(
        Whole,
        byIndex(Value::tuple(*Over.Items), literal(std::ssize(*Over.Items))),
        Body, Break);
    return;
  }
  if (Over.Items) {
    llvm::SaveAndRestore Deeper(LoopDepth, LoopDepth + 1);
    llvm::SaveAndRestore Copied(Repeats, Repeats * Over.Items->size());
    for (const Value &Each : *Over.Items)
      if (Now.Live)
        Body(Each);
    return;
  }
  ir::Variable *Counter = temporary(Types.Index);
  write(Counter, literal(0));
  Code Length = Over.Length ? Over.Length : hold(unknown());
  loop(
      Whole,
      [&] { return Make->compare(Operator::Less, read(Counter), Length); },
      // The step changes the counter, but not what has been made of it.
      [&] { Body(Over.At(copy(read(Counter), Types.Index))); },
      Make->make(NodeKind::Update, Types.Index,
                 {Make->address(Counter), literal(1)}),
      Break);
}

static const Tree &bodyOf(const Tree &Loop) {
  return Loop[Loop.Children.size() - 2];
}

void Lowering::runBody(const Tree &Loop, Exit &Break) {
  Exit Continue{++Labels, Active.Cleanups.size()};
  llvm::SaveAndRestore Leaving(Active.Break, &Break);
  llvm::SaveAndRestore Skipping(Active.Continue, &Continue);
  run(bodyOf(Loop));
  arrive(Continue);
}

void Lowering::runExactly(const Tree &Loop, Exit &Break) {
  if (Loop.is(Form::While)) {
    loop(
        Loop, [&] { return condition(Loop[0]); }, [&] { runBody(Loop, Break); },
        nullptr, Break);
    return;
  }
  Iteration Over = iterationOver(Loop[1]);
  // A list that the body changes is not the list that the loop began with.
  StringRef Name = lastName(Loop[1]);
  if (!Name.empty() && contains(bodyOf(Loop), [&](const Tree &Each) {
        static constexpr StringRef Resizing[] = {"append", "extend", "pop",
                                                 "remove", "insert", "clear"};
        return Each.is(Form::Attribute) && lastName(Each[0]) == Name &&
               llvm::is_contained(Resizing, Each.Text);
      })) {
    escapeNames(Loop[1], Scope);
    Over = iterationOver(Value());
  }
  iterate(
      Loop, Over,
      [&](const Value &Item) {
        assign(Loop[0], Item);
        runBody(Loop, Break);
      },
      Break);
}

/// Lowers one iteration, with those before and after it out of view.
void Lowering::runOnce(const Tree &Loop) {
  llvm::SaveAndRestore Deeper(LoopDepth, LoopDepth + 1);
  skip(Loop);
  auto Skip = [] { return Value::of(Kind::None); };
  choose(
      Loop.is(Form::While)
          ? conjoin(unknown(), true, [&] { return condition(Loop[0]); })
          : unknown(),
      [&] {
        Exit Break{++Labels, Active.Cleanups.size()};
        runBody(Loop, Break);
        arrive(Break);
        return Skip();
      },
      Skip);
  skip(Loop);
}

void Lowering::runLoop(const Tree &Statement) {
  if (Drafted.Arena.Nodes.size() > MostNodes) {
    skip(Statement);
    return;
  }
  if (LoopDepth >= DeepestLoop ||
      (BlindLoops.contains(&Statement) && LoopDepth > 0)) {
    runOnce(Statement);
    return;
  }
  State Before = Now;
  std::size_t Returns = Active.Return ? Active.Return->Arrivals.size() : 0;
  auto [Unseen, Known, Unknown] =
      std::tuple(UnseenCalls, KnownBuffers, UnknownBuffers);
  auto [Started, Blind] = std::pair(Requests.size(), BlindLoops.size());
  Exit Break{++Labels, Active.Cleanups.size()};
  ir::Node *Exact = blockOf([&] { runExactly(Statement, Break); });
  // Each level of loops multiplies the engine's work. That is in vain where it
  // knows none of the buffers, unless a shallow loop makes requests to follow.
  bool Moves = UnknownBuffers != Unknown;
  bool IsOpaque = UnseenCalls != Unseen ||
                  (Moves && (LoopDepth > 1 || Requests.size() == Started));
  bool IsNested = LoopDepth > 0 || (Moves && BlindLoops.size() != Blind);
  bool IsBlind = KnownBuffers == Known && IsOpaque && IsNested &&
                 Statement.Children.back().Children.empty();
  if (IsBlind) {
    BlindLoops.insert(&Statement);
    Now = std::move(Before);
    if (Active.Return)
      Active.Return->Arrivals.resize(Returns);
    runOnce(Statement);
    return;
  }
  emit(Exact);
  run(Statement.Children.back());
  arrive(Break);
}

/// A generator is taken to be used up at once.
Value Lowering::comprehend(const Tree &Expression) {
  if (Drafted.Arena.Nodes.size() > MostNodes ||
      LoopDepth + Expression.Children.size() - 1 > DeepestLoop + 1)
    return skip(Expression);
  Value Made = container(Kind::List, Value::tuple({}));
  unsigned Inner = create({.Scope = &Expression, .Parent = Scope});
  llvm::SaveAndRestore Outer(Scope);
  llvm::SaveAndRestore NoStatement(Active.Statement, {});
  std::function<void(std::size_t)> RunClause = [&](std::size_t Index) {
    if (Index == Expression.Children.size()) {
      append(Made, evaluate(Expression[0]));
      return;
    }
    const Tree &Clause = Expression[Index];
    Iteration Over = iterationOver(Clause[1]);
    Scope = Inner;
    // Arrays are worth keeping apart, and numbers are kept as well in a loop.
    std::int64_t Length =
        Over.Length ? ir::literalValue(Over.Length).value_or(-1) : -1;
    if (Length >= 0 && mayUnroll(Expression, Length)) {
      Over.Items.emplace();
      for (std::int64_t Next = 0; Next < Length; ++Next)
        Over.Items->push_back(settle(Over.At(literal(Next))));
    }
    Exit Never;
    iterate(
        Expression, Over,
        [&](const Value &Item) {
          assign(Clause[0], Item);
          Code Passes = literal(1);
          for (const Tree &Test : Clause[2].Children)
            Passes = conjoin(Passes, true, [&] { return condition(Test); });
          choose(
              Passes,
              [&] {
                RunClause(Index + 1);
                return Value::of(Kind::None);
              },
              [] { return Value::of(Kind::None); });
        },
        Never);
    // The engine loses count in a loop that it does not unroll.
    if (Value Held = contentsOf(Made); Held.is(Kind::Run) && Over.Length &&
                                       Expression.Children.size() == 2 &&
                                       Clause[2].Children.empty())
      emit(Make->builtin(
          Builtin::ListResize, Types.Nothing,
          {Held.Number, compute(Operator::Maximum, Over.Length, literal(0))},
          Types.Index));
  };
  RunClause(1);
  erase(Inner);
  if (Expression.Text.empty())
    return Made;
  escape(Made);
  return {.IsPlain = contentsOf(Made).isData()};
}

/// `list(Iterable)`.
Value Lowering::listFrom(const Value &Iterable) {
  if (Value Held = contentsOf(Iterable);
      Held.is(Kind::Tuple) && !Iterable.is(Kind::Dictionary))
    return container(Kind::List, Held);
  if (std::optional<Sequence> All = sequenceOf(Iterable)) {
    Value Made = container(Kind::List, newRun(All->Length, {All->Sample}));
    copyItems(*All, sequenceOf(Made)->Data, Types.Index);
    return Made;
  }
  return container(Kind::List, Iterable.isData()
                                   ? callHarmless(Iterable, /*OnlyReads=*/false)
                                   : callUnseen(Iterable));
}

} // namespace mpitidy::frontend::python
