#include "lib/frontend/clang/lowering/Unit.h"

#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/ir/CallGraph.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace mpitidy::frontend {

/// Whether `Code` gives the same result whenever it runs, and needs no frame.
static bool isConstantCode(const ir::Node &Code, const ir::Variable *Target) {
  using ir::NodeKind;
  if (llvm::is_contained({NodeKind::Call, NodeKind::IndirectCall,
                          NodeKind::MpiCall, NodeKind::Declare,
                          NodeKind::Update},
                         Code.Kind))
    return false;
  if (Code.is(NodeKind::Load) || Code.is(ir::Builtin::Copy)) {
    const ir::Node *From = &Code.operand(Code.is(NodeKind::Load) ? 0 : 1);
    while (From->is(NodeKind::Member) || From->is(NodeKind::Index) ||
           From->is(NodeKind::Convert))
      From = &From->operand(0);
    const bool IsConstant =
        From->Var && From->Var != Target && From->Var->NeverChanges;
    if (!IsConstant && !From->is(NodeKind::String))
      return false;
  }
  return llvm::all_of(Code.Operands, [&](const ir::Node *Operand) {
    return isConstantCode(*Operand, Target);
  });
}

/// The body of a template or of an invalid declaration can be checked, but is
/// not what any call runs.
static bool isTemplateOrInvalid(const FunctionDecl *Definition) {
  return Definition->isDependentContext() || Definition->isInvalidDecl();
}

bool Unit::sharesDeclaration(const VarDecl *Var) {
  const DeclContext *Scope = Var->getLexicalDeclContext();
  auto [Known, IsNew] = Declarators.try_emplace(Scope);
  if (IsNew)
    for (const Decl *Each : Scope->noload_decls())
      if (const auto *Other = dyn_cast<VarDecl>(Each))
        ++Known->second[Other->getOuterLocStart()];
  return Known->second.lookup(Var->getOuterLocStart()) > 1;
}

static const VarDecl *bestDeclaration(const VarDecl *Var) {
  const VarDecl *Best = Var->getMostRecentDecl();
  for (const VarDecl *Other : Var->redecls())
    if (Other->isThisDeclarationADefinition() >
        Best->isThisDeclarationADefinition())
      Best = Other;
  return Best;
}

Unit::Unit(ASTContext &Context, Preprocessor &Macros,
           const DeclaredFunctions &Declared, ArrayRef<SourceLocation> ErrorsAt,
           ir::Module &Module)
    : Context(Context), Module(Module), Errors(Macros, ErrorsAt),
      Tainted(Context, Errors), TypeOf(Context, Module, Tainted),
      Names(Context, Macros), Convention(Declared, TypeOf),
      Reach(Context, Names, Convention), Symbols(Context) {}

void Unit::lower() {
  Module.MpiVersion = Names.version();
  Module.HasErrors = Errors.leaveBracesUnpaired();
  for (const FunctionDecl *Root : Reach.roots())
    function(Root);
  for (const FunctionDecl *Each : Reach.exported())
    function(Each);
  for (const VarDecl *Each : Reach.exportedGlobals())
    global(Each);
  lowerStartup();
  for (; !Pending.empty(); Pending.pop_front()) {
    const Decl *Next = Pending.front();
    if (const auto *Var = dyn_cast<VarDecl>(Next)) {
      const ir::Node *Initializer = initializerOf(Var);
      Globals.lookup(Var->getCanonicalDecl())->Initializer = Initializer;
    } else {
      ir::Function *Target = Functions.lookup(Next->getCanonicalDecl());
      Target->Body = lowerFunction(*this, *Target, cast<FunctionDecl>(Next));
      library::noteThreadsIn(*this, *Target, cast<FunctionDecl>(Next));
    }
  }
  markCallersOfMpi();
  TypeOf.describeTarget();
}

/// Makes a function for each initialiser that runs the program's code, unless
/// `main` runs them.
void Unit::lowerStartup() {
  if (!Reach.madeAtStart().empty() &&
      llvm::any_of(Module.Functions, std::mem_fn(&ir::Function::IsEntry)))
    return;
  for (const VarDecl *Var : Reach.initializedByCode()) {
    if (!Var->isFileVarDecl() || Var->isInvalidDecl())
      continue;
    ir::Function &Made = Module.Functions.emplace_back();
    Made.Name = "initializer of " + Var->getQualifiedNameAsString();
    Made.Where = rangeOf(Var->getLocation());
    Made.IsStartup = true;
    Made.ReachesMpi = Reach.reachesMpi(Var);
    Made.IsInstantiation =
        isTemplateInstantiation(Var->getTemplateSpecializationKind());
    Made.Body = lowerStartupCode(*this, Made, Var);
  }
}

