// Tells from the tokens of one statement what it declares or assigns.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_DEFINITIONS_H
#define MPITIDY_TOOL_BRIDGE_FIXES_DEFINITIONS_H

#include "tool/bridge/fixes/Outline.h"

namespace mpitidy::tool {

/// Fills in the words, definitions and includes of a statement or a directive.
/// `IsHead` is set for the head of a function, which declares its parameters.
void describe(Statement &Made, llvm::ArrayRef<RawToken> All, bool IsFortran,
              bool IsHead);

/// How a token changes the depth of brackets.
int nesting(const RawToken &Each);

} // namespace mpitidy::tool

#endif
