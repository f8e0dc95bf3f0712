// Finds the imports in the text of a Python file, with no interpreter.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_IMPORTS_SCANNER_H
#define MPITIDY_LIB_FRONTEND_PYTHON_IMPORTS_SCANNER_H

#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>

namespace mpitidy::frontend::python {

/// The dotted paths that the text imports anywhere: `..a.b` for
/// `from ..a import b`, `a.*` for `from a import *`, and both `a` and `a.b` for
/// `import a.b`.
std::set<std::string> scanImports(llvm::StringRef Text);

/// The path of `Name` in `Module`, which may consist of dots.
std::string memberPath(llvm::StringRef Module, llvm::StringRef Name);

} // namespace mpitidy::frontend::python

#endif
