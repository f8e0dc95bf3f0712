// One unit's result as bytes, for the cache or for another process. Only the
// build that wrote them reads them.

#ifndef MPITIDY_TOOL_CACHE_ENTRY_H
#define MPITIDY_TOOL_CACHE_ENTRY_H

#include "tool/cache/Inputs.h"
#include "tool/results/LintResult.h"

namespace mpitidy::tool {

struct CacheEntry {
  std::vector<Input> Inputs;
  /// `InputLog::state` when the result was found.
  std::string InputState;
  LintResult Result;
};

std::string encode(CacheEntry Entry, llvm::StringRef Key);

/// Nothing unless the bytes are exactly what `encode` gave for this key.
std::optional<CacheEntry> decode(llvm::StringRef Bytes, llvm::StringRef Key);

} // namespace mpitidy::tool

#endif
