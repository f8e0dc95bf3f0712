// Tells the user which functions a spent budget has left partly unchecked.

#ifndef MPITIDY_TOOL_RESULTS_CUTOFFS_H
#define MPITIDY_TOOL_RESULTS_CUTOFFS_H

#include "lib/engine/events/Cutoff.h"
#include "lib/frontend/Frontend.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class SourceManager;
} // namespace clang

namespace mpitidy::tool {

// Both overloads add a remark for each of the first few functions, and one that
// counts the rest.

void describeCutoffs(llvm::ArrayRef<engine::Cutoff> All,
                     const clang::SourceManager &Sources,
                     std::vector<std::string> &Remarks);
void describeCutoffs(llvm::ArrayRef<engine::Cutoff> All,
                     const frontend::SourceMap &Map,
                     std::vector<std::string> &Remarks);

} // namespace mpitidy::tool

#endif
