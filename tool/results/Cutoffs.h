// Tells the user which functions a spent budget has left partly unchecked.

#ifndef MPITIDY_TOOL_RESULTS_CUTOFFS_H
#define MPITIDY_TOOL_RESULTS_CUTOFFS_H

#include "lib/engine/explore/Explorer.h"

namespace mpitidy::tool {

/// Returns a remark for each of the first few functions, and one that counts
/// the rest. Relative paths start in `Folder`.
std::vector<std::string> describeCutoffs(llvm::ArrayRef<engine::Cutoff> All,
                                         const ir::Syntax &Syntax,
                                         llvm::StringRef Folder);

} // namespace mpitidy::tool

#endif
