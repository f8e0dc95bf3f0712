#include "lib/frontend/clang/ast/Symbols.h"

#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace mpitidy::frontend {

SymbolNamer::SymbolNamer(ASTContext &Context)
    : Context(Context), Diagnostics(DiagnosticIDs::create(), Options, &Ignore,
                                    /*ShouldOwnClient=*/false) {
  if (Context.getTargetInfo().getCXXABI().isMicrosoft())
    Mangler.reset(MicrosoftMangleContext::create(Context, Diagnostics));
  else
    Mangler.reset(ItaniumMangleContext::create(Context, Diagnostics));
}

/// The name of a function template's instance repeats the expressions in the
/// template's signature, and the mangler cannot spell those that did not
/// compile.
static bool mayRepeatErrors(const Decl *D) {
  const auto *Function = dyn_cast<FunctionDecl>(D);
  if (!Function ||
      !D->getASTContext().getDiagnostics().hasUncompilableErrorOccurred())
    return false;
  return Function->getPrimaryTemplate() ||
         Function->getTrailingRequiresClause();
}

static bool canName(const ValueDecl *D) {
  if (D->isTemplated() || D->getType()->isDependentType() ||
      D->getType()->containsErrors())
    return false;
  for (const Decl *Around = D; !isa<TranslationUnitDecl>(Around);
       Around = Decl::castFromDeclContext(Around->getDeclContext()))
    if (Around->isInvalidDecl() || mayRepeatErrors(Around))
      return false;
  return true;
}

std::string SymbolNamer::nameOf(GlobalDecl D) {
  const auto *Named = cast<NamedDecl>(D.getDecl());
  if (!Mangler->shouldMangleDeclName(Named))
    return Named->getNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(D, Out);
  // This byte marks a name that an `asm` label gives.
  return StringRef(Name).ltrim('\1').str();
}

ir::LinkName SymbolNamer::symbolOf(const FunctionDecl *Function) {
  if (!canName(Function))
    return {};
  ir::LinkName Result;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    Result.Name = nameOf({Constructor, Ctor_Complete});
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function))
    Result.Name = nameOf({Destructor, Dtor_Complete});
  else
    Result.Name = nameOf(Function);
  if (Function->isExternallyVisible())
    Result.Links = Function->isInlined() || Function->isTemplateInstantiation()
                       ? ir::Linkage::Mergeable
                       : ir::Linkage::External;
  return Result;
}

ir::LinkName SymbolNamer::symbolOf(const VarDecl *Global) {
  if (!Global->hasGlobalStorage() || !canName(Global))
    return {};
  const GVALinkage Links = Context.GetGVALinkageForVariable(Global);
  ir::LinkName Result{nameOf(Global)};
  if (Links != GVA_Internal)
    Result.Links = Links == GVA_StrongExternal ? ir::Linkage::External
                                               : ir::Linkage::Mergeable;
  return Result;
}

ir::LinkName SymbolNamer::guardOf(const VarDecl *Static) {
  ir::LinkName Result = symbolOf(Static);
  if (!Result.Name.empty()) {
    Result.Name.clear();
    llvm::raw_string_ostream Out(Result.Name);
    Mangler->mangleStaticGuardVariable(Static, Out);
  }
  return Result;
}

} // namespace mpitidy::frontend
