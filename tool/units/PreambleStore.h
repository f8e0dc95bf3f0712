// Holds a precompiled preamble from one process to the next.

#ifndef MPITIDY_TOOL_UNITS_PREAMBLESTORE_H
#define MPITIDY_TOOL_UNITS_PREAMBLESTORE_H

#include "llvm/Support/MemoryBuffer.h"

namespace mpitidy::tool {

/// A file in memory, which forked processes share. They may be killed while
/// they write, so whoever reads it must test what it holds.
class PreambleStore {
public:
  PreambleStore();
  PreambleStore(const PreambleStore &) = delete;
  PreambleStore &operator=(const PreambleStore &) = delete;
  ~PreambleStore();

  /// Returns null if it cannot be read.
  std::unique_ptr<llvm::MemoryBuffer> read() const;
  void write(llvm::StringRef Bytes) const;

private:
  int Descriptor;
};

} // namespace mpitidy::tool

#endif
