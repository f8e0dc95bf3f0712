// Parses the host's unit again, with other text in its main file.

#ifndef MPITIDY_TOOL_PLUGIN_REPARSE_H
#define MPITIDY_TOOL_PLUGIN_REPARSE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
class Preprocessor;
class SourceLocation;
} // namespace clang

namespace mpitidy::tool {

/// Calls `Use` with the new unit and its errors, unless the parse cannot start.
/// The editor's preamble is used if `Text` begins as the host's does.
void reparse(
    clang::Preprocessor &Host, llvm::StringRef Text,
    llvm::function_ref<void(clang::ASTContext &, clang::Preprocessor &,
                            llvm::ArrayRef<clang::SourceLocation> Errors)>
        Use);

} // namespace mpitidy::tool

#endif
