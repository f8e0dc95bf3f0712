#include "lib/frontend/clang/lowering/Builder.h"

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

/// Whether it depends on its operands alone.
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

Node *Saved::operator()() const { return Maker->clone(*Pattern); }

Node *Builder::make(NodeKind Kind, const ir::Type *Ty, Operands From) {
  Node &Result = Module.Nodes.emplace_back();
  Result.Kind = Kind;
  Result.Ty = Ty;
  Result.Operands.assign(From.begin(), From.end());
  Result.Implicit = true;
  Result.Where = Here;
  Result.Owner = Owner;
  return &Result;
}

Node *Builder::action(NodeKind Kind, Operands From) {
  return make(Kind, TypeOf.nothing(), From);
}

Node *Builder::clone(const Node &Original) {
  Node &Copy = Module.Nodes.emplace_back(Original);
  for (const Node *&Operand : Copy.Operands)
    Operand = clone(*Operand);
  return &Copy;
}

// Only the root is new, so that no call appears twice in the module.
Node *Builder::reuse(const Node &Part) {
  if (onlyReads(Part))
    return clone(Part);
  Node *Result = make(NodeKind::Block, Part.Ty);
  Result->Operands.push_back(&Part);
  return Result;
}

Node *Builder::integer(std::int64_t Value, const ir::Type *Ty) {
  Node *Result = make(NodeKind::Integer, Ty);
  Result->setNumber(Value);
  return Result;
}

Node *Builder::unknown(const ir::Type *Ty, Operands From) {
  return make(NodeKind::Unknown, Ty, From);
}

Node *Builder::opaque(const ir::Type *Ty, Operands Reached) {
  return call(nullptr, Ty, Reached);
}

Node *Builder::call(const ir::Function *Callee, const ir::Type *Ty,
                    Operands Arguments) {
  Node *Result = make(NodeKind::Call, Ty, Arguments);
  Result->Callee = Callee;
  Result->NameWhere = NameHere;
  return Result;
}

Node *Builder::builtin(ir::Builtin Does, const ir::Type *Ty, Operands From,
                       const ir::Type *Element) {
  Node *Result = make(NodeKind::Builtin, Ty, From);
  Result->Does = Does;
  Result->Element = Element;
  Result->NameWhere = NameHere;
  return Result;
}

Node *Builder::address(const ir::Variable *Var, clang::QualType T) {
  Node *Result = make(NodeKind::Address, TypeOf.pointerTo(T));
  Result->Var = Var;
  return Result;
}

Node *Builder::address(const ir::Variable *Var) {
  Node *Result = make(NodeKind::Address, TypeOf.pointerTo(Var->Ty));
  Result->Var = Var;
  return Result;
}

Node *Builder::member(Node *Record, llvm::StringRef Name, std::int64_t Offset,
                      clang::QualType T) {
  Node *Result = make(NodeKind::Member, TypeOf.pointerTo(T), {Record});
  Result->Name = Name;
  Result->setOffset(Offset);
  return Result;
}

Node *Builder::index(Node *Pointer, Node *Index, std::int64_t Stride) {
  Node *Result = make(NodeKind::Index, Pointer->Ty, {Pointer, Index});
  Result->setStride(Stride);
  return Result;
}

Node *Builder::load(Node *Address, const ir::Type *Ty) {
  return make(NodeKind::Load, Ty, {Address});
}

Node *Builder::store(Node *Address, Node *Value, const ir::Type *Ty) {
  return make(NodeKind::Store, Ty, {Address, Value});
}

Node *Builder::update(Node *Address, ir::Operator Op, Node *Value,
                      const ir::Type *Ty) {
  Node *Result = make(NodeKind::Update, Ty, {Address, Value});
  Result->Op = Op;
  return Result;
}

Node *Builder::convert(Node *Value, const ir::Type *Ty) {
  Node *Result = make(NodeKind::Convert, Ty, {Value});
  Result->Where = Value->Where;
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

Node *Builder::binary(ir::Operator Op, Node *Left, Node *Right) {
  const bool Compares = Op >= ir::Operator::Equal;
  Node *Result = make(NodeKind::Binary, Compares ? TypeOf.boolean() : Left->Ty,
                      {Left, Right});
  Result->Op = Op;
  return Result;
}

Node *Builder::negate(Node *Value) {
  return binary(ir::Operator::Subtract, zero(Value->Ty), Value);
}

Node *Builder::when(Node *Condition, Node *Then) {
  return action(NodeKind::If, {Condition, Then});
}

Node *Builder::block(Operands All) { return action(NodeKind::Block, All); }

Node *Builder::sequence(Operands All) {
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

ir::Variable *Builder::local(const ir::Type *Ty) {
  ir::Variable &Var = Module.Variables.emplace_back();
  Var.Ty = Ty;
  Var.Where = Here;
  if (Owner) {
    Var.Slot = Owner->Locals.size();
    Owner->Locals.push_back(&Var);
  }
  return &Var;
}

Node *Builder::lifetime(NodeKind Kind, const ir::Variable *Var) {
  Node *Result = action(Kind);
  Result->Var = Var;
  return Result;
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
