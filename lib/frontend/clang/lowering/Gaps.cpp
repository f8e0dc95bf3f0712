// Stands in for the code that the parser dropped after an error.

#include "lib/frontend/clang/lowering/Body.h"

using namespace clang;

namespace mpitidy::frontend {

/// The type of the handles that it is, holds or points to; or empty.
static StringRef handleIn(const ir::Type *Ty) {
  while (Ty->Element)
    Ty = Ty->Element;
  return Ty->is(ir::TypeKind::Handle) ? StringRef(Ty->CanonicalName) : "";
}

void Body::collectHandles(const ir::Type &Like, Steps &Reached) {
  const StringRef Kind = handleIn(&Like);
  for (const Scope &Around : Scopes)
    for (const VarDecl *Var : Around.Names)
      if (!Kind.empty() && handleIn(TypeOf.lower(Var->getType())) == Kind &&
          isVisible(Var))
        Reached.push_back(named(Var));
}

void Body::collectNamed(const Words &Named, Steps &Reached) {
  const bool CallsMpi = llvm::any_of(
      Named, [](StringRef Word) { return mpi::findProcedure(Word); });
  // A handle's name may be the very word that is misspelled.
  for (const Scope &Around : Scopes)
    for (const VarDecl *Var : Around.Names)
      if (isVisible(Var) &&
          (Named.contains(identifierOf(Var)) ||
           (CallsMpi && !handleIn(TypeOf.lower(Var->getType())).empty())))
        Reached.push_back(named(Var));
  if (This)
    Reached.push_back(This());
}

void Body::coverUnseen(Steps &Out) {
  if (!Target)
    return;
  Steps Reached;
  for (const Scope &Around : Scopes)
    for (const VarDecl *Var : Around.Names)
      if (isVisible(Var))
        Reached.push_back(named(Var));
  if (This)
    Reached.push_back(This());
  Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  Target->HasGaps = true;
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
  const SourceLocation End = Sources.getExpansionLoc(Before);
  const SourceRange Gap(Begin,
                        End.isValid() ? End.getLocWithOffset(-1) : Begin);
  if (Whole.Errors.lacksFileIn(Gap) || Whole.Errors.lacksMacroIn(Gap))
    coverUnseen(Out);
  const Words Lost = Whole.Errors.wordsBetween(Begin, End);
  if (Lost.empty())
    return;
  Steps Reached;
  collectNamed(Lost, Reached);
  Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  Target->HasGaps = true;
  if (llvm::any_of(std::array{"return", "co_return", "goto", "break",
                              "continue", "throw", "case", "else"},
                   [&](StringRef Jump) { return Lost.contains(Jump); })) {
    Target->IsOpaqueToCallers = true;
    // At the very end, no code follows that it could have skipped.
    Target->MayLackJumps |=
        Before != Source->getEndLoc() || Lost.contains("goto");
  }
}

// The statements of one expansion have no text between them to look at.
void Body::coverMacro(const Stmt *S, Steps &Out) {
  if (!Target || isa<Expr>(S) || !S->getBeginLoc().isMacroID() ||
      !Whole.Errors.liesIn(S->getBeginLoc()))
    return;
  if (Whole.Errors.lacksMacroIn(S->getBeginLoc()))
    coverUnseen(Out);
  Steps Reached;
  collectNamed(Whole.Errors.wordsIn(S->getBeginLoc()), Reached);
  Out.push_back(Make.opaque(TypeOf.nothing(), Reached));
  Target->HasGaps = true;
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
