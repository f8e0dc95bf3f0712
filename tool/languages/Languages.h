// Tells a file's language from its name, and from its text where that is not
// enough.

#ifndef MPITIDY_TOOL_LANGUAGES_LANGUAGES_H
#define MPITIDY_TOOL_LANGUAGES_LANGUAGES_H

#include "clang/Driver/Types.h"
#include "llvm/ADT/StringRef.h"

namespace mpitidy::tool {

clang::driver::types::ID typeByExtension(llvm::StringRef File);

/// Empty if the file is C or C++ that Clang can parse by itself.
llvm::StringRef otherLanguageName(clang::driver::types::ID Type,
                                  llvm::StringRef File);

/// In any language, and perhaps in a comment.
bool mentionsMpiCall(llvm::StringRef Path);

/// Whether a file that is met in a folder is linted, or named as left out.
bool isSource(llvm::StringRef Path);

} // namespace mpitidy::tool

#endif
