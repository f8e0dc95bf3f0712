// Keeps the analysis from loading all of a precompiled preamble.

#ifndef MPITIDY_TOOL_BRIDGE_USERDECLARATIONS_H
#define MPITIDY_TOOL_BRIDGE_USERDECLARATIONS_H

#include <vector>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace mpitidy::tool {

/// The unit's top-level declarations, except the precompiled ones of system
/// headers. Loading those would take longer than the parse.
std::vector<clang::Decl *> userDeclarations(clang::ASTContext &Ast);

} // namespace mpitidy::tool

#endif
