// Makes the nodes of one function or initialiser.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BUILDER_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BUILDER_H

#include "lib/frontend/clang/ast/Types.h"
#include "lib/ir/Module.h"

namespace mpitidy::frontend {

class Builder;

/// Nodes that run one after another.
using Steps = llvm::SmallVector<ir::Node *, 4>;
using Operands = llvm::ArrayRef<ir::Node *>;

/// A value that can be used many times. Calling it makes a new node, since no
/// node has two parents.
class Saved {
public:
  Saved() = default;
  Saved(Builder &Maker, const ir::Node *Pattern)
      : Maker(&Maker), Pattern(Pattern) {}

  ir::Node *operator()() const;
  explicit operator bool() const { return Pattern != nullptr; }

private:
  Builder *Maker = nullptr;
  const ir::Node *Pattern = nullptr;
};

/// New nodes are implicit and stand at `Here`.
class Builder {
public:
  /// `Owner` is null for a global's initialiser.
  Builder(ir::Module &Module, Types &TypeOf, ir::Function *Owner)
      : Module(Module), TypeOf(TypeOf), Owner(Owner) {}

  ir::Range Here;
  /// The name in the call that is being lowered.
  ir::Range NameHere;

  ir::Node *make(ir::NodeKind Kind, const ir::Type *Ty, Operands From = {});
  /// A node that yields nothing.
  ir::Node *action(ir::NodeKind Kind, Operands From = {});
  ir::Node *clone(const ir::Node &Original);
  /// Takes `Part` out of a tree that will not be used.
  ir::Node *reuse(const ir::Node &Part);

  ir::Node *integer(std::int64_t Value, const ir::Type *Ty);
  /// An integer of type `size_t`.
  ir::Node *size(std::int64_t Value) { return integer(Value, TypeOf.size()); }
  /// What value-initialisation gives a scalar.
  ir::Node *zero(const ir::Type *Ty) { return integer(0, Ty); }
  ir::Node *unknown(const ir::Type *Ty, Operands From = {});
  /// A call that may change whatever `Reached` leads to.
  ir::Node *opaque(const ir::Type *Ty, Operands Reached);
  ir::Node *call(const ir::Function *Callee, const ir::Type *Ty,
                 Operands Arguments);
  ir::Node *builtin(ir::Builtin Does, const ir::Type *Ty, Operands From,
                    const ir::Type *Element = nullptr);
  ir::Node *builtin(ir::Builtin Does, Operands From) {
    return builtin(Does, TypeOf.nothing(), From);
  }

  ir::Node *address(const ir::Variable *Var, clang::QualType T);
  ir::Node *member(ir::Node *Record, llvm::StringRef Name, std::int64_t Offset,
                   clang::QualType T);
  ir::Node *index(ir::Node *Pointer, ir::Node *Index, std::int64_t Stride);
  ir::Node *load(ir::Node *Address, const ir::Type *Ty);
  ir::Node *store(ir::Node *Address, ir::Node *Value, const ir::Type *Ty);
  ir::Node *update(ir::Node *Address, ir::Operator Op, ir::Node *Value,
                   const ir::Type *Ty);

  ir::Node *convert(ir::Node *Value, const ir::Type *Ty);
  /// Converts only if the representation differs.
  ir::Node *adapt(ir::Node *Value, const ir::Type *Ty);
  /// Yields the type of `Left`, or `bool` for a comparison.
  ir::Node *binary(ir::Operator Op, ir::Node *Left, ir::Node *Right);
  ir::Node *negate(ir::Node *Value);
  ir::Node *when(ir::Node *Condition, ir::Node *Then);

  ir::Node *block(Operands All);
  /// A block, unless there is only one step.
  ir::Node *sequence(Operands All);
  /// Runs `Before`, then yields `Last`.
  ir::Node *then(Steps &Before, ir::Node *Last);
  /// Runs `Body(i)` for each `i` from `First` up to `End`.
  ir::Node *repeat(ir::Node *First, ir::Node *End,
                   llvm::function_ref<ir::Node *(Saved)> Body);

  ir::Variable *local(const ir::Type *Ty);
  ir::Node *lifetime(ir::NodeKind Kind, const ir::Variable *Var);
  /// Promises that nothing is stored in `Var` after its first value.
  void freeze(const ir::Variable *Var) { Frozen.insert(Var); }
  /// Evaluates `Value` once, in `Before` if that takes a temporary.
  Saved save(ir::Node *Value, Steps &Before);
  /// Like `save`, for uses with no write between them; this more often needs
  /// no temporary.
  Saved share(ir::Node *Value, Steps &Before);
  /// For a value that the caller knows to be the same each time.
  Saved fixed(const ir::Node *Value) { return {*this, Value}; }

private:
  [[nodiscard]] bool isStable(const ir::Node &Value) const;
  ir::Node *address(const ir::Variable *Var);

  ir::Module &Module;
  Types &TypeOf;
  ir::Function *Owner;
  llvm::DenseSet<const ir::Variable *> Frozen;
};

/// Marks `Node` as what the source spells.
inline ir::Node *spelled(ir::Node *Node) {
  Node->Implicit = false;
  return Node;
}

/// Whether both only read, and yield the same value.
bool isSameValue(const ir::Node &Left, const ir::Node &Right);

} // namespace mpitidy::frontend

#endif
