// Maps the holders that a summary names to the bytes of an object.

#ifndef MPITIDY_LIB_ANALYSIS_FIELDRANGES_H
#define MPITIDY_LIB_ANALYSIS_FIELDRANGES_H

#include "lib/link/summary/Holders.h"

#include "llvm/ADT/DenseMap.h"

namespace mpitidy::analysis {

class FieldRanges {
public:
  struct Range {
    link::HolderId Holder = 0;
    std::int64_t Begin = 0;
    std::int64_t End = 0;
  };

  /// The bytes of one object of the type that a write to each holder may
  /// change. Empty for a scalar.
  llvm::ArrayRef<Range> of(const ir::Type &Ty);
  /// The ranges whose holders are in the set, joined where they touch. The set
  /// must not change while this object lives.
  llvm::ArrayRef<Range> writtenIn(const ir::Type &Ty,
                                  const link::HolderSet &Written);
  /// Whether writing those holders may change the global.
  bool mayChange(const ir::Variable &Global, const link::HolderSet &Written);

private:
  llvm::DenseMap<const ir::Type *, std::vector<Range>> Known;
  llvm::DenseMap<std::pair<const ir::Type *, const link::HolderSet *>,
                 std::vector<Range>>
      KnownWrites;
};

} // namespace mpitidy::analysis

#endif
