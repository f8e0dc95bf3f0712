// A box of the threads and iterations of a kernel, and the bytes that an access
// touches in it.

#ifndef MPITIDY_LIB_ENGINE_DEVICES_INDEXSPACE_H
#define MPITIDY_LIB_ENGINE_DEVICES_INDEXSPACE_H

#include "lib/engine/symbolic/Constraints.h"

namespace mpitidy::engine {

struct ByteSpan {
  Integer Offset;
  Integer Bytes;
};

/// Each axis is a symbol that takes all the values between its bounds. An axis
/// is taken to have some values unless it provably has none.
class IndexSpace {
public:
  /// `Index` runs from 0 to at least `End`, which is lost if only later
  /// conditions bound it. `Extent` is its exact number of values, or lost.
  void add(const Symbol &Index, const Integer &End, const Integer &Extent = {});
  /// Keeps the points at which `Slack` is not negative. Returns false, and
  /// changes nothing, unless those are a box.
  [[nodiscard]] bool narrow(const Constraints &Known, const Integer &Slack);
  /// Likewise keeps those at which `Gap` is not 0.
  [[nodiscard]] bool exclude(const Constraints &Known, const Integer &Gap);
  [[nodiscard]] bool isEmpty(const Constraints &Known) const;

  /// The axis whose threads together leave no gaps if each counts from `Start`
  /// in steps of `Stride`; or null.
  [[nodiscard]] const Symbol *tiledBy(const Integer &Start,
                                      const Integer &Stride) const;
  /// Some of the spans that an access covers: all of them if they adjoin, and
  /// otherwise those at the corners, where halos lie.
  [[nodiscard]] llvm::SmallVector<ByteSpan, 4>
  spansOf(const Constraints &Known, const ByteSpan &Access) const;

private:
  struct Axis {
    const Symbol *Index = nullptr;
    Integer Extent;
    Integer First = 0;
    /// It stays below all of these, of which none is known to be the least.
    llvm::SmallVector<Integer, 2> Ends;
  };

  /// The axis that `Form` rises or falls with, in steps of one; or null.
  Axis *axisOf(const Integer &Form);

  llvm::SmallVector<Axis, 3> Axes;
};

} // namespace mpitidy::engine

#endif
