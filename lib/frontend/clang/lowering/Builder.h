// Extends the IR's builder with Clang's types, and with values that are used
// more than once.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BUILDER_H
#define MPITIDY_LIB_FRONTEND_CLANG_LOWERING_BUILDER_H

#include "lib/frontend/clang/ast/Types.h"
#include "lib/ir/Builder.h"

namespace mpitidy::frontend {

/// Nodes that run one after another.
using Steps = llvm::SmallVector<ir::Node *, 4>;
using Operands = llvm::ArrayRef<ir::Node *>;

/// A value that only reads, and so can be used many times. Each call yields a
/// copy of its root, which the caller may change.
class Saved {
public:
  Saved() = default;
  Saved(ir::Builder &Make, const ir::Node *Value) : Make(&Make), Value(Value) {}

  ir::Node *operator()() const { return Make->copy(Value); }
  explicit operator bool() const { return Value != nullptr; }

private:
  ir::Builder *Make = nullptr;
  const ir::Node *Value = nullptr;
};

class Builder : public ir::Builder {
public:
  /// `Owner` is null for a global's initialiser.
  Builder(ir::Module &Module, Types &TypeOf, ir::Function *Owner)
      : ir::Builder(Module, TypeOf, Owner), TypeOf(TypeOf) {}

  using ir::Builder::address;
  using ir::Builder::binary;
  using ir::Builder::builtin;

  using ir::Builder::member;

  /// An integer of type `size_t`.
  ir::Node *size(std::int64_t Value) { return integer(Value, TypeOf.size()); }
  /// What value-initialisation gives a scalar.
  ir::Node *zero(const ir::Type *Ty) { return integer(0, Ty); }
  /// A call that may change whatever `Reached` leads to.
  ir::Node *opaque(const ir::Type *Ty, Operands Reached) {
    return call(nullptr, Ty, Reached);
  }
  /// A builtin that yields nothing.
  ir::Node *builtin(ir::Builtin Does, Operands From) {
    return builtin(Does, TypeOf.nothing(), From);
  }

  /// These yield a pointer to `T` with its qualifiers, which an IR type lacks.
  ir::Node *address(const ir::Variable *Var, clang::QualType T);
  ir::Node *member(const ir::Node *Record, llvm::StringRef Name,
                   std::int64_t Offset, clang::QualType T);
  /// Yields the type of `Pointer`.
  ir::Node *index(const ir::Node *Pointer, const ir::Node *Index,
                  std::int64_t Stride);

  /// Converts `Value` only if its representation differs from that of `Ty`.
  ir::Node *adapt(ir::Node *Value, const ir::Type *Ty);
  /// Yields the type of `Left`, or `bool` for a comparison.
  ir::Node *binary(ir::Operator Op, const ir::Node *Left,
                   const ir::Node *Right);
  ir::Node *negate(const ir::Node *Value);
  ir::Node *when(const ir::Node *Condition, const ir::Node *Then);

  ir::Node *block(Operands All) { return action(ir::NodeKind::Block, All); }
  /// Yields the value of the last step. A single step needs no block.
  ir::Node *sequence(llvm::ArrayRef<ir::Node *> All);
  /// Runs `Before`, then yields `Last`.
  ir::Node *then(Steps &Before, ir::Node *Last);
  /// Runs `Body(i)` for each `i` from `First` up to `End`.
  ir::Node *repeat(ir::Node *First, ir::Node *End,
                   llvm::function_ref<ir::Node *(Saved)> Body);

  /// Takes `Part` out of a tree that will not be used.
  ir::Node *reuse(const ir::Node &Part);
  /// Promises that nothing is stored in `Var` after its first value.
  void freeze(const ir::Variable *Var) { Frozen.insert(Var); }
  /// Evaluates `Value` once, in `Before` if that takes a temporary.
  Saved save(ir::Node *Value, Steps &Before);
  /// Like `save`, for uses that have no write between them. A value that only
  /// reads then needs no temporary.
  Saved share(ir::Node *Value, Steps &Before);
  /// Wraps a value that the caller knows to be the same each time.
  Saved fixed(const ir::Node *Value) { return {*this, Value}; }

private:
  [[nodiscard]] bool isStable(const ir::Node &Value) const;

  Types &TypeOf;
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