// `MpiReach` cannot see the calls that stand in for a library's templates.
void Unit::markCallersOfMpi() {
  ir::CallGraph<ir::Function> Calls;
  llvm::SmallVector<const ir::Function *> Known;
  for (const ir::Function &Function : Module.Functions)
    if (Function.ReachesMpi)
      Known.push_back(&Function);
  for (const ir::Node &Node : Module.NodeArena)
    if (Node.Callee && Node.Owner)
      Calls.addCall(Node.Owner, Node.Callee);
  const auto Reaching = Calls.withCallers(Known);
  for (ir::Function &Function : Module.Functions)
    Function.ReachesMpi = Reaching.contains(&Function);
}

const FunctionDecl *Unit::definitionOf(const FunctionDecl *Function) const {
  const FunctionDecl *Definition = Function->getDefinition();
  if (!Definition || isTemplateOrInvalid(Definition) || Definition->isWeak())
    return nullptr;
  // Clang gives an implicit destructor its empty body only if it must.
  if (!Definition->getBody() &&
      !(isa<CXXDestructorDecl>(Definition) && Definition->isDefaulted()))
    return nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Definition);
  if (Method && Method->isLambdaStaticInvoker() &&
      Method->getParent()->isGenericLambda())
    return nullptr;
  if (!Reach.isSystem(Definition) || Reach.isSystemWrapper(Definition))
    return Definition;
  if (!Method || !Method->isDefaulted())
    return nullptr;
  const StdClass Class =
      classify(Context.getCanonicalTagType(Method->getParent()));
  return Class == StdClass::Pair || Class == StdClass::Array ? Definition
                                                             : nullptr;
}

static bool isFunctor(const ParmVarDecl *Parameter) {
  const CXXRecordDecl *Class =
      Parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && !isInStd(Class) &&
         !Class
              ->lookup(
                  Class->getASTContext().DeclarationNames.getCXXOperatorName(
                      OO_Call))
              .empty();
}

const ir::Function *Unit::function(const FunctionDecl *Declared) {
  ir::Function *&Result = Functions[Declared->getCanonicalDecl()];
  if (Result)
    return Result;
  Result = &Module.Functions.emplace_back();
  const FunctionDecl *Definition = definitionOf(Declared);
  if (const FunctionDecl *Written = Declared->getDefinition();
      Written && isTemplateOrInvalid(Written) && Reach.isRoot(Written))
    Definition = Written;
  if (Definition)
    Pending.push_back(Declared = Definition);

  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Policy.SuppressUnwrittenScope = true;
  llvm::raw_string_ostream Name(Result->Name);
  const auto *Method = dyn_cast<CXXMethodDecl>(Declared);
  if (Method && Method->getParent()->isLambda())
    Name << "lambda";
  else
    Declared->getNameForDiagnostic(Name, Policy, /*Qualified=*/true);
  Result->Linked = Symbols.symbolOf(Declared);
  Result->Where = rangeOf(Declared->getLocation());
  if (Method)
    describeOverrider(*Result, Method);
  Result->IsEntry = Definition && Declared->isMain();
  Result->IsStartup = Definition && Declared->hasAttr<ConstructorAttr>();
  Result->IsSystem = Reach.isSystem(Declared) && !procedureOf(Declared);
  Result->Models = Convention.modelOf(Declared);
  Result->ReachesMpi = Reach.reachesMpi(Declared) || procedureOf(Declared);
  Result->IsOpaqueToCallers =
      Definition && (isTemplateOrInvalid(Definition) ||
                     isa_and_nonnull<CoroutineBodyStmt>(Definition->getBody()));
  Result->IsInert = !Definition && !Result->ReachesMpi && !Result->Models &&
                    library::isInert(Reach, Declared);
  Result->MayCallBack =
      Result->IsInert && llvm::any_of(Declared->parameters(), isFunctor);
  for (const DeclContext *In = Declared; In; In = In->getParent())
    if (const auto *Outer = dyn_cast<FunctionDecl>(In))
      Result->IsInstantiation |=
          Outer->isTemplateInstantiation() || Outer->isDependentContext();
  return Result;
}

