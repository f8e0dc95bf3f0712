// Makes Clang accept the common code that only nvcc accepts.

#ifndef MPITIDY_TOOL_PARSE_NVCCDIALECT_H
#define MPITIDY_TOOL_PARSE_NVCCDIALECT_H

namespace clang {
class LangOptions;
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

bool isCuda(const clang::LangOptions &Language);

/// For CUDA, declares the host's `min` and `max`, and allows braces in the
/// configuration of a launch. That takes the preprocessor's one token watcher.
/// The parse must not have begun.
void acceptNvccDialect(clang::Preprocessor &Macros);

} // namespace mpitidy::tool

#endif
