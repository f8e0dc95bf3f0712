#include "lib/frontend/clang/ast/MpiNames.h"

#include "lib/frontend/clang/ast/Standard.h"

using namespace clang;

namespace mpitidy::frontend {

/// Constants that are addresses are numbered from this value, which no library
/// uses.
constexpr std::int64_t FirstSyntheticValue = 0x7A000000;

static const mpi::Constant *constantNamed(StringRef Name) {
  return Name.starts_with("MPI_") ? mpi::findConstant(Name) : nullptr;
}

const mpi::Procedure *procedureOf(const FunctionDecl *Function) {
  const StringRef Name = identifierOf(Function);
  if (!Name.starts_with("MPI") && !Name.starts_with("PMPI"))
    return nullptr;
  if (!Function->isExternC() &&
      !Function->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return nullptr;
  return mpi::findProcedure(Name);
}

const mpi::Constant *MpiNames::constantAt(const Expr *E) const {
  if (const mpi::Constant *Macro = expandedTo(E->getSourceRange()))
    return Macro;
  const auto *Reference = dyn_cast<DeclRefExpr>(E);
  if (!Reference)
    return nullptr;
  const ValueDecl *Named = Reference->getDecl();
  const auto *Var = dyn_cast<VarDecl>(Named);
  if (isa<EnumConstantDecl>(Named) || (Var && Var->hasExternalStorage()))
    return constantNamed(identifierOf(Named));
  return nullptr;
}

// Climbs out of the macros for as long as the tokens are all of an expansion.
const mpi::Constant *MpiNames::expandedTo(SourceRange Tokens) const {
  const SourceManager &Sources = Context.getSourceManager();
  const auto LengthAt = [&](SourceLocation At) {
    return Lexer::MeasureTokenLength(Sources.getSpellingLoc(At), Sources,
                                     Context.getLangOpts());
  };
  const mpi::Constant *Outermost = nullptr;
  SourceLocation Begin = Tokens.getBegin();
  SourceLocation End = Tokens.getEnd();
  while (Begin.isMacroID() && End.isMacroID()) {
    SourceLocation BeginParameter;
    SourceLocation EndParameter;
    const bool BeginPassed =
        Sources.isMacroArgExpansion(Begin, &BeginParameter);
    const bool EndPassed = Sources.isMacroArgExpansion(End, &EndParameter);
    if (BeginPassed || EndPassed) {
      if (BeginParameter != EndParameter)
        break;
      Begin = Sources.getImmediateSpellingLoc(Begin);
      End = Sources.getImmediateSpellingLoc(End);
      continue;
    }
    // Of two nested expansions, the inner one has the greater `FileID`.
    const FileID BeginIn = Sources.getFileID(Begin);
    const FileID EndIn = Sources.getFileID(End);
    if (!(BeginIn < EndIn) &&
        !Sources.isAtStartOfImmediateMacroExpansion(Begin, &Begin))
      break;
    if (!(EndIn < BeginIn) &&
        !Sources.isAtEndOfImmediateMacroExpansion(
            End.getLocWithOffset(static_cast<int>(LengthAt(End))), &End))
      break;
    if (BeginIn != EndIn)
      continue;
    if (const mpi::Constant *Found = constantNamed(
            StringRef(Sources.getCharacterData(Begin), LengthAt(Begin))))
      Outermost = Found;
  }
  return Outermost;
}

std::int64_t MpiNames::valueOf(const mpi::Constant &Constant,
                               const Expr *E) const {
  Expr::EvalResult Folded;
  if (!E->isValueDependent() && E->EvaluateAsRValue(Folded, Context)) {
    if (Folded.Val.isInt())
      return Folded.Val.getInt().extOrTrunc(64).getSExtValue();
    if (Folded.Val.isLValue() && !Folded.Val.getLValueBase())
      return Folded.Val.getLValueOffset().getQuantity();
  }
  return FirstSyntheticValue + Constant.Identity;
}

std::optional<std::int64_t> MpiNames::numberInMacro(StringRef Name) const {
  const MacroInfo *Macro = Macros.getMacroInfo(Macros.getIdentifierInfo(Name));
  if (!Macro)
    return std::nullopt;
  for (const Token &Part : Macro->tokens()) {
    std::int64_t Value = 0;
    if (Part.is(tok::numeric_constant) &&
        !StringRef(Macros.getSpelling(Part)).getAsInteger(0, Value))
      return Value;
  }
  return std::nullopt;
}

const mpi::Constant *MpiNames::handleWithValue(std::int64_t Value) const {
  for (const mpi::Constant &Constant : mpi::constants())
    if (Constant.Handle != mpi::HandleKind::None &&
        numberInMacro(Constant.Name) == static_cast<std::uint32_t>(Value))
      return &Constant;
  return nullptr;
}

int MpiNames::version() const {
  return static_cast<int>(numberInMacro("MPI_VERSION").value_or(0));
}

} // namespace mpitidy::frontend
