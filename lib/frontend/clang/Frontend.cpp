#include "lib/frontend/clang/Frontend.h"

#include "lib/frontend/clang/ast/CxxBindings.h"
#include "lib/frontend/clang/lowering/Unit.h"
#include "lib/frontend/clang/syntax/ClangSyntax.h"

namespace mpitidy::frontend {

std::unique_ptr<ir::Module>
lowerClang(clang::ASTContext &Context, clang::Preprocessor &Macros,
           const DeclaredFunctions &Declared,
           llvm::ArrayRef<clang::SourceLocation> Errors) {
  auto Module = std::make_unique<ir::Module>();
  Unit Lowering(Context, Macros, Declared, Errors, *Module);
  Lowering.lower();
  Module->CxxBindingUses = findCxxBindingUses(Context, Lowering.Reach);
  Module->Syntax = makeSyntax(Context, Macros, Lowering.TypeOf.takeOrigins());
  return Module;
}

} // namespace mpitidy::frontend
