// Stores a module as bytes, so that it outlives its front end.
//
// The bytes are for one build of mpi-tidy: they have no version of their own.
// Whoever keeps them on disk guards them with a checksum.

#ifndef MPITIDY_LIB_IR_STORAGE_STORAGE_H
#define MPITIDY_LIB_IR_STORAGE_STORAGE_H

#include "lib/ir/Module.h"

#include "llvm/ADT/DenseMap.h"

namespace mpitidy::ir {

/// Relative paths are taken to start in `Folder`.
std::string write(const Module &Unit, llvm::StringRef Folder = "");

/// A module that reads each function's body when that is first wanted. Its
/// syntax is a `SourceTable`.
class StoredModule {
public:
  /// `Bytes` must be what `write` gave, and must outlive this object.
  explicit StoredModule(llvm::StringRef Bytes);
  StoredModule(const StoredModule &) = delete;

  [[nodiscard]] const Module &module() const { return Unit; }
  /// Whether the function, one of this module's, has a body to load.
  [[nodiscard]] bool defines(const Function &Own) const {
    return Own.Body || Unread.contains(&Own);
  }
  /// Gives the function its body and its locals.
  void load(const Function &Own);

private:
  Module Unit;
  llvm::DenseMap<const Function *, llvm::StringRef> Unread;
};

} // namespace mpitidy::ir

#endif
