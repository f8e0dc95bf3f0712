// The type map of a datatype whose constructor arguments are all known.

#ifndef MPITIDY_LIB_MPI_TYPEMAP_H
#define MPITIDY_LIB_MPI_TYPEMAP_H

#include "lib/mpi/Constant.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace mpitidy::mpi {

/// Immutable, and as small as its constructor's arguments however many entries
/// it has. Each constructor returns null if its arguments are illegal, if one
/// of its maps is null, or if a figure overflows.
class TypeMap {
public:
  using Ref = std::shared_ptr<const TypeMap>;

  /// `Length` copies of `Of`, one extent apart, from `Offset` bytes.
  struct Block {
    std::int64_t Offset = 0;
    std::int64_t Length = 0;
    Ref Of;
  };
  /// `Count` adjacent values of a predefined datatype that is not a pair.
  struct Run {
    std::int64_t Offset = 0;
    std::int64_t Count = 0;
    const Constant *Basic = nullptr;
  };
  struct SubarrayDimension {
    std::int64_t Size = 0;
    std::int64_t SubSize = 0;
    std::int64_t Start = 0;
  };
  struct DistributedDimension {
    std::int64_t Size = 0;
    /// `DistributeBlock`, `DistributeCyclic` or `DistributeNone`.
    Meaning Distribution = Meaning::DistributeNone;
    /// 0 for the default.
    std::int64_t BlockSize = 0;
    std::int64_t Processes = 1;
  };

  static Ref predefined(const Constant &Datatype);
  /// `Count` blocks of `BlockLength`, `Stride` bytes apart.
  static Ref strided(std::int64_t Count, std::int64_t BlockLength,
                     std::int64_t Stride, const Ref &Of);
  /// The indexed constructors, with offsets in bytes.
  static Ref indexed(llvm::ArrayRef<Block> Blocks);
  /// Like `indexed`, with the extent padded as a struct's is.
  static Ref structure(llvm::ArrayRef<Block> Blocks);
  static Ref resized(const Ref &Of, std::int64_t LowerBound,
                     std::int64_t Extent);
  /// `Order` is `OrderC` or `OrderFortran`.
  static Ref subarray(llvm::ArrayRef<SubarrayDimension> Dimensions,
                      Meaning Order, const Ref &Of);
  static Ref distributed(llvm::ArrayRef<DistributedDimension> Dimensions,
                         std::int64_t Rank, Meaning Order, const Ref &Of);

  [[nodiscard]] std::int64_t size() const { return Size; }
  [[nodiscard]] std::int64_t lowerBound() const { return LowerBound; }
  [[nodiscard]] std::int64_t extent() const { return UpperBound - LowerBound; }
  /// The first byte of data, and the byte after the last.
  [[nodiscard]] std::int64_t trueBegin() const { return TrueBegin; }
  [[nodiscard]] std::int64_t trueEnd() const { return TrueEnd; }

  /// Visits the runs in the map's order, moved by `Offset`, until `Visit`
  /// returns false. Returns whether it saw them all. A dense stretch of one
  /// datatype costs one visit, however long it is.
  bool forEachRun(std::int64_t Offset,
                  llvm::function_ref<bool(const Run &)> Visit) const;

private:
  class Builder;
  class Walker;

  std::int64_t Size = 0;
  std::int64_t LowerBound = 0;
  std::int64_t UpperBound = 0;
  std::int64_t TrueBegin = 0;
  std::int64_t TrueEnd = 0;
  std::int64_t Alignment = 1;
  /// The bound comes from a marker, so it overrides those that come from data.
  bool HasLowerMarker = false;
  bool HasUpperMarker = false;

  /// Set if the whole map is one run of this datatype, from `TrueBegin`.
  const Constant *Dense = nullptr;
  /// The map is `Repeats` copies of `Parts`, `Step` bytes apart. Every part
  /// holds data, so a walk makes progress at each.
  std::vector<Block> Parts;
  std::int64_t Repeats = 1;
  std::int64_t Step = 0;
};

} // namespace mpitidy::mpi

#endif
