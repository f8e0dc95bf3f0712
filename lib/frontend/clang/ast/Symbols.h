// Gives functions and globals the names that the linker knows them by.

#ifndef MPITIDY_LIB_FRONTEND_CLANG_AST_SYMBOLS_H
#define MPITIDY_LIB_FRONTEND_CLANG_AST_SYMBOLS_H

#include "lib/frontend/clang/ast/Clang.h"
#include "lib/ir/Module.h"

#include "clang/AST/Mangle.h"

namespace mpitidy::frontend {

/// A template and a declaration that did not compile get a symbol with no name.
class SymbolNamer {
public:
  explicit SymbolNamer(clang::ASTContext &Context);

  /// A constructor or a destructor gets the name of its variant for complete
  /// objects.
  ir::LinkName symbolOf(const clang::FunctionDecl *Function);
  ir::LinkName symbolOf(const clang::VarDecl *Global);
  /// The symbol of the flag that tells whether a static local has been
  /// initialised.
  ir::LinkName guardOf(const clang::VarDecl *Static);

private:
  std::string nameOf(clang::GlobalDecl D);

  clang::ASTContext &Context;
  /// The mangler's complaints go here, since they are no errors of the user's.
  clang::IgnoringDiagConsumer Ignore;
  clang::DiagnosticOptions Options;
  clang::DiagnosticsEngine Diagnostics;
  std::unique_ptr<clang::MangleContext> Mangler;
};

} // namespace mpitidy::frontend

#endif
