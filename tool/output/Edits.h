// The edits of a fix, for the formats that are JSON.

#ifndef MPITIDY_TOOL_OUTPUT_EDITS_H
#define MPITIDY_TOOL_OUTPUT_EDITS_H

#include "clang/Tooling/Core/Diagnostic.h"

#include <map>

namespace mpitidy::tool {

/// Returns a message's edits by file, in order. The result is empty if any new
/// text is not UTF-8, which JSON could not carry unchanged.
std::map<llvm::StringRef, clang::tooling::Replacements>
editsOf(const clang::tooling::DiagnosticMessage &Message);

} // namespace mpitidy::tool

#endif
