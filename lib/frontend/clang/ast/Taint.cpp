#include "lib/frontend/clang/ast/Taint.h"

#include "lib/frontend/clang/ast/Standard.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace mpitidy::frontend {

/// Stops, by returning false, at the first mention of something tainted.
class Taint::Search : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Search(Taint &Owner) : Owner(Owner) {}

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return isSound(E->getDecl(), E->getLocation());
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    return isSound(E->getMemberDecl(), E->isImplicitAccess()
                                           ? E->getMemberLoc()
                                           : SourceLocation());
  }
  bool VisitCastExpr(const CastExpr *E) override {
    return llvm::none_of(E->path(), [&](const CXXBaseSpecifier *Base) {
      return Owner.affects(Base->getTypeSourceInfo());
    });
  }
  bool
  VisitUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    return !Owner.affectsLayout(E->getTypeOfArgument());
  }
  bool VisitOffsetOfExpr(const OffsetOfExpr *E) override {
    return !Owner.affectsLayout(E->getTypeSourceInfo()->getType());
  }
  bool VisitSubstNonTypeTemplateParmExpr(
      const SubstNonTypeTemplateParmExpr *E) override {
    return Owner.Guessed.empty() || isInStd(E->getAssociatedDecl());
  }

  bool VisitTypedefType(const TypedefType *T) override {
    return !Owner.affects(T->getDecl());
  }
  bool VisitUsingType(const UsingType *T) override {
    const auto *Alias =
        dyn_cast<TypedefNameDecl>(T->getDecl()->getTargetDecl());
    return !Alias || !Owner.affects(Alias);
  }
  bool VisitEnumType(const EnumType *T) override {
    return !Owner.affects(T->getDecl());
  }
  bool VisitTemplateSpecializationType(
      const TemplateSpecializationType *T) override {
    for (const TemplateArgument &Each : T->template_arguments())
      if (Each.getKind() == TemplateArgument::Type &&
          Owner.affectsLayout(Each.getAsType()))
        return false;
    const auto *Alias = dyn_cast_or_null<TypeAliasTemplateDecl>(
        T->getTemplateName().getAsTemplateDecl());
    return !Alias || !Owner.affects(Alias->getTemplatedDecl());
  }
  // The declaration of a library's object shows its template arguments as they
  // were written.
  bool
  VisitSubstTemplateTypeParmType(const SubstTemplateTypeParmType *T) override {
    return isInStd(T->getAssociatedDecl()) ||
           !Owner.mayBeGuess(T->getReplacementType());
  }

  // The statements inside these expressions are judged one by one.
  bool TraverseLambdaExpr(const LambdaExpr * /*E*/) override { return true; }
  bool TraverseStmtExpr(const StmtExpr *E) override {
    return E->getType()->isVoidType() || E->getSubStmt()->body_empty() ||
           TraverseStmt(E->getSubStmt()->body_back());
  }

private:
  bool isSound(const ValueDecl *Named, SourceLocation Use) {
    return !Owner.affects(Named) && !Owner.Errors.mayHide(Named, Use);
  }

  Taint &Owner;
};

static const Type *innermost(QualType T) {
  const Type *Inner = T.getNonReferenceType().getCanonicalType().getTypePtr();
  while (Inner->isPointerType() || Inner->isArrayType())
    Inner = Inner->getPointeeOrArrayElementType();
  return Inner;
}

Taint::Taint(ASTContext &Context, const CompileErrors &Errors)
    : Errors(Errors) {
  if (Errors.empty())
    return;
  for (const Type *Each : Context.getTypes()) {
    const auto *Alias = dyn_cast<TypedefType>(Each);
    const auto *Enum = dyn_cast<EnumType>(Each);
    if ((Alias && isBroken(Alias->getDecl())) ||
        (Enum && Errors.liesIn(Enum->getDecl()->getSourceRange())))
      Guessed.insert(innermost(QualType(Each, 0)));
  }
}

bool Taint::affects(const Expr *E) {
  return !Errors.empty() && E &&
         (Errors.lacksFileIn(E->getSourceRange()) ||
          !Search(*this).TraverseStmt(E));
}

bool Taint::affectsLayout(QualType T) {
  if (Errors.empty() || T.isNull())
    return false;
  const RecordDecl *Record =
      T.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return Record && affects(Record);
}

bool Taint::affects(const TypeSourceInfo *Written) {
  return Written && !Search(*this).TraverseTypeLoc(Written->getTypeLoc());
}

bool Taint::affects(const Decl *D) {
  if (isa<EnumConstantDecl>(D))
    D = cast<EnumDecl>(D->getDeclContext());
  // The entry is made first, since a declaration may mention itself.
  if (const auto [Entry, IsNew] = Known.try_emplace(D, false); !IsNew)
    return Entry->second;
  const bool Result = D->isInvalidDecl() || examine(D);
  Known[D] = Result;
  return Result;
}

