// Code that is not understood, or that did not compile.

#include "lib/frontend/clang/Body.h"
#include "lib/frontend/clang/Uses.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Node;
using ir::NodeKind;

/// Visits the tokens from `Begin` on, except those of preprocessor directives,
/// until `Visit` returns false.
static void scan(SourceLocation Begin, const ASTContext &Context,
                 llvm::function_ref<bool(const Token &)> Visit) {
  const SourceManager &Sources = Context.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  const StringRef Text = Sources.getBufferData(File);
  Lexer Raw(Sources.getLocForStartOfFile(File), Context.getLangOpts(),
            Text.begin(), Text.begin() + Offset, Text.end());
  bool InDirective = false;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (!InDirective && !Visit(Next))
      return;
  }
}

static const FunctionDecl *functionNamedBy(const Expr *E) {
  if (const auto *Found = dyn_cast<UnresolvedLookupExpr>(E))
    return Found->getNumDecls() == 1
               ? dyn_cast<FunctionDecl>(*Found->decls_begin())
               : nullptr;
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreImpCasts());
  return Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
}

// Clang also flags each use of a variable whose initialiser did not compile.
bool isBroken(const Expr *E) {
  const QualType T = E->getType();
  if (T.isNull() || E->isTypeDependent() || T->containsErrors())
    return true;
  bool Found = false;
  if (E->containsErrors())
    forEachDescendant(E, [&](const Stmt *S) { Found |= isa<RecoveryExpr>(S); });
  return Found;
}

Node *Body::salvageMpiCall(const Expr *E) {
  if (!isa<CallExpr, RecoveryExpr>(E))
    return nullptr;
  llvm::SmallVector<const Expr *> Parts;
  forEachChild(E,
               [&](const Stmt *Child) { Parts.push_back(cast<Expr>(Child)); });
  const FunctionDecl *Callee =
      Parts.empty() ? nullptr : functionNamedBy(Parts[0]);
  const mpi::Procedure *Procedure = Callee ? procedureOf(Callee) : nullptr;
  const Arguments Given = Arguments(Parts).drop_front(Procedure ? 1 : 0);
  if (!Procedure || Given.size() != Procedure->Parameters.size() ||
      Given.size() != Callee->getNumParams() ||
      llvm::none_of(Given, isBroken) ||
      llvm::any_of(Given, [](const Expr *Part) {
        return !isBroken(Part) && Part->hasPlaceholderType();
      }))
    return nullptr;

  Steps Passed;
  for (const auto [Part, Parameter] : llvm::zip(Given, Callee->parameters())) {
    const auto Here = at(Part);
    const ir::Type *Ty = TypeOf.lower(Parameter->getType());
    Passed.push_back(isBroken(Part) ? Make.unknown(Ty, {opaque(Part)})
                                    : Make.adapt(value(Part), Ty));
  }
  Node *Call = Make.make(NodeKind::MpiCall,
                         TypeOf.lower(Callee->getReturnType()), Passed);
  Call->Name = identifierOf(Callee);
  Call->NameWhere = rangeOf(Parts[0]->getExprLoc());
  return spelled(Call);
}

Node *Body::opaque(const Stmt *S, Saved Result) {
  const auto *E = dyn_cast<Expr>(S);
  if (Node *Call = E && !Result ? salvageMpiCall(E) : nullptr)
    return Call;
  Steps Reached;
  if (Result)
    Reached.push_back(Result());
  if (E)
    forEachChild(S, [&](const Stmt *Child) { collectReached(Child, Reached); });
  else
    collectReached(S, Reached);
  // What did not compile may have lost its operands, and an inherited
  // constructor has none.
  if (E && isBroken(E) && E->getSourceRange().isValid()) {
    const CharSourceRange Text =
        Context.getSourceManager().getExpansionRange(E->getSourceRange());
    collectNamed(Text.getBegin(), Text.getEnd().getLocWithOffset(1), Reached);
  } else if (isa<CXXInheritedCtorInitExpr>(S) && Source) {
    for (const ParmVarDecl *Parameter : Source->parameters())
      Reached.push_back(named(Parameter));
  }
  const ir::Type *Ty = E ? resultType(E) : TypeOf.nothing();
  if (E && isBroken(E))
    Ty = !E->getType().isNull() && isScalar(E->getType())
             ? TypeOf.lower(E->getType())
             : TypeOf.integer();
  return Make.opaque(Ty, Reached);
}

void Body::collectReached(const Stmt *S, Steps &Reached) {
  const auto *E = dyn_cast<Expr>(S);
  if (!E) {
    forEachUse(S, [&](const VarDecl *Var, Use /*How*/) {
      if (isVisible(Var))
        Reached.push_back(named(Var));
    });
    if (This)
      Reached.push_back(This());
  } else if (isBroken(E) || E->hasPlaceholderType() ||
             (isa<InitListExpr>(E) && E->getType()->isVoidType())) {
    forEachChild(S, [&](const Stmt *Child) { collectReached(Child, Reached); });
  } else if (!E->IgnoreImpCasts()->getType()->isFunctionType()) {
    Reached.push_back(argument(E));
  }
}

bool Body::collectNamed(SourceLocation Begin, SourceLocation End,
                        Steps &Reached) {
  const SourceManager &Sources = Context.getSourceManager();
  if (End.isValid() && !Sources.isWrittenInSameFile(Begin, End))
    return false;
  llvm::SetVector<StringRef> Words;
  scan(Begin, Context, [&](const Token &Next) {
    if (End.isValid() ? !(Next.getLocation() < End) : Next.is(tok::semi))
      return false;
    if (Next.is(tok::raw_identifier))
      Words.insert(Next.getRawIdentifier());
    return true;
  });
  if (Words.empty())
    return false;
  for (const Scope &Around : Scopes)
    for (const VarDecl *Var : Around.Names)
      if (Words.contains(identifierOf(Var)) && isVisible(Var))
        Reached.push_back(named(Var));
  if (This)
    Reached.push_back(This());
  return true;
}

// With no `Before`, the gap is the statement that starts at `After`.
void Body::coverGap(SourceLocation After, SourceLocation Before, Steps &Out) {
  if (!Whole.hasErrors() || After.isInvalid() || !Source ||
      Source->isDefaulted())
    return;
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Begin = Sources.getExpansionRange(After).getEnd();
  if (Before.isValid())
    Begin =
        Lexer::getLocForEndOfToken(Begin, 0, Sources, Context.getLangOpts());
  else if (After.isMacroID())
    return;
  Steps Reached;
  if (Begin.isValid() &&
      collectNamed(Begin, Sources.getExpansionLoc(Before), Reached))
    Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
}

bool Body::lostInitializer(const VarDecl *Var) const {
  if (!Whole.hasErrors() || Var->getEndLoc().isInvalid())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  const std::optional<Token> Next =
      Lexer::findNextToken(Sources.getExpansionRange(Var->getEndLoc()).getEnd(),
                           Sources, Context.getLangOpts());
  return !Next || !Next->isOneOf(tok::semi, tok::comma);
}

} // namespace mpitidy::frontend
