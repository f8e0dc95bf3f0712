#include "lib/frontend/python/lowering/Loops.h"

#include "lib/frontend/python/lowering/Expressions.h"
#include "lib/frontend/python/lowering/FixedPoint.h"
#include "lib/frontend/python/lowering/Lowering.h"
#include "lib/frontend/python/lowering/Names.h"
#include "lib/frontend/python/lowering/Statements.h"
#include "lib/frontend/python/tables/Limits.h"
#include "lib/frontend/python/values/Joins.h"
#include "lib/frontend/python/values/Lists.h"

namespace mpitidy::frontend::python {

bool LoopLowering::mayUnroll(const Tree &Whole, std::size_t Length) {
  std::size_t Copied = UnrolledCopies * Length;
  return Length <= 1 ||
         (Length <= limits::UnrolledItems && Copied <= limits::UnrolledCopies &&
          Copied * L.File.Text.namesOf(Whole).Size <= limits::UnrolledSyntax);
}

void LoopLowering::iterate(const Tree &Whole, const Iteration &Over,
                           function_ref<void(const Value &)> Body,
                           JumpTarget &Break) {
  Emitter &Emit = L.Emit;
  if (Over.Items && !mayUnroll(Whole, Over.Items->size())) {
    iterate(Whole,
            iterationByIndex(L, Value::tuple(*Over.Items),
                             Emit.literal(std::ssize(*Over.Items))),
            Body, Break);
    return;
  }
  if (Over.Items) {
    llvm::SaveAndRestore Deeper(L.Env.LoopDepth, L.Env.LoopDepth + 1);
    llvm::SaveAndRestore Copied(UnrolledCopies,
                                UnrolledCopies * Over.Items->size());
    for (const Value &Each : *Over.Items)
      if (L.Env.Now.Live)
        Body(Each);
    return;
  }
  ir::Variable *Counter = Emit.temporary(L.Types.Index);
  Emit.write(Counter, Emit.literal(0));
  Code Length = Over.Length
                    ? Over.Length
                    : Emit.hold(Emit.unknownFrom(Over.Origin, L.Types.Index));
  lowerToFixedPoint(
      L, Whole,
      [&] { return Emit.compare(Operator::Less, Emit.read(Counter), Length); },
      // The item is made from a copy, since the step changes the counter.
      [&] { Body(Over.At(Emit.copy(Emit.read(Counter), L.Types.Index))); },
      Emit.make(NodeKind::Update, L.Types.Index,
                {Emit.address(Counter), Emit.literal(1)}),
      Break);
}

static const Tree &bodyOf(const Tree &Loop) {
  return Loop[Loop.Children.size() - 2];
}

static void lowerLoopBody(Lowering &L, const Tree &Loop, JumpTarget &Break) {
  JumpTarget Continue = L.Active.newTarget(L.Emit);
  llvm::SaveAndRestore Leaving(L.Active.Break, &Break);
  llvm::SaveAndRestore Skipping(L.Active.Continue, &Continue);
  lowerStatement(L, bodyOf(Loop));
  placeTarget(L.Env, Continue);
}

void LoopLowering::lowerAllIterations(const Tree &Loop, JumpTarget &Break) {
  if (Loop.is(Form::While)) {
    lowerToFixedPoint(
        L, Loop, [&] { return evaluateCondition(L, Loop[0]); },
        [&] { lowerLoopBody(L, Loop, Break); }, nullptr, Break);
    return;
  }
  Iteration Over = iterationOver(L, Loop[1]);
  // A list that the body changes is not the list that the loop began with.
  StringRef Name = lastName(Loop[1]);
  if (!Name.empty() && contains(bodyOf(Loop), [&](const Tree &Each) {
        static constexpr StringRef Resizing[] = {"append", "extend", "pop",
                                                 "remove", "insert", "clear"};
        return Each.is(Form::Attribute) && lastName(Each[0]) == Name &&
               llvm::is_contained(Resizing, Each.Text);
      })) {
    L.Outside.escapeNames(Loop[1], L.Env.Scope);
    Over = iterationOver(L, Value());
  }
  iterate(
      Loop, Over,
      [&](const Value &Item) {
        assignTarget(L, Loop[0], Item);
        lowerLoopBody(L, Loop, Break);
      },
      Break);
}

/// Lowers one iteration, with those before and after it out of view.
static void lowerOneIteration(Lowering &L, const Tree &Loop) {
  Environment &Env = L.Env;
  llvm::SaveAndRestore Deeper(Env.LoopDepth, Env.LoopDepth + 1);
  skipCode(L, Loop);
  auto Skip = [] { return Value::of(Kind::None); };
  branch(
      Env,
      Loop.is(Form::While)
          ? shortCircuit(Env, L.Emit.unknown(), true,
                         [&] { return evaluateCondition(L, Loop[0]); })
          : L.Emit.unknown(),
      [&] {
        JumpTarget Break = L.Active.newTarget(L.Emit);
        lowerLoopBody(L, Loop, Break);
        placeTarget(Env, Break);
        return Skip();
      },
      Skip);
  skipCode(L, Loop);
}

void LoopLowering::lowerLoop(const Tree &Statement) {
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  if (Emit.nodeCount() > limits::NodesBeforeLastLoop) {
    skipCode(L, Statement);
    return;
  }
  if (Env.LoopDepth >= limits::LoopDepth ||
      (OpaqueLoops.contains(&Statement) && Env.LoopDepth > 0)) {
    lowerOneIteration(L, Statement);
    return;
  }
  State Before = Env.Now;
  std::size_t Returns = L.Active.returnCount();
  auto [Unseen, Known, Unknown] =
      std::tuple(Emit.unknownCalls(), KnownBuffers, UnknownBuffers);
  auto [Started, Opaque] =
      std::pair(L.Calls.requestCount(), OpaqueLoops.size());
  JumpTarget Break = L.Active.newTarget(Emit);
  ir::Node *Exact = Emit.blockOf([&] { lowerAllIterations(Statement, Break); });
  // Each level of loops multiplies the engine's work. That is in vain where it
  // knows none of the buffers, unless a shallow loop makes requests to follow.
  bool Moves = UnknownBuffers != Unknown;
  bool IsUnclear =
      Emit.unknownCalls() != Unseen ||
      (Moves && (Env.LoopDepth > 1 || L.Calls.requestCount() == Started));
  bool IsNested = Env.LoopDepth > 0 || (Moves && OpaqueLoops.size() != Opaque);
  bool IsOpaque = KnownBuffers == Known && IsUnclear && IsNested &&
                  Statement.Children.back().Children.empty();
  if (IsOpaque) {
    OpaqueLoops.insert(&Statement);
    Env.Now = std::move(Before);
    L.Active.keepReturns(Returns);
    lowerOneIteration(L, Statement);
    return;
  }
  Emit.add(Exact);
  lowerStatement(L, Statement.Children.back());
  placeTarget(Env, Break);
}

Value LoopLowering::lowerComprehension(const Tree &Expression) {
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  if (Emit.nodeCount() > limits::NodesBeforeLastLoop ||
      Env.LoopDepth + Expression.Children.size() - 1 > limits::LoopDepth + 1)
    return skipCode(L, Expression);
  Value Made = Env.container(Kind::List, Value::tuple({}));
  unsigned Inner = Env.create({.Scope = &Expression, .Parent = Env.Scope});
  llvm::SaveAndRestore Outer(Env.Scope);
  llvm::SaveAndRestore NoStatement(Emit.Statement, {});
  std::function<void(std::size_t)> RunClause = [&](std::size_t Index) {
    if (Index == Expression.Children.size()) {
      appendItem(Env, Made, evaluate(L, Expression[0]));
      return;
    }
    const Tree &Clause = Expression[Index];
    Iteration Over = iterationOver(L, Clause[1]);
    Env.Scope = Inner;
    // Unrolling keeps each item known, which a dynamic list does only for
    // numbers.
    std::int64_t Length =
        Over.Length ? ir::literalValue(Over.Length).value_or(-1) : -1;
    if (Length >= 0 && mayUnroll(Expression, Length)) {
      Over.Items.emplace();
      for (std::int64_t Next = 0; Next < Length; ++Next)
        Over.Items->push_back(Env.materialize(Over.At(Emit.literal(Next))));
    }
    JumpTarget Never;
    iterate(
        Expression, Over,
        [&](const Value &Item) {
          assignTarget(L, Clause[0], Item);
          Code Passes = Emit.literal(1);
          for (const Tree &Test : Clause[2].Children)
            Passes = shortCircuit(Env, Passes, true,
                                  [&] { return evaluateCondition(L, Test); });
          branch(
              Env, Passes,
              [&] {
                RunClause(Index + 1);
                return Value::of(Kind::None);
              },
              [] { return Value::of(Kind::None); });
        },
        Never);
    // The engine loses count in a loop that it does not unroll.
    if (Value Held = Env.contentsOf(Made);
        Held.is(Kind::DynamicList) && Over.Length &&
        Expression.Children.size() == 2 && Clause[2].Children.empty())
      Emit.addBuiltin(Builtin::ListResize,
                      {Held.Number, Emit.apply(Operator::Maximum, Over.Length,
                                               Emit.literal(0))},
                      L.Types.Index);
  };
  RunClause(1);
  Env.erase(Inner);
  if (Expression.Text.empty())
    return Made;
  L.Outside.escape(Made);
  return {.IsPlain = Env.contentsOf(Made).isData()};
}

} // namespace mpitidy::frontend::python
