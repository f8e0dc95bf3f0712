// Loads the files that another front end has read into a Clang source manager,
// so that clang-tidy can report in them.

#ifndef MPITIDY_TOOL_PARSE_LOADEDFILES_H
#define MPITIDY_TOOL_PARSE_LOADEDFILES_H

#include "lib/frontend/Frontend.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

namespace mpitidy::tool {

class LoadedFiles {
public:
  LoadedFiles(clang::DiagnosticsEngine &Diagnostics, frontend::File Main);

  clang::SourceManager &sources() { return Sources; }
  clang::CharSourceRange characters(const frontend::Span &Where);

private:
  clang::FileID load(frontend::File Read);

  clang::FileManager Files;
  clang::SourceManager Sources;
  llvm::StringMap<clang::FileID> Loaded;
};

} // namespace mpitidy::tool

#endif