/// Whether the compiler may take a type or a constant from its body.
static bool restsOnBody(const FunctionDecl *Function) {
  const QualType Result = Function->getReturnType();
  return !Result->isVoidType() && !isInStd(Function) &&
         (Result->getContainedDeducedType() || Function->isConstexpr());
}

bool Taint::examine(const Decl *D) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    return isBroken(Alias) || affects(Alias->getTypeSourceInfo());
  if (const auto *Enum = dyn_cast<EnumDecl>(D))
    return Errors.liesIn(Enum->getSourceRange()) ||
           affects(Enum->getIntegerTypeSourceInfo()) ||
           llvm::any_of(Enum->enumerators(), [&](const EnumConstantDecl *Each) {
             return affects(Each->getInitExpr());
           });
  if (const auto *Record = dyn_cast<RecordDecl>(D))
    return examineRecord(Record);
  if (const auto *Binding = dyn_cast<BindingDecl>(D))
    return (Binding->getDecomposedDecl() &&
            affects(Binding->getDecomposedDecl())) ||
           affects(Binding->getBinding());
  if (const auto *Var = dyn_cast<VarDecl>(D))
    return llvm::any_of(Var->redecls(), [&](const VarDecl *Each) {
      return examineVariable(Each);
    });
  if (const auto *Function = dyn_cast<FunctionDecl>(D);
      Function && restsOnBody(Function) &&
      !Search(*this).TraverseStmt(Function->getBody()))
    return true;
  const auto *Declarator = dyn_cast<DeclaratorDecl>(D);
  return Declarator && examineDeclarator(Declarator);
}

/// Whether an error lies before its name, but not in a record defined there.
static bool hasErrorInSpecifiers(const NamedDecl *D, QualType T,
                                 const CompileErrors &Errors) {
  SourceRange Specifiers(D->getBeginLoc(), D->getLocation());
  if (const RecordDecl *Record = innermost(T)->getAsRecordDecl();
      Record && Record->isEmbeddedInDeclarator())
    Specifiers.setBegin(D->getLocation());
  return !D->isImplicit() && Errors.liesIn(Specifiers);
}

bool Taint::isBroken(const TypedefNameDecl *Alias) const {
  return Alias->isInvalidDecl() ||
         Errors.liesIn({Alias->getLocation(), Alias->getEndLoc()}) ||
         hasErrorInSpecifiers(Alias, Alias->getUnderlyingType(), Errors);
}

bool Taint::examineDeclarator(const DeclaratorDecl *D) {
  const TypeSourceInfo *Written = D->getTypeSourceInfo();
  return hasErrorInSpecifiers(D, D->getType(), Errors) || affects(Written) ||
         (Written && D->getType()->isArrayType() &&
          Errors.liesIn({D->getLocation(), Written->getTypeLoc().getEndLoc()}));
}

bool Taint::examineVariable(const VarDecl *Var) {
  const TypeSourceInfo *Written = Var->getTypeSourceInfo();
  const QualType T = Written ? Written->getType() : Var->getType();
  // Any other initialiser gives only a value, which the engine follows.
  const bool RestsOnInitializer = T->getContainedDeducedType() ||
                                  T->isIncompleteArrayType() ||
                                  Var->getType().isConstQualified();
  return examineDeclarator(Var) ||
         (RestsOnInitializer && !isa<ParmVarDecl>(Var) &&
          affects(Var->getInit()));
}

bool Taint::examineRecord(const RecordDecl *Record) {
  Record = Record->getDefinition();
  if (!Record)
    return false;
  std::size_t InFunctions = 0;
  for (const Decl *Member : Record->decls())
    if (!Member->isImplicit() && Member->getAsFunction())
      InFunctions += Errors.countIn(Member->getSourceRange());
  if (!Record->isLambda() &&
      Errors.countIn(Record->getSourceRange()) > InFunctions)
    return true;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (affects(Base.getTypeSourceInfo()) || affectsLayout(Base.getType()))
        return true;
  return llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    const QualType T = Field->getType();
    return !T->isPointerType() && !T->isReferenceType() &&
           (affects(Field) || affects(Field->getBitWidth()) ||
            affectsLayout(T));
  });
}

bool Taint::mayBeGuess(QualType Argument) const {
  const Type *Inner = innermost(Argument);
  if (Guessed.empty() || Guessed.contains(Inner))
    return !Guessed.empty();
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Inner->getAsCXXRecordDecl());
  if (!Instance)
    return Argument.getNonReferenceType()->isArrayType();
  return llvm::any_of(Instance->getTemplateArgs().asArray(),
                      [&](const TemplateArgument &Each) {
                        return Each.getKind() != TemplateArgument::Type ||
                               mayBeGuess(Each.getAsType());
                      });
}

} // namespace mpitidy::frontend
