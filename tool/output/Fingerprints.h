// Hashes by which a CI service recognises a finding after its line has moved.

#ifndef MPITIDY_TOOL_OUTPUT_FINGERPRINTS_H
#define MPITIDY_TOOL_OUTPUT_FINGERPRINTS_H

#include "tool/output/Report.h"

namespace mpitidy::tool {

/// Returns a distinct fingerprint for each diagnostic. Findings at other places
/// do not affect it, so it is the same in any shard and with any baseline.
std::vector<std::string> fingerprints(const Report &Run);

/// GitHub's `primaryLocationLineHash` of each line. Its upload action computes
/// these too, and warns of every result that has another value.
std::vector<std::string> gitHubLineHashes(const SourceFile &File);

} // namespace mpitidy::tool

#endif
