// Splits a project among several runs.

#ifndef MPITIDY_TOOL_PROJECT_SHARDING_H
#define MPITIDY_TOOL_PROJECT_SHARDING_H

#include "tool/options/CommandLine.h"
#include "tool/project/Plan.h"

namespace mpitidy::tool {

/// Keeps only the units of one shard. Files are assigned round-robin in the
/// order of their paths within the project, so runs agree wherever it is
/// checked out and whatever the files hold. A file's units stay together.
void keepShard(Plan &Planned, Shard Part);

} // namespace mpitidy::tool

#endif
