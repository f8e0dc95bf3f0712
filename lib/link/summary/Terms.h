// Describes values without running the code that computes them.

#ifndef MPITIDY_LIB_LINK_SUMMARY_TERMS_H
#define MPITIDY_LIB_LINK_SUMMARY_TERMS_H

#include "lib/link/summary/Holders.h"

#include "llvm/ADT/DenseMap.h"

namespace mpitidy::link {

/// An index in a `Terms`. Equal terms have equal ids, and 0 is unknown.
using TermId = std::uint32_t;

struct Term {
  enum class Kind : std::uint8_t {
    Unknown,
    /// The integer or the address `Number`.
    Number,
    /// Entry `Key` of `mpi::constants()`, whose value is `Number`.
    Constant,
    /// A value of which only the identity is known. `Key` is its function.
    Opaque,
    /// Parameter `Number` of the function.
    Parameter,
    /// The address of the function `Key`.
    Function,
    /// The address of the slot that a fact is about.
    Self,
    /// The address of the global `Key`.
    Global,
    /// The address of local `Number` of the function `Key`, which holds `Left`.
    Local,
    /// `Number` bytes after the address `Left`.
    Offset,
    /// An element of the array at `Left`, whose index is `Right`.
    Element,
    /// The integer of `Number` bytes, or the pointer if that is 0, at `Left`.
    Load,
    /// `Left Op Right`.
    Arithmetic,
    /// The rank in the communicator `Left`, and its size.
    Rank,
    Size,
    /// The address of new memory of `Left` bytes.
    Memory,
    /// The result of the function's call `Number`, or, if `Key` is not 0, what
    /// it writes through its argument `Key - 1`.
    Call,
    /// `Left` or `Right`.
    Choice,
  };

  Kind Is = Kind::Unknown;
  TermId Left = 0;
  TermId Right = 0;
  std::int64_t Number = 0;
  std::uint64_t Key = 0;
  /// For an address: the slot that lies there.
  Slot At;
  ir::Operator Op = ir::Operator::Add;
  /// The number of terms that it has when written out.
  std::uint8_t Length = 1;

  [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
  bool operator==(const Term &) const = default;
};

class Terms {
public:
  /// Simplifies the term. It is unknown if it is too long to be of use, or if
  /// an operand is unknown that decides it.
  TermId make(Term Made);
  TermId number(std::int64_t Value) {
    return make({.Is = Term::Kind::Number, .Number = Value});
  }
  TermId apply(ir::Operator Op, TermId Left, TermId Right) {
    return make({Term::Kind::Arithmetic, Left, Right, 0, 0, {}, Op});
  }
  /// The result is a copy, since `make` moves the terms.
  [[nodiscard]] Term operator[](TermId Id) const { return All[Id]; }
  /// The address that is left without its offsets and subscripts.
  [[nodiscard]] Term rootOf(TermId Address) const;
  /// Whether the term or any of its operands has that property.
  [[nodiscard]] bool any(TermId Id,
                         llvm::function_ref<bool(const Term &)> Holds) const;
  /// A hash of the term's meaning, which no table's order affects.
  [[nodiscard]] std::uint64_t digest(TermId Id) const;

  std::vector<Term> All{Term()};

private:
  /// The terms by their hashes. It is empty in a table that was read back.
  llvm::DenseMap<std::uint64_t, TermId> Known;
};

} // namespace mpitidy::link

#endif
