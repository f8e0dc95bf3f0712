// Makes nodes and types, for front ends that have no type system to lean on.

#ifndef MPITIDY_LIB_IR_BUILDER_H
#define MPITIDY_LIB_IR_BUILDER_H

#include "lib/ir/Module.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace mpitidy::ir {

/// Makes each derived type once.
class TypeTable {
public:
  explicit TypeTable(Module &Into);

  Type &create(TypeKind Kind, std::string Name, std::int64_t Size);
  const Type *pointerTo(const Type *Element, bool IsConstant = false);
  /// `Length` is -1 if it is not a constant.
  const Type *arrayOf(const Type *Element, std::int64_t Length);

private:
  Module &Into;
  std::map<std::pair<const Type *, bool>, const Type *> Pointers;
  std::map<std::pair<const Type *, std::int64_t>, const Type *> Arrays;

public:
  const Type *const Nothing;
  const Type *const Truth;
  /// Signed and 64 bits wide: for subscripts, extents and bytes.
  const Type *const Index;
};

/// New nodes are implicit and stand at `Here`. A node that only reads may be
/// the operand of several others.
class Builder {
public:
  using Operands = llvm::ArrayRef<const Node *>;

  /// `Owner` is null for a global's initialiser.
  Builder(Module &Into, TypeTable &Types, Function *Owner)
      : Into(Into), Types(Types), Owner(Owner) {}

  Range Here;

  Node *make(NodeKind Kind, const Type *Ty, Operands From = {});
  /// A node that yields nothing.
  Node *action(NodeKind Kind, Operands From = {});
  /// A copy of `Value` that stands for the source at `Where`.
  Node *spelled(const Node *Value, Range Where);

  Node *integer(std::int64_t Value, const Type *Ty = nullptr);
  Node *unknown(const Type *Ty, Operands Read = {});
  Node *builtin(Builtin Does, const Type *Ty, Operands From,
                const Type *Element = nullptr);
  Node *binary(Operator Op, const Node *Left, const Node *Right,
               const Type *Ty);
  Node *compare(Operator Op, const Node *Left, const Node *Right);
  /// Arithmetic on `Index` values, folded where that is plain.
  const Node *compute(Operator Op, const Node *Left, const Node *Right);
  const Node *compute(Operator Op, const Node *Left, std::int64_t Right);

  Variable *local(const Type *Ty);
  Node *address(const Variable *Var);
  Node *member(const Node *Record, llvm::StringRef Name, std::int64_t Offset,
               const Type *Ty);
  /// `Steps` times `Stride` bytes after `Pointer`, where an `Element` lies.
  Node *index(const Node *Pointer, const Node *Steps, const Node *Stride,
              const Type *Element);
  /// `Pointer` as a pointer to `Element`.
  const Node *pointTo(const Node *Pointer, const Type *Element);
  Node *load(const Node *Address, const Type *Ty);
  Node *store(const Node *Address, const Node *Value, const Type *Ty);
  Node *lifetime(NodeKind Kind, const Variable *Var, Operands From = {});

private:
  Module &Into;
  TypeTable &Types;
  Function *Owner;
  unsigned Slots = 0;
};

/// The value of an `Integer`.
std::optional<std::int64_t> literalValue(const Node *Value);

} // namespace mpitidy::ir

#endif