const ir::Variable *Unit::global(const VarDecl *Declared) {
  ir::Variable *&Result = Globals[Declared->getCanonicalDecl()];
  if (Result)
    return Result;
  Declared = bestDeclaration(Declared);
  Result = &Module.Variables.emplace_back();
  Result->Ty = TypeOf.lower(Declared->getType());
  Result->Linked = Symbols.symbolOf(Declared);
  Result->IsGlobal = true;
  Result->IsSystem = Reach.isSystem(Declared);
  Result->NeverChanges = neverChanges(Declared);
  describe(*Result, Declared);
  Pending.push_back(Declared);
  return Result;
}

const ir::Variable *Unit::guardOf(const VarDecl *Static) {
  const ir::Variable *&Known = Guards[Static];
  if (Known)
    return Known;
  ir::Variable &Flag = Module.Variables.emplace_back();
  Known = &Flag;
  Flag.Linked = Symbols.guardOf(Static);
  Flag.Ty = TypeOf.boolean();
  Flag.IsGlobal = true;
  Flag.Initializer = Builder(Module, TypeOf, nullptr).block({});
  return &Flag;
}

bool Unit::isInitializedLate(const VarDecl *Var) const {
  const Expr *Init = Var->getInit();
  return Var->isStaticLocal() && Context.getLangOpts().CPlusPlus && Init &&
         !Var->hasConstantInitialization() &&
         (Init->isInstantiationDependent() ||
          Var->getType()->isDependentType() ||
          !Init->isConstantInitializer(Context,
                                       Var->getType()->isReferenceType()));
}

bool Unit::lostInitializer(const VarDecl *Var) const {
  if (!hasErrors() || Var->getEndLoc().isInvalid())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  const std::optional<Token> Next =
      Lexer::findNextToken(Sources.getExpansionRange(Var->getEndLoc()).getEnd(),
                           Sources, Context.getLangOpts());
  return !Next || !Next->isOneOf(tok::semi, tok::comma);
}

bool Unit::neverChanges(const VarDecl *Var) const {
  const QualType T = Context.getBaseElementType(Var->getType());
  if (T.isVolatileQualified() || isInitializedLate(Var))
    return false;
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class && (!Class->hasDefinition() || Class->hasMutableFields()))
    return false;
  if (T.isConstQualified() || T->isReferenceType())
    return true;
  return (Var->isStaticLocal() || !Var->isExternallyVisible()) &&
         !hasErrors() && !Reach.mayChange(Var) && T.isPODType(Context);
}

const ir::Node *Unit::initializerOf(const VarDecl *Var) {
  if (Var->isInvalidDecl() || Var->isWeak() || isa<ParmVarDecl>(Var) ||
      isInitializedLate(Var))
    return nullptr;
  const VarDecl *Initialized = nullptr;
  const Expr *Init = Var->getAnyInitializer(Initialized);
  if (!Init) {
    if (!Var->hasDefinition() || !Var->hasGlobalStorage() ||
        lostInitializer(Var))
      return nullptr;
    return Builder(Module, TypeOf, nullptr).block({});
  }
  if (Init->isInstantiationDependent() || Var->getType()->isDependentType() ||
      Tainted.affects(Init))
    return nullptr;
  // A local gets here only as a constant that a lambda uses without capturing
  // it.
  if (!Var->hasGlobalStorage() && !Var->isUsableInConstantExpressions(Context))
    return nullptr;

  const ir::Variable *Target = global(Var);
  const ir::Node *Code = lowerInitializer(*this, Initialized);
  if (isConstantCode(*Code, Target))
    return Code;
  return lowerFoldedInitializer(*this, Initialized);
}

void Unit::describe(ir::Variable &Var, const VarDecl *Declared) {
  if (Declared->isImplicit())
    return;
  Var.Name = identifierOf(Declared);
  Var.Where = rangeOf(Declared->getLocation());
  if (!Declared->getTypeSourceInfo())
    return;
  TypeLoc Written = Declared->getTypeSourceInfo()->getTypeLoc();
  if (const auto Array = Written.getUnqualifiedLoc().getAs<ArrayTypeLoc>();
      Array && Array.getSizeExpr())
    Var.LengthWhere = rangeOf(Array.getSizeExpr());
  // The specifier alone: `int` in `const int *rows[3]`.
  while (const TypeLoc Inner = Written.getNextTypeLoc())
    Written = Inner;
  if (!sharesDeclaration(Declared))
    Var.TypeWhere = rangeOf(Written.getSourceRange());
}

} // namespace mpitidy::frontend
