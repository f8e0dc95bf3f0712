#include "lib/frontend/clang/lowering/Builder.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

/// Whether the value of the node depends on its operands alone.
static bool isArithmetic(const Node &Value) {
  return llvm::is_contained(
      {NodeKind::Integer, NodeKind::SizeOf, NodeKind::MpiConstant,
       NodeKind::String, NodeKind::Address, NodeKind::FunctionAddress,
       NodeKind::Member, NodeKind::Index, NodeKind::Binary, NodeKind::Convert},
      Value.Kind);
}

static bool onlyReads(const Node &Value) {
  return (isArithmetic(Value) || Value.is(NodeKind::Load) ||
          Value.is(ir::Builtin::ListData) || Value.is(ir::Builtin::ListSize)) &&
         llvm::all_of(Value.Operands,
                      [](const Node *Operand) { return onlyReads(*Operand); });
}

static bool isSameTree(const Node *Left, const Node *Right) {
  return Left->isSameOperation(*Right) && Left->Ty->Size == Right->Ty->Size &&
         llvm::equal(Left->Operands, Right->Operands, isSameTree);
}

bool isSameValue(const Node &Left, const Node &Right) {
  return onlyReads(Left) && isSameTree(&Left, &Right);
}

// A node with an effect is wrapped and not copied, so that no call appears
// twice in the module.
Node *Builder::reuse(const Node &Part) {
  if (onlyReads(Part))
    return copy(&Part);
  return make(NodeKind::Block, Part.Ty, {&Part});
}

Node *Builder::address(const ir::Variable *Var, clang::QualType T) {
  Node *Result = address(Var);
  Result->Ty = TypeOf.pointerTo(T);
  return Result;
}

Node *Builder::member(const Node *Record, llvm::StringRef Name,
                      std::int64_t Offset, clang::QualType T) {
  Node *Result = member(Record, Name, Offset, TypeOf.lower(T));
  Result->Ty = TypeOf.pointerTo(T);
  return Result;
}

Node *Builder::index(const Node *Pointer, const Node *Index,
                     std::int64_t Stride) {
  Node *Result = make(NodeKind::Index, Pointer->Ty, {Pointer, Index});
  Result->setStride(Stride);
  return Result;
}

Node *Builder::adapt(Node *Value, const ir::Type *Ty) {
  const ir::Type &From = *Value->Ty;
  if (Ty->is(ir::TypeKind::Bool) && !From.is(ir::TypeKind::Bool))
    return binary(ir::Operator::NotEqual, Value, zero(&From));
  if (From.Kind == Ty->Kind && From.CanonicalName == Ty->CanonicalName)
    return Value;
  return convert(Value, Ty);
}

Node *Builder::binary(ir::Operator Op, const Node *Left, const Node *Right) {
  return Op >= ir::Operator::Equal ? compare(Op, Left, Right)
                                   : binary(Op, Left, Right, Left->Ty);
}

Node *Builder::negate(const Node *Value) {
  return binary(ir::Operator::Subtract, zero(Value->Ty), Value);
}

Node *Builder::when(const Node *Condition, const Node *Then) {
  return action(NodeKind::If, {Condition, Then});
}

Node *Builder::sequence(ArrayRef<Node *> All) {
  if (All.size() == 1 && !All.front()->is(NodeKind::Label))
    return All.front();
  return All.empty() ? block({}) : make(NodeKind::Block, All.back()->Ty, All);
}

Node *Builder::then(Steps &Before, Node *Last) {
  Before.push_back(Last);
  return sequence(Before);
}

Node *Builder::repeat(Node *First, Node *End,
                      llvm::function_ref<Node *(Saved)> Body) {
  Steps All;
  const ir::Type *Ty = TypeOf.size();
  const Saved Limit = save(adapt(End, Ty), All);
  const ir::Variable *Counter = local(Ty);
  All.push_back(lifetime(NodeKind::Declare, Counter));
  All.push_back(store(address(Counter), adapt(First, Ty), Ty));
  const Saved Index = fixed(load(address(Counter), Ty));
  All.push_back(
      action(NodeKind::Loop,
             {binary(ir::Operator::Less, Index(), Limit()), Body(Index),
              update(address(Counter), ir::Operator::Add, size(1), Ty)}));
  return block(All);
}

bool Builder::isStable(const Node &Value) const {
  if (Value.is(NodeKind::Load))
    return Value.operand(0).is(NodeKind::Address) &&
           Frozen.contains(Value.operand(0).Var);
  return isArithmetic(Value) &&
         llvm::all_of(Value.Operands,
                      [&](const Node *Operand) { return isStable(*Operand); });
}

Saved Builder::save(Node *Value, Steps &Before) {
  if (isStable(*Value))
    return fixed(Value);
  const ir::Variable *Var = local(Value->Ty);
  freeze(Var);
  Before.push_back(lifetime(NodeKind::Declare, Var));
  Before.push_back(store(address(Var), Value, Value->Ty));
  Node *Read = load(address(Var), Value->Ty);
  Read->Where = Value->Where;
  return fixed(Read);
}

Saved Builder::share(Node *Value, Steps &Before) {
  return onlyReads(*Value) ? fixed(Value) : save(Value, Before);
}

} // namespace mpitidy::frontend
