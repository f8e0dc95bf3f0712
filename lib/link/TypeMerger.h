// Copies the types of several units into one module, each type once.

#ifndef MPITIDY_LIB_LINK_TYPEMERGER_H
#define MPITIDY_LIB_LINK_TYPEMERGER_H

#include "lib/link/Part.h"

namespace mpitidy::link {

class TypeMerger {
public:
  explicit TypeMerger(ir::Module &Into) : Into(Into) {}

  /// Returns null for null.
  const ir::Type *copy(const ir::Type *Original, Part &From);

private:
  ir::Module &Into;
  /// The copies, by a hash of their spelling and layout.
  llvm::DenseMap<std::uint64_t, const ir::Type *> Known;
};

} // namespace mpitidy::link

#endif
