// Finds a NOLINT anywhere in the code that a finding is about.

#ifndef MPITIDY_TOOL_BRIDGE_NOLINT_H
#define MPITIDY_TOOL_BRIDGE_NOLINT_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace mpitidy::tool {

/// Returns a location at which a NOLINT silences `Check`, or an invalid
/// location. It looks at each line of the ranges, and at the macros that they
/// begin in.
///
/// clang-tidy itself looks only at a warning's own location. Reporting the
/// warning at the returned one makes clang-tidy suppress it and count it.
clang::SourceLocation findNolint(llvm::StringRef Check,
                                 llvm::ArrayRef<clang::SourceRange> Ranges,
                                 const clang::SourceManager &Sources);

/// The places in files at which `findNolint` looks.
std::vector<clang::SourceLocation>
nolintPlaces(llvm::ArrayRef<clang::SourceRange> Ranges,
             const clang::SourceManager &Sources);

} // namespace mpitidy::tool

#endif
