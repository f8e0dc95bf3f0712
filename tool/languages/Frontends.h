// Starts the Fortran front end, which is a library of its own.

#ifndef MPITIDY_TOOL_LANGUAGES_FRONTENDS_H
#define MPITIDY_TOOL_LANGUAGES_FRONTENDS_H

#include "lib/frontend/Frontend.h"

#include "llvm/Support/Error.h"

namespace mpitidy::tool {

/// Loads the front end, which looks for modules in the files of `Project`.
llvm::Expected<std::unique_ptr<frontend::Frontend>>
openFortran(const std::vector<frontend::Source> &Project);

} // namespace mpitidy::tool

#endif
