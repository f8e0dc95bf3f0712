#include "lib/frontend/clang/ast/CxxBindings.h"

#include "lib/frontend/clang/ast/Locations.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace mpitidy::frontend {
namespace {

class UseFinder : public DynamicRecursiveASTVisitor {
public:
  UseFinder(const SourceManager &Sources, const MpiReach &Facts,
            const NamespaceDecl &Bindings)
      : Sources(Sources), Facts(Facts), Bindings(Bindings) {}

  bool VisitDeclRefExpr(DeclRefExpr *Use) override {
    return note(Use->getDecl(), Use->getSourceRange());
  }
  bool VisitMemberExpr(MemberExpr *Use) override {
    return note(Use->getMemberDecl(), Use->getSourceRange());
  }
  bool VisitTagTypeLoc(TagTypeLoc Use) override {
    return note(Use.getDecl(), Use.getSourceRange());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override {
    return note(Use.getDecl(), Use.getSourceRange());
  }

  std::vector<ir::CxxBindingUse> Found;

private:
  bool note(const NamedDecl *Used, SourceRange Tokens) {
    // Operators and conversions are not spelled, and a program may add names of
    // its own to the namespace.
    if (Used->getIdentifier() && Bindings.Encloses(Used->getDeclContext()) &&
        Facts.isSystem(Used)) {
      auto [File, Offset] =
          Sources.getDecomposedExpansionLoc(Tokens.getBegin());
      if (Lines.insert({File, Sources.getLineNumber(File, Offset)}).second)
        Found.push_back({rangeOf(Tokens), Used->getQualifiedNameAsString()});
    }
    return true;
  }

  const SourceManager &Sources;
  const MpiReach &Facts;
  const NamespaceDecl &Bindings;
  llvm::DenseSet<std::pair<FileID, unsigned>> Lines;
};

} // namespace

/// Other libraries have a namespace `MPI` too, but not these names in it.
static const NamespaceDecl *findBindings(ASTContext &Context) {
  const auto *Space = Context.getTranslationUnitDecl()
                          ->lookup(&Context.Idents.get("MPI"))
                          .find_first<NamespaceDecl>();
  const auto Declares = [&](StringRef Name) {
    return !Space->lookup(&Context.Idents.get(Name)).empty();
  };
  return Space && Declares("Intracomm") && Declares("Prequest") ? Space
                                                                : nullptr;
}

std::vector<ir::CxxBindingUse> findCxxBindingUses(ASTContext &Context,
                                                  const MpiReach &Facts) {
  const NamespaceDecl *Bindings =
      Context.getLangOpts().CPlusPlus ? findBindings(Context) : nullptr;
  if (!Bindings)
    return {};
  UseFinder Finder(Context.getSourceManager(), Facts, *Bindings);
  // A system header may open `extern "C"` around a header of the user's.
  llvm::SmallVector<Decl *> Work(llvm::reverse(Context.getTraversalScope()));
  while (!Work.empty()) {
    Decl *Next = Work.pop_back_val();
    if (isa<TranslationUnitDecl, LinkageSpecDecl>(Next))
      llvm::append_range(Work, llvm::reverse(llvm::to_vector(
                                   cast<DeclContext>(Next)->decls())));
    else if (!Facts.isSystem(Next))
      Finder.TraverseDecl(Next);
  }
  return std::move(Finder.Found);
}

} // namespace mpitidy::frontend
