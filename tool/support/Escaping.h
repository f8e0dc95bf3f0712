// Escapes file names and source text for terminals, JSON and URIs.

#ifndef MPITIDY_TOOL_SUPPORT_ESCAPING_H
#define MPITIDY_TOOL_SUPPORT_ESCAPING_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mpitidy::tool {

/// Returns one line of UTF-8 that cannot control a terminal. Control characters
/// become `<U+001B>` and invalid bytes `<FF>`, as in Clang's snippets.
std::string printable(llvm::StringRef Text);

/// Replaces invalid bytes with U+FFFD, since JSON must be UTF-8.
std::string validUtf8(llvm::StringRef Text);

/// Encodes each byte for which `IsReserved` holds, in the form `%2C`.
std::string percentEncoded(llvm::StringRef Text,
                           llvm::function_ref<bool(char)> IsReserved);

} // namespace mpitidy::tool

#endif
