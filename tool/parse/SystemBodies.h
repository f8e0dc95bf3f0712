// Makes the parser skip the bodies of functions in system headers.

#ifndef MPITIDY_TOOL_PARSE_SYSTEMBODIES_H
#define MPITIDY_TOOL_PARSE_SYSTEMBODIES_H

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace mpitidy::tool {

/// Returns a consumer that skips those bodies, which are never analysed. Bodies
/// that may instantiate the user's templates are still parsed, and so are
/// those of headers that wrap MPI.
std::unique_ptr<clang::ASTConsumer>
skipSystemBodies(clang::CompilerInstance &Compiler);

} // namespace mpitidy::tool

#endif
