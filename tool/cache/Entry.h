// Serialises one unit's result, for the cache or for another process. Only the
// build that wrote the bytes reads them.

#ifndef MPITIDY_TOOL_CACHE_ENTRY_H
#define MPITIDY_TOOL_CACHE_ENTRY_H

#include "tool/cache/Inputs.h"
#include "tool/results/TaskResult.h"

namespace mpitidy::tool {

struct CacheEntry {
  std::vector<Input> Inputs;
  /// The value of `InputLog::state` when the result was computed.
  std::string InputState;
  TaskResult Result;
};

std::string encode(const CacheEntry &Entry);
std::optional<CacheEntry> decodeEntry(llvm::StringRef Bytes);

} // namespace mpitidy::tool

#endif
