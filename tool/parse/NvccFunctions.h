// Declares what nvcc gives the host side of a CUDA file, and Clang does not.

#ifndef MPITIDY_TOOL_PARSE_NVCCFUNCTIONS_H
#define MPITIDY_TOOL_PARSE_NVCCFUNCTIONS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// Does nothing for other languages. The parse must not have begun.
void declareNvccFunctions(clang::Preprocessor &Macros);

} // namespace mpitidy::tool

#endif
