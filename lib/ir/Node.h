// The nodes of the IR: one tree for statements and expressions alike.
//
// A node yields nothing or one scalar: an integer, a real or a pointer.
// Aggregates are handled by address. Operands run from first to last.
//
// The comment on a kind of node lists its operands in parentheses, with the
// optional ones in brackets.

#ifndef MPITIDY_LIB_IR_NODE_H
#define MPITIDY_LIB_IR_NODE_H

#include "lib/ir/Source.h"
#include "lib/ir/Type.h"

#include "llvm/ADT/SmallVector.h"

#include <cassert>
#include <cstdint>
#include <string>

namespace mpitidy::ir {

struct Function;
struct Variable;

enum class NodeKind : std::uint8_t {
  /// The constant `number()`. With a pointer type it is that address, so 0 is
  /// null.
  Integer,
  /// The result of a `sizeof`: `size()` bytes. It has an operand only if it
  /// measures an `MpiConstant`, and that operand is not run.
  SizeOf,
  /// The constant `Name`, as the MPI model spells it, whose value is
  /// `number()`.
  MpiConstant,
  /// The address of a string literal of `size()` bytes with the text `Name`.
  String,
  /// Runs its operands and yields an unknown value. Writes nothing. A pointer
  /// among the operands may be what it yields. `Name` is set if it stands for
  /// the parameter of that name.
  Unknown,

  /// The address of `Var`.
  Address,
  /// The address of `Callee`.
  FunctionAddress,
  /// (record address): the address of the member `Name`, which is `offset()`
  /// bytes into the record.
  Member,
  /// (pointer, index[, stride]): the pointer advanced by `index` strides. The
  /// stride is `stride()` bytes unless an operand gives it.
  Index,
  /// (address): the scalar stored at the address.
  Load,
  /// (address, value): stores a scalar of type `Ty` and yields it.
  Store,
  /// (address, value): stores `old Op value` and yields it, or yields the old
  /// value if `YieldsOld`. A pointer moves in steps of `stride()` bytes.
  Update,

  /// (left, right): `left Op right`. Pointers may be compared; `Subtract` on
  /// two of them yields bytes. Negation and the like are written as binary
  /// nodes.
  Binary,
  /// (value): the value converted to `Ty`. This is also how an array decays to
  /// a pointer to its first element.
  Convert,
  /// (left, right): the logical operators, which short-circuit.
  And,
  Or,
  /// (value): 1 if it is zero or null.
  Not,
  /// (condition, then[, else]): yields the value of the arm that ran.
  If,

  /// Runs its operands and yields the value of the last.
  Block,
  /// ([bytes]): starts the life of the local `Var`, uninitialised. The operand
  /// gives the size of a variable-length array.
  Declare,
  /// Ends the life of the local `Var`, whose address may have been taken.
  EndOfLife,
  /// (condition, body, step). `TestsLast` skips the first test.
  Loop,
  /// (body, handlers…), all blocks. If an exception cuts the body short, one of
  /// the handlers runs.
  Try,
  /// The jump target `label()`, unique in its function. It stands directly in
  /// a `Block`. `JumpedBackTo` is set if a later `Goto` names it.
  Label,
  /// Jumps to `label()`. `break`, `continue` and `switch` are lowered to this.
  Goto,
  /// ([value]): leaves the function.
  Return,

  /// (arguments…): calls `Callee`. With no callee or no body, it may write
  /// whatever its arguments and the globals reach.
  Call,
  /// (function address, arguments…). `Callee` is the virtual function that is
  /// called, or null.
  IndirectCall,
  /// (arguments…): calls the MPI procedure `Name`, as the source spells it,
  /// with the arguments of the C binding.
  MpiCall,
  /// (arguments…): the library operation `Does`.
  Builtin,
};

enum class Operator : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Minimum,
  Maximum,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
};

/// What libraries do, in terms that suit every language. Counts are in
/// elements of the node's `Element` type.
enum class Builtin : std::uint8_t {
  /// (bytes): new uninitialised memory. `Element` is set if the allocation
  /// itself has a type, as with `new`.
  Allocate,
  AllocateZeroed,
  /// (pointer, bytes).
  Reallocate,
  /// (pointer).
  Free,
  /// (to, from, bytes): yields `to`.
  Copy,
  /// (to, byte, bytes): yields `to`.
  SetBytes,
  /// (first, count, scalar value).
  Fill,
  /// (first, count, start).
  Iota,
  /// (first, count, start): yields the total.
  Sum,
  /// (first, count, output).
  InclusiveScan,
  /// (first, count, output, start).
  ExclusiveScan,

  /// (pointers…): writes unknown values from each pointer to the end of the
  /// array or member that it points into. No pointer escapes, and pointers
  /// stored in that memory are not followed.
  Overwrite,
  /// (pointers…): like `Overwrite`, with values that the user chooses.
  ReadInput,
  /// (arguments…): the function `Name`, which writes nothing and gives equal
  /// results for equal arguments.
  Pure,
  /// Like `Pure`, with an integer result that the user chooses: `atoi`.
  ParseInput,
  /// (pointer).
  StringLength,
  /// Ends the path as a failure: `abort`, `throw`, a failed assertion.
  Abort,
  /// (status).
  Exit,

  // The first operand of each `List…` builtin is the address of a `List`.

