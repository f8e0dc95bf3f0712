// Finds the memory that the threads of one launch of a kernel touch.

#ifndef MPITIDY_LIB_ENGINE_DEVICES_KERNELRUN_H
#define MPITIDY_LIB_ENGINE_DEVICES_KERNELRUN_H

#include "lib/engine/memory/Memory.h"

namespace mpitidy::analysis {
class ModuleIndex;
} // namespace mpitidy::analysis

namespace mpitidy::engine {

struct DeviceAccess {
  Object *Target = nullptr;
  /// Lost if it is only known that some bytes of the object are touched.
  Integer Offset;
  Integer Bytes;
  bool Writes = false;
  /// The kernel's load or store, or null.
  const ir::Node *By = nullptr;
};

struct KernelLaunch {
  /// It must have a body, and a parameter for each argument.
  const ir::Function &Kernel;
  std::array<Integer, 3> Grid;
  std::array<Integer, 3> Block;
  llvm::ArrayRef<Value> Arguments;
};

/// Returns accesses that some thread makes; the kernel may make others too. The
/// state of the path is left as it was.
std::vector<DeviceAccess> findAccesses(Memory &Heap,
                                       analysis::ModuleIndex &Unit,
                                       const KernelLaunch &Launch);

} // namespace mpitidy::engine

#endif
