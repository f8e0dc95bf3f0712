// Keeps file names and source text from being read as anything but text.

#ifndef MPITIDY_TOOL_SUPPORT_ESCAPING_H
#define MPITIDY_TOOL_SUPPORT_ESCAPING_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mpitidy::tool {

/// One line of UTF-8 that a terminal only shows: control characters become
/// `<U+001B>` and stray bytes `<FF>`, as in Clang's snippets.
std::string printable(llvm::StringRef Text);

/// For JSON: stray bytes become U+FFFD.
std::string validUtf8(llvm::StringRef Text);

/// Writes the bytes for which `IsReserved` holds as `%2C`.
std::string percentEncoded(llvm::StringRef Text,
                           llvm::function_ref<bool(char)> IsReserved);

} // namespace mpitidy::tool

#endif
