// Maps the holders that a summary names to the bytes of an object.

#ifndef MPITIDY_LIB_ANALYSIS_FIELDRANGES_H
#define MPITIDY_LIB_ANALYSIS_FIELDRANGES_H

#include "lib/link/summary/Holders.h"

#include <map>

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
  /// Whether writing those holders may change the global.
  bool mayChange(const ir::Variable &Global, const link::HolderSet &Written);

private:
  std::map<const ir::Type *, std::vector<Range>> Known;
};

} // namespace mpitidy::analysis

#endif
