#include "tool/plugin/BrokenCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace mpitidy::tool {

ErrorWatcher::ErrorWatcher(DiagnosticsEngine &Engine)
    : Engine(&Engine), Next(Engine.getClient()), Owned(Engine.takeClient()) {
  Engine.setClient(this, /*ShouldOwnClient=*/false);
}

ErrorWatcher::~ErrorWatcher() {
  if (Engine->getClient() == this)
    Engine->setClient(Next, /*ShouldOwnClient=*/Owned.release() != nullptr);
}

void ErrorWatcher::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                    const Diagnostic &Info) {
  // A fatal error hides all later ones, so it has no one place.
  if (Level == DiagnosticsEngine::Fatal)
    Errors.emplace_back();
  else if (Level == DiagnosticsEngine::Error &&
           !Engine->getDiagnosticIDs()->isWarningOrExtension(Info.getID()))
    Errors.push_back(Info.getLocation());
  Next->HandleDiagnostic(Level, Info);
}

static bool holds(SourceRange Tokens, SourceLocation At,
                  const SourceManager &Sources) {
  if (Tokens.isInvalid() || At.isInvalid())
    return false;
  CharSourceRange Text = Sources.getExpansionRange(Tokens);
  return Sources.isPointWithin(Sources.getExpansionLoc(At), Text.getBegin(),
                               Text.getEnd());
}

/// Finds the function whose body holds `At`. It looks only at what was just
/// parsed, and loads none of clangd's preamble.
static const FunctionDecl *functionAround(SourceLocation At,
                                          const DeclContext &Scope,
                                          const SourceManager &Sources) {
  for (const Decl *Each : Scope.noload_decls()) {
    if (Each->isFromASTFile() || !holds(Each->getSourceRange(), At, Sources))
      continue;
    if (const auto *Template = dyn_cast<RedeclarableTemplateDecl>(Each))
      Each = Template->getTemplatedDecl();
    if (const auto *Function = dyn_cast<FunctionDecl>(Each)) {
      const Stmt *Body = Function->getBody();
      if (Body && holds(Body->getSourceRange(), At, Sources))
        return Function;
    } else if (const auto *Inner = dyn_cast<DeclContext>(Each)) {
      if (const FunctionDecl *Found = functionAround(At, *Inner, Sources))
        return Found;
    }
  }
  return nullptr;
}

std::optional<BrokenBodies>
BrokenBodies::around(ArrayRef<SourceLocation> Errors, const ASTContext &Ast) {
  BrokenBodies Broken(Ast.getSourceManager());
  for (SourceLocation At : Errors) {
    const FunctionDecl *Function =
        functionAround(At, *Ast.getTranslationUnitDecl(), Broken.Sources);
    if (!Function)
      return std::nullopt;
    Broken.Ranges.push_back(Function->getSourceRange());
  }
  return Broken;
}

bool BrokenBodies::contain(ir::Range Where) const {
  return llvm::any_of(Ranges, [&](SourceRange Tokens) {
    return holds(Tokens, SourceLocation::getFromRawEncoding(Where.Begin),
                 Sources);
  });
}

void BrokenBodies::removeFrom(ir::Module &Unit) const {
  for (ir::Function &Function : Unit.Functions)
    if (contain(Function.Where))
      Function.Body = nullptr;
}

} // namespace mpitidy::tool
