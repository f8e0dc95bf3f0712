// Temporaries, and the integers that stand for values.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

/// The token of `None`: a number that no program has a use for.
constexpr std::int64_t NoneToken = -0x4E6F6E65'4E6F;

ir::Node *Lowering::blockOf(function_ref<void()> Fill) {
  llvm::SaveAndRestore Inside(Out, block());
  Fill();
  return Out;
}

ir::Variable *Lowering::temporary(const ir::Type *Ty) {
  return RootBuilder.local(Ty);
}

Code Lowering::read(const ir::Variable *Var) {
  return Make->load(Make->address(Var), Var->Ty);
}

void Lowering::write(const ir::Variable *Var, Code New) {
  emit(Make->store(Make->address(Var), New, Var->Ty));
}

Code Lowering::copy(Code Computed, const ir::Type *Ty, StringRef Name) {
  ir::Variable *Var = temporary(Ty);
  Var->Name = Name;
  write(Var, Computed);
  return read(Var);
}

/// Computes it now. The result can be used any number of times.
Code Lowering::hold(Code Computed) {
  if (Computed->is(NodeKind::Integer) || Computed->is(NodeKind::MpiConstant) ||
      (Computed->is(NodeKind::Load) && Computed->operand(0).Var))
    return Computed;
  if (Computed->Ty->is(ir::TypeKind::Pointer))
    return copy(Computed, File.Pointer);
  return copy(Computed,
              Computed->Ty == File.Handle ? File.Handle : Types.Index);
}

Code Lowering::literal(std::int64_t Number) {
  ir::Node *Made = Make->integer(Number);
  Made->Where = {};
  return Made;
}

Code Lowering::unknown(const ir::Type *Ty) {
  return Make->unknown(Ty ? Ty : Types.Index);
}

/// An unknown number that is the same at every rank, and every time.
Code Lowering::pure(StringRef Name, ArrayRef<Code> Given) {
  ir::Node *Made = Make->builtin(Builtin::Pure, Types.Index, Given);
  Made->Name = Name;
  return Made;
}

static std::optional<std::int64_t> fold(Operator Op, std::int64_t Left,
                                        std::int64_t Right) {
  switch (Op) {
  case Operator::Remainder:
    return Right > 0 ? std::optional(Left % Right) : std::nullopt;
  case Operator::Minimum:
    return std::min(Left, Right);
  case Operator::Equal:
    return Left == Right;
  case Operator::NotEqual:
    return Left != Right;
  case Operator::Less:
    return Left < Right;
  case Operator::LessEqual:
    return Left <= Right;
  case Operator::Greater:
    return Left > Right;
  case Operator::GreaterEqual:
    return Left >= Right;
  default:
    return std::nullopt;
  }
}

Code Lowering::compute(Operator Op, Code Left, Code Right) {
  std::optional<std::int64_t> A = ir::literalValue(Left);
  std::optional<std::int64_t> B = ir::literalValue(Right);
  if (auto Folded = A && B ? fold(Op, *A, *B) : std::nullopt)
    return literal(*Folded);
  if (Op == Operator::Multiply && (A == 0 || B == 0))
    return literal(0);
  return Op >= Operator::Equal ? Make->compare(Op, Left, Right)
                               : Make->compute(Op, Left, Right);
}

Code Lowering::negate(Code Test) {
  if (std::optional<std::int64_t> Known = ir::literalValue(Test))
    return literal(*Known == 0);
  return Make->make(NodeKind::Not, Types.Truth, Test);
}

Code Lowering::select(Code Test, Code Then, Code Else) {
  if (std::optional<std::int64_t> Known = ir::literalValue(Test))
    return *Known ? Then : Else;
  return Make->make(NodeKind::If, Then->Ty, {Test, Then, Else});
}

Code Lowering::allocate(Code Bytes, const ir::Type *Element) {
  return hold(Make->builtin(Builtin::Allocate, Types.pointerTo(Element), Bytes,
                            Element));
}

Code Lowering::element(Code First, Code Index, const ir::Type *Element) {
  return Make->index(First, Index, literal(Element->Size), Element);
}

/// A loop from 0 to `Limit`, whose body changes no slot.
void Lowering::count(Code Limit, function_ref<void(Code)> Body) {
  ir::Variable *Counter = temporary(Types.Index);
  write(Counter, literal(0));
  emit(Make->action(NodeKind::Loop,
                    {Make->compare(Operator::Less, read(Counter), Limit),
                     blockOf([&] { Body(read(Counter)); }),
                     Make->make(NodeKind::Update, Types.Index,
                                {Make->address(Counter), literal(1)})}));
}

/// The `Number` that it has once its kind is forgotten.
Code Lowering::token(const Value &Of) {
  if (Of.is(Kind::None))
    return literal(NoneToken);
  Code Own = Of.Number && (Of.mayBeInteger() || Of.is(Kind::Handle))
                 ? Of.Number
                 : unknown();
  if (Of.is(Kind::Library))
    Own = pure(*Of.Name);
  return Of.Presence ? select(Of.Presence, Own, literal(NoneToken)) : Own;
}

Code Lowering::isNone(const Value &Of) {
  if (Of.is(Kind::Unknown) || Of.is(Kind::Library))
    return compute(Operator::Equal, token(Of), literal(NoneToken));
  return Of.Presence ? negate(Of.Presence) : literal(Of.is(Kind::None));
}

/// Empty for a request, which may have become null under another of its names.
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

Code Lowering::truth(const Value &Of) {
  Code Own = nullptr;
  switch (Of.Is) {
  case Kind::None:
    return literal(0);
  case Kind::Integer:
    return Of.Number;
  case Kind::Unknown:
  case Kind::Library: {
    Code Token = hold(token(Of));
    return Make->make(
        NodeKind::And, Types.Truth,
        {Token, compute(Operator::NotEqual, Token, literal(NoneToken))});
  }
  case Kind::Text:
  case Kind::List:
  case Kind::Tuple:
    Own = lengthOf(Of);
    break;
  case Kind::Function:
    Own = literal(1);
    break;
  case Kind::Handle:
    if (StringRef Null = nullOf(Of.Handle); !Null.empty())
      Own = compute(Operator::NotEqual, Of.Number, constant(Null));
    break;
  default:
    break;
  }
  if (!Own)
    Own = unknown();
  return Of.Presence ? select(Of.Presence, Own, literal(0)) : Own;
}

} // namespace mpitidy::frontend::python
