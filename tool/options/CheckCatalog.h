// The checks by name: which exist, and their pages of the manual.

#ifndef MPITIDY_TOOL_OPTIONS_CHECKCATALOG_H
#define MPITIDY_TOOL_OPTIONS_CHECKCATALOG_H

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

/// The check whose name is closest, or empty if none is close.
llvm::StringRef nearestCheck(llvm::StringRef Name);

/// The error for a name or a glob that matches no check, with the nearest name.
llvm::Error unknownCheck(llvm::StringRef Name, llvm::StringRef GivenIn);

llvm::Expected<llvm::StringRef> checkPage(llvm::StringRef Name);

} // namespace mpitidy::tool

#endif
