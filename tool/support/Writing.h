// Writes files so that neither an interrupt nor a full disk leaves half of one.

#ifndef MPITIDY_TOOL_SUPPORT_WRITING_H
#define MPITIDY_TOOL_SUPPORT_WRITING_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace mpitidy::tool {

/// Replaces files, given their new texts by absolute path. It writes all the
/// texts to temporary files before it renames any, and keeps file modes. An
/// error reads `'file': why`.
llvm::Error replaceFiles(const std::map<std::string, std::string> &Texts);

/// Writes to a file that the user names. `-`, a device or a pipe is written in
/// place, and a symbolic link is followed.
llvm::Error writeNamedFile(llvm::StringRef File,
                           llvm::function_ref<void(llvm::raw_ostream &)> Print);

/// Overwrites a file directly, for output that may be left half written. An
/// error reads `'file': why`.
llvm::Error writeInPlace(llvm::StringRef File,
                         llvm::function_ref<void(llvm::raw_ostream &)> Print);

} // namespace mpitidy::tool

#endif