  /// (list): constructs an empty list.
  ListCreate,
  /// (list): yields the address of its first element.
  ListData,
  /// (list): yields its length.
  ListSize,
  /// (list, length[, scalar value]): sets the length. New elements get the
  /// value, or are unknown if none is given.
  ListResize,
  /// (list, capacity).
  ListReserve,
  /// (list): adds an uninitialised element and yields its address.
  ListAppend,
  /// (list, first, count): replaces the list's elements with a copy of the
  /// given ones.
  ListAssign,
  /// (list, other list): exchanges their elements. A move is a swap with a
  /// new list.
  ListSwap,
  /// (list): its length and its elements become unknown.
  ListForget,

  /// (first, count): reads those elements, and does nothing else.
  Read,
  /// (pointer): some elements of its object change, and it is not known which.
  Forget,
  /// (first element, then a count, an extent and a stride for each dimension):
  /// passes a strided view as an argument that must be contiguous. It yields
  /// the first element if the view has no gaps, and otherwise a copy that lives
  /// for one call. The copy's size is known only if there certainly are gaps.
  ///
  /// The fastest dimension comes first. In each dimension the view takes
  /// `count` of the array's `extent` elements, `stride` bytes apart. `Name`,
  /// unless it is empty, is an MPI constant that is true if the library needs
  /// no copy.
  Pack,

  /// (arguments…): the `ThreadOperation` that `number()` gives.
  Thread,
  /// (arguments…): the `DeviceOperation` that `number()` gives.
  Device,
};

struct Node {
  NodeKind Kind = NodeKind::Unknown;
  Operator Op = Operator::Add;
  Builtin Does = Builtin::Pure;
  bool YieldsOld : 1 = false;
  bool TestsLast : 1 = false;
  bool JumpedBackTo : 1 = false;
  /// The source does not spell this node: an implicit conversion, or a part
  /// of what a library call was lowered to. Fixes leave it alone.
  bool Implicit : 1 = false;
  /// The call's meaning was guessed from the callee's name. No fix may rest on
  /// it.
  bool IsGuessed : 1 = false;
  /// For an `MpiCall`: the source calls a wrapper of the procedure, whose name
  /// fixes must leave alone.
  bool CallsWrapper : 1 = false;
  /// For an allocation: the amount may count elements. It is known to count
  /// bytes only if a `sizeof` went into it.
  bool MayCountElements : 1 = false;
  /// For an `Overwrite`: it certainly writes where its first pointer points.
  bool WritesFirst : 1 = false;
  /// For a list operation: the list keeps a terminator after its elements.
  bool HasTerminator : 1 = false;
  /// For a `Pack`: the call that receives the view may write it.
  bool MayWrite : 1 = false;
  /// The type of the node's value. It is never null.
  const Type *Ty = nullptr;
  const Type *Element = nullptr;
  std::string Name;
  const Variable *Var = nullptr;
  const Function *Callee = nullptr;
  llvm::SmallVector<const Node *, 2> Operands;
  /// The range of the whole expression or statement that the node stands for.
  Range Where;
  /// The range of the function's or method's name, for calls and builtins.
  Range NameWhere;
  /// The function whose body holds the node, or null in a global's initialiser.
  const Function *Owner = nullptr;

  [[nodiscard]] bool is(NodeKind Other) const { return Kind == Other; }
  [[nodiscard]] bool is(Builtin Other) const {
    return Kind == NodeKind::Builtin && Does == Other;
  }
  [[nodiscard]] const Node &operand(unsigned Index) const {
    return *Operands[Index];
  }
  /// The value before any conversions.
  [[nodiscard]] const Node &unconverted() const {
    return is(NodeKind::Convert) ? operand(0).unconverted() : *this;
  }
  /// Whether both nodes perform the same operation. Their operands are not
  /// compared.
  [[nodiscard]] bool isSameOperation(const Node &Other) const;

  /// A node holds one integer constant. Its kind decides what that means.
  enum class Immediate : std::uint8_t {
    None,
    Number,
    Size,
    Offset,
    Stride,
    Label
  };
  [[nodiscard]] Immediate immediate() const;

  [[nodiscard]] std::int64_t number() const { return get(Immediate::Number); }
  [[nodiscard]] std::int64_t size() const { return get(Immediate::Size); }
  [[nodiscard]] std::int64_t offset() const { return get(Immediate::Offset); }
  [[nodiscard]] std::int64_t stride() const { return get(Immediate::Stride); }
  [[nodiscard]] std::int64_t label() const { return get(Immediate::Label); }
  void setNumber(std::int64_t To) { set(Immediate::Number, To); }
  void setSize(std::int64_t To) { set(Immediate::Size, To); }
  void setOffset(std::int64_t To) { set(Immediate::Offset, To); }
  void setStride(std::int64_t To) { set(Immediate::Stride, To); }
  void setLabel(std::int64_t To) { set(Immediate::Label, To); }

  [[nodiscard]] std::int64_t get([[maybe_unused]] Immediate Meant) const {
    assert(immediate() == Meant && "this kind of node has no such constant");
    return Constant;
  }
  void set([[maybe_unused]] Immediate Meant, std::int64_t To) {
    assert(immediate() == Meant && "this kind of node has no such constant");
    Constant = To;
  }

private:
  std::int64_t Constant = 0;
};

} // namespace mpitidy::ir

#endif
