// Makes the nodes and types of the IR. Every front end builds on this.

#ifndef MPITIDY_LIB_IR_BUILDER_H
#define MPITIDY_LIB_IR_BUILDER_H

#include "lib/ir/Module.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace mpitidy::ir {

/// Supplies the types that a `Builder` gives nodes on its own.
class TypeSource {
public:
  virtual ~TypeSource() = default;

  /// The type of a node that yields nothing.
  virtual const Type *nothing() = 0;
  /// The type of a comparison.
  virtual const Type *boolean() = 0;
  /// The signed type of subscripts, extents and distances in bytes.
  virtual const Type *difference() = 0;
  virtual const Type *pointerTo(const Type *Element) = 0;
};

/// Makes each derived type once, for a front end whose parser has no types
/// with a layout.
class TypeTable : public TypeSource {
public:
  explicit TypeTable(Module &Into);

  Type &create(TypeKind Kind, std::string Name, std::int64_t Size);
  const Type *pointerTo(const Type *Element, bool IsConstant);
  /// `Length` is -1 if it is not a constant.
  const Type *arrayOf(const Type *Element, std::int64_t Length);

  const Type *nothing() override { return Nothing; }
  const Type *boolean() override { return Truth; }
  const Type *difference() override { return Index; }
  const Type *pointerTo(const Type *Element) override {
    return pointerTo(Element, /*IsConstant=*/false);
  }

private:
  Module &Into;
  std::map<std::pair<const Type *, bool>, const Type *> Pointers;
  std::map<std::pair<const Type *, std::int64_t>, const Type *> Arrays;

public:
  const Type *const Nothing;
  const Type *const Truth;
  /// A signed integer of 64 bits.
  const Type *const Index;
};

/// Makes the nodes of one function or initialiser. New nodes are implicit and
/// stand at `Here`.
///
/// A node that only reads may be the operand of several others. So a node must
/// not be changed once it may have been shared: change a `copy` of it.
class Builder {
public:
  using Operands = llvm::ArrayRef<const Node *>;

  /// `Owner` is null for a global's initialiser.
  Builder(Module &Into, TypeSource &BasicTypes, Function *Owner)
      : Into(Into), BasicTypes(BasicTypes), Owner(Owner) {}

  Range Here;
  /// Becomes the `NameWhere` of new calls and builtins.
  Range NameHere;

  Node *make(NodeKind Kind, const Type *Ty, Operands From = {});
  /// A node that yields nothing.
  Node *action(NodeKind Kind, Operands From = {});
  /// A new node that shares the operands of `Original`.
  Node *copy(const Node *Original);
  /// A copy of `Value` that stands for the source at `Where`.
  Node *spelled(const Node *Value, Range Where);

  /// Without a type, the integer is a `difference()`.
  Node *integer(std::int64_t Value, const Type *Ty = nullptr);
  Node *unknown(const Type *Ty, Operands Read = {});
  /// With no `Callee`, it may write whatever the arguments and globals reach.
  Node *call(const Function *Callee, const Type *Ty, Operands Arguments);
  Node *builtin(Builtin Does, const Type *Ty, Operands From,
                const Type *Element = nullptr);
  /// The conversion stands where `Value` does.
  Node *convert(const Node *Value, const Type *Ty);
  Node *binary(Operator Op, const Node *Left, const Node *Right,
               const Type *Ty);
  Node *compare(Operator Op, const Node *Left, const Node *Right);
  /// Arithmetic on `difference()` values. Literals and neutral operands are
  /// folded.
  const Node *compute(Operator Op, const Node *Left, const Node *Right);
  const Node *compute(Operator Op, const Node *Left, std::int64_t Right);

  Variable *local(const Type *Ty);
  Node *address(const Variable *Var);
  Node *member(const Node *Record, llvm::StringRef Name, std::int64_t Offset,
               const Type *Ty);
  /// The address of the `Element` that lies `Steps` times `Stride` bytes after
  /// `Pointer`.
  Node *index(const Node *Pointer, const Node *Steps, const Node *Stride,
              const Type *Element);
  /// Converts `Pointer` to a pointer to `Element`, unless it is one.
  const Node *pointTo(const Node *Pointer, const Type *Element);
  Node *load(const Node *Address, const Type *Ty);
  Node *store(const Node *Address, const Node *Value, const Type *Ty);
  Node *update(const Node *Address, Operator Op, const Node *Value,
               const Type *Ty);
  /// A `Declare` or an `EndOfLife`.
  Node *lifetime(NodeKind Kind, const Variable *Var, Operands From = {});
  Node *label(std::int64_t Number);
  Node *jump(std::int64_t Label);

private:
  Module &Into;
  TypeSource &BasicTypes;
  Function *Owner;
  /// Numbers the locals of an initialiser, which has no function to hold them.
  unsigned Slots = 0;
};

/// The value of an `Integer`.
std::optional<std::int64_t> literalValue(const Node *Value);

} // namespace mpitidy::ir

#endif
