// The contents of one object on one path.

#ifndef MPITIDY_LIB_ENGINE_MEMORY_CONTENTS_H
#define MPITIDY_LIB_ENGINE_MEMORY_CONTENTS_H

#include "lib/engine/memory/Value.h"

namespace mpitidy::engine {

/// A stretch of bytes that holds one value, once or many times over.
struct Cell {
  std::int64_t Begin = 0;
  std::int64_t End = Interval::Infinity;
  /// The size of one copy of the value, or 0 if every part reads the same, as
  /// zeros do.
  std::int64_t Width = 0;
  Value Holds;
  /// Identifies unknown bytes: the byte at an offset is the one that this
  /// version has at that offset plus `Shift`.
  unsigned Version = 0;
  /// The version of memory at which it was written, or 0.
  unsigned WrittenAt = 0;
  std::int64_t Shift = 0;
  const ir::Node *Writer = nullptr;

  static Cell unknown(unsigned Version) {
    Cell Made;
    Made.Version = Version;
    return Made;
  }
  static Cell of(Value Holds, std::int64_t Width = 0,
                 const ir::Node *Writer = nullptr) {
    Cell Made;
    Made.Holds = std::move(Holds);
    Made.Width = Width;
    Made.Writer = Writer;
    return Made;
  }
  [[nodiscard]] Cell over(std::int64_t From, std::int64_t To) const {
    Cell Made = *this;
    Made.Begin = From;
    Made.End = To;
    return Made;
  }
  [[nodiscard]] bool isUnknown() const {
    return Holds.is(Value::Kind::Unknown);
  }
  /// Whether the two would read the same over the same bytes.
  [[nodiscard]] bool sameAs(const Cell &Other) const {
    return Holds.sameAs(Other.Holds) && Version == Other.Version &&
           Shift == Other.Shift && (Width == Other.Width || Holds.Number == 0);
  }
};

/// The size and the bytes of an object. Paths share it until one of them
/// writes.
struct Contents : llvm::RefCountedBase<Contents> {
  /// The value of the bytes outside the cells.
  Cell Background;
  /// Sorted by offset, and disjoint.
  llvm::SmallVector<Cell, 1> Cells;
  /// The object's size; lost if it is not known.
  Integer Bytes;
  /// Changes with every write.
  unsigned Stamp = 0;
  /// The nodes that last set the size, that reserved capacity beyond it, and
  /// that freed the object; each may be null.
  const ir::Node *SizedBy = nullptr;
  const ir::Node *ReservedBy = nullptr;
  const ir::Node *FreedBy = nullptr;

  /// The cell that starts at `Begin` and ends at `End`, or earlier where the
  /// value changes. A cell that splits a value is unknown, with version 0.
  [[nodiscard]] Cell pieceAt(std::int64_t Begin, std::int64_t End) const;
  /// The cells that overlap those bytes.
  [[nodiscard]] llvm::ArrayRef<Cell> cellsIn(std::int64_t Begin,
                                             std::int64_t End) const;
  /// All the pieces from `Begin` to `End`.
  [[nodiscard]] llvm::SmallVector<Cell, 4> pieces(std::int64_t Begin,
                                                  std::int64_t End) const;
  void write(const Cell &Written);
};

} // namespace mpitidy::engine

#endif
