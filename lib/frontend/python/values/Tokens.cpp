#include "lib/frontend/python/values/Tokens.h"

#include "lib/frontend/python/values/Dtypes.h"
#include "lib/frontend/python/values/Lists.h"
#include "lib/ir/Intrinsics.h"

namespace mpitidy::frontend::python {

/// The token of `None`: a number that no program has a use for.
constexpr std::int64_t NoneToken = -0x4E6F6E65'4E6F;

Code tokenOf(Emitter &Emit, const Value &Of) {
  if (Of.is(Kind::None))
    return Emit.literal(NoneToken);
  Code Own = Of.Number && (Of.mayBeNumber() || Of.is(Kind::Handle))
                 ? Of.Number
                 : Emit.unknown();
  if (Of.is(Kind::Library))
    Own = Emit.pure(*Of.Name);
  return Of.Presence ? Emit.select(Of.Presence, Own, Emit.literal(NoneToken))
                     : Own;
}

Code tokenFrom(Emitter &Emit, ArrayRef<Value> Operands) {
  llvm::SmallVector<Code, 2> Tokens;
  for (const Value &Each : Operands) {
    bool IsRealLiteral =
        !Each.Number && Each.Spelled && Each.Spelled->is(Form::Real);
    if (!Each.constant() && !IsRealLiteral)
      Tokens.push_back(tokenOf(Emit, Each));
  }
  return Emit.unknown(Emit.Types.Index, Tokens);
}

Value readClock(Emitter &Emit) {
  return {.Is = Kind::Real,
          .IsWeak = true,
          .Number = Emit.pure(ir::ReadsClock, Emit.unknown())};
}

Code measure(Environment &Env, StringRef Query, const Value &Of) {
  Emitter &Emit = Env.Emit;
  if (!Of.is(Kind::Unknown) || !Of.Number || Of.IsComputed)
    return Emit.unknown();
  // A write further down in a loop comes before the next iteration.
  if (Env.LoopDepth > 0)
    return tokenFrom(Emit, Of);
  return Emit.pure(Query, {Of.Number, Emit.literal(Env.Outside.writes())});
}

Code operandFor(Emitter &Emit, const Value &Given, const ir::Type *Ty) {
  Code Number = tokenOf(Emit, Given);
  bool IsConstant =
      Number->is(NodeKind::Integer) || Number->is(NodeKind::MpiConstant);
  if (!Given.where())
    return Emit.implied(Number);
  if (IsConstant && Number->Where == Given.where())
    return Number;
  return Emit.spelled(IsConstant ? Emit.copy(Number, Ty) : Number,
                      Given.where());
}

Code isNone(Emitter &Emit, const Value &Of) {
  if (Of.is(Kind::Unknown) || Of.is(Kind::Library))
    return Emit.apply(Operator::Equal, tokenOf(Emit, Of),
                      Emit.literal(NoneToken));
  return Of.Presence ? Emit.negate(Of.Presence)
                     : Emit.literal(Of.is(Kind::None));
}

/// The null handle of a kind. It is empty for a request, which may have become
/// null under another of its names.
static StringRef nullOf(HandleKind Of) {
  static constexpr std::pair<HandleKind, StringRef> Nulls[] = {
      {HandleKind::Comm, "MPI_COMM_NULL"},
      {HandleKind::Datatype, "MPI_DATATYPE_NULL"},
      {HandleKind::Group, "MPI_GROUP_NULL"},
      {HandleKind::Op, "MPI_OP_NULL"},
      {HandleKind::Window, "MPI_WIN_NULL"},
      {HandleKind::File, "MPI_FILE_NULL"}};
  for (auto [Own, Null] : Nulls)
    if (Own == Of)
      return Null;
  return "";
}

static const ir::Variable *markerOf(const Value &Of) {
  Code Marker = Of.is(Kind::Unknown) ? Of.Number : Of.Presence;
  return Marker && Marker->is(ir::NodeKind::Load) ? Marker->operand(0).Var
                                                  : nullptr;
}

void noteRootResult(Environment &Env, const Value &Result, Code Buffer) {
  if (const ir::Variable *Marker = markerOf(Result))
    Env.RootResults[Marker] = Buffer;
}

void requireObject(Environment &Env, const Value &Used) {
  Emitter &Emit = Env.Emit;
  Code Buffer = Env.RootResults.lookup(markerOf(Used));
  if (!Buffer)
    return;
  ir::Node *Fails = Emit.blockOf([&] {
    ir::Node *Read = Emit.addBuiltin(
        ir::Builtin::Read, {Buffer, Emit.literal(1)}, Env.Types.Index);
    Read->Name = ir::NeedsObject;
    if (Used.Spelled)
      Read->Where = Used.where();
  });
  Emit.add(Emit.action(ir::NodeKind::If, {isNone(Emit, Used), Fails}));
}

Code truthOf(Environment &Env, const Value &Of) {
  Emitter &Emit = Env.Emit;
  Code Own = nullptr;
  switch (Of.Is) {
  case Kind::None:
    return Emit.literal(0);
  case Kind::Integer:
    return Of.Number;
  case Kind::Unknown:
  case Kind::Library: {
    Code Token = Emit.hold(tokenOf(Emit, Of));
    return Emit.make(NodeKind::And, Env.Types.Truth,
                     {Token, Emit.apply(Operator::NotEqual, Token,
                                        Emit.literal(NoneToken))});
  }
  case Kind::Text:
  case Kind::List:
  case Kind::Tuple:
    Own = lengthOf(Env, Of);
    break;
  case Kind::Real:
    Own = tokenFrom(Emit, Of);
    break;
  case Kind::Function:
  case Kind::Module:
    Own = Emit.literal(1);
    break;
  case Kind::Handle:
    if (StringRef Null = nullOf(Of.Handle); !Null.empty())
      Own = Emit.apply(Operator::NotEqual, Of.Number, Emit.constant(Null));
    break;
  default:
    break;
  }
  if (!Own)
    Own = Emit.unknown();
  return Of.Presence ? Emit.select(Of.Presence, Own, Emit.literal(0)) : Own;
}

Code areEqual(Environment &Env, const Value &Left, const Value &Right) {
  Emitter &Emit = Env.Emit;
  if (Left.is(Kind::None) || Right.is(Kind::None))
    return isNone(Emit, Left.is(Kind::None) ? Right : Left);
  auto IsText = [](const Value &Each) {
    return Each.is(Kind::Text) && Each.Name && !Each.Presence;
  };
  if (IsText(Left) && IsText(Right)) {
    auto Either = [&](StringRef Name) {
      return Left.Name == Name || Right.Name == Name;
    };
    return Either(NotMain) && !Either("__main__")
               ? Emit.unknown(Env.Types.Truth)
               : Emit.literal(Left.Name == Right.Name);
  }
  for (auto [Text, Other] : {std::pair(&Left, &Right), {&Right, &Left}}) {
    if (IsText(*Text) && Other->is(Kind::Integer))
      return Emit.literal(0);
    if (IsText(*Text) && Other->is(Kind::Unknown))
      return Emit.apply(
          Operator::Equal,
          Emit.pure(("== " + *Text->Name).str(), tokenOf(Emit, *Other)),
          Emit.literal(0));
  }
  if ((Left.is(Kind::Library) || Right.is(Kind::Library)) &&
      dtypeOf(Env, Left) && dtypeOf(Env, Right))
    return Emit.literal(dtypeOf(Env, Left)->Name == dtypeOf(Env, Right)->Name);
  // A request may have become null under another of its names.
  auto IsNumbered = [](const Value &Each) {
    return Each.mayBeInteger() ||
           (Each.is(Kind::Handle) && Each.Handle != HandleKind::Request);
  };
  if (IsNumbered(Left) && IsNumbered(Right))
    return Emit.apply(Operator::Equal, tokenOf(Emit, Left),
                      tokenOf(Emit, Right));
  if (Left.mayBeNumber() && Right.mayBeNumber())
    return Emit.unknown(Env.Types.Truth,
                        {tokenOf(Emit, Left), tokenOf(Emit, Right)});
  return Emit.unknown(Env.Types.Truth);
}

} // namespace mpitidy::frontend::python
