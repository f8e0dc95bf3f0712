// Tells a file's language from its name, and from its text where that is not
// enough.

#ifndef MPITIDY_TOOL_LANGUAGES_LANGUAGES_H
#define MPITIDY_TOOL_LANGUAGES_LANGUAGES_H

#include "clang/Driver/Types.h"
#include "llvm/ADT/StringRef.h"

namespace mpitidy::tool {

clang::driver::types::ID typeByExtension(llvm::StringRef File);

/// The name of the file's language, or empty if it is C or C++ that Clang can
/// parse by itself.
llvm::StringRef otherLanguageName(clang::driver::types::ID Type,
                                  llvm::StringRef File);

/// Whether the text seems to have an MPI call, in any language. A call in a
/// comment counts too.
bool mentionsMpiCall(llvm::StringRef Path);

/// Whether a file found in a folder is a source, and so is either linted or
/// named as left out.
bool isSource(llvm::StringRef Path);

} // namespace mpitidy::tool

#endif
