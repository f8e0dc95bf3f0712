#include "lib/frontend/clang/ast/MpiReach.h"

#include "lib/frontend/clang/ast/Containers.h"
#include "lib/frontend/clang/ast/Standard.h"
#include "lib/frontend/clang/ast/Uses.h"

#include "llvm/Support/Path.h"

using namespace clang;

namespace mpitidy::frontend {

/// Recognises the headers of MPI's C++ bindings. The `-I` of a compiler wrapper
/// makes them look like the user's own.
static bool isMpiHeader(StringRef Path) {
  return llvm::sys::path::filename(Path) == "mpicxx.h" ||
         Path.contains("ompi/mpi/cxx/");
}

bool mayWrapMpi(const SourceManager &Sources, FileID Header) {
  const OptionalFileEntryRef File = Sources.getFileEntryRefForID(Header);
  return File && !isMpiHeader(File->getName()) &&
         Sources.getBufferData(Header).contains("MPI_");
}

const CXXMethodDecl *firstDeclared(const CXXMethodDecl *Method) {
  while (Method->size_overridden_methods() > 0)
    Method = *Method->begin_overridden_methods();
  return Method->getCanonicalDecl();
}

/// Whether `T` is one of MPI's types or is made of one, under any alias.
static bool involvesMpiType(QualType T) {
  if (StringRef(T.getAsString()).contains("MPI_"))
    return true;
  if (const auto *Alias = T->getAs<TypedefType>())
    return involvesMpiType(Alias->desugar());
  if (const QualType Pointee = T->getPointeeType(); !Pointee.isNull())
    return involvesMpiType(Pointee);
  if (const ArrayType *Array = T->getAsArrayTypeUnsafe())
    return involvesMpiType(Array->getElementType());
  const auto *Instance = T->getAs<TemplateSpecializationType>();
  return Instance &&
         llvm::any_of(Instance->template_arguments(),
                      [](const TemplateArgument &Each) {
                        return Each.getKind() == TemplateArgument::Type &&
                               involvesMpiType(Each.getAsType());
                      });
}

/// Whether its destructor, which is in another unit, may release handles.
static bool mayOwnHandles(const CXXRecordDecl *Class) {
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  return Destructor && Destructor->isUserProvided() &&
         !Destructor->isDefined() &&
         llvm::any_of(Class->fields(), [](const FieldDecl *Each) {
           return involvesMpiType(Each->getType());
         });
}

/// The function or variable that `S` itself names or calls.
static const Decl *referencedBy(const Stmt *S) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    return Reference->getDecl();
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->getMemberDecl();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    return Construct->getConstructor();
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(S))
    return Inherited->getConstructor();
  return nullptr;
}

static const CXXRecordDecl *classOf(QualType T) {
  return T.isNull() ? nullptr
                    : T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
}

/// Whether an instantiation may discard a branch of the template.
static bool choosesBranches(const FunctionDecl *Pattern) {
  bool Found = false;
  forEachDescendant(Pattern->getBody(), [&](const Stmt *S) {
    const auto *If = dyn_cast<IfStmt>(S);
    Found |= If && If->isConstexpr();
  });
  return Found;
}

MpiReach::MpiReach(ASTContext &Context, const MpiNames &Names,
                   const Conventions &Wrappers)
    : Context(Context), Names(Names), Wrappers(Wrappers) {
  // An editor narrows the scope, so that system headers are not loaded.
  for (const Decl *D : Context.getTraversalScope())
    visitDeclaration(D);
  // Visiting a definition may add more patterns.
  std::size_t Done = 0;
  while (Done < Patterns.size())
    if (const FunctionDecl *Pattern = Patterns[Done++];
        !Instantiated.contains(Pattern->getCanonicalDecl()) ||
        choosesBranches(Pattern))
      visitDefinition(Pattern);
  ReachingMpi = Dependencies.withCallers(CallingMpi.getArrayRef());
}

std::vector<const FunctionDecl *> MpiReach::roots() const {
  std::vector<const FunctionDecl *> Roots;
  for (const FunctionDecl *Function : Functions)
    if (isRoot(Function))
      Roots.push_back(Function);
  return Roots;
}

bool MpiReach::isRoot(const FunctionDecl *Definition) const {
  return Functions.contains(Definition) &&
         (reachesMpi(Definition) ||
          MisusingConstants.contains(Definition->getCanonicalDecl()));
}

std::vector<const FunctionDecl *> MpiReach::exported() const {
  std::vector<const FunctionDecl *> Found;
  for (const FunctionDecl *Each : Functions) {
    if (Each->isDependentContext() || Each->isInvalidDecl())
      continue;
    const GVALinkage Links = Context.GetGVALinkageForFunction(Each);
    if (Links == GVA_StrongExternal || Links == GVA_StrongODR ||
        Each->hasAttr<ConstructorAttr>())
      Found.push_back(Each);
  }
  return Found;
}

bool MpiReach::isSystem(const Decl *D) const {
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation At = Sources.getExpansionLoc(D->getLocation());
  if (At.isInvalid() || Sources.isInSystemHeader(At))
    return true;
  // A header that adds to a library's namespace and names MPI is the user's.
  if (libraryOf(D) != Library::None) {
    const auto [Known, IsFirst] =
        WrappingHeaders.try_emplace(Sources.getFileID(At));
    if (IsFirst)
      Known->second = mayWrapMpi(Sources, Known->first);
    return !Known->second;
  }
  const auto [Entry, IsNew] = MpiHeaders.try_emplace(Sources.getFileID(At));
  if (IsNew)
    Entry->second = isMpiHeader(Sources.getFilename(At));
  return Entry->second;
}

bool MpiReach::reachesMpi(const Decl *D) const {
  return ReachingMpi.contains(D->getCanonicalDecl());
}

bool MpiReach::reachesMpi(QualType T) const {
  const CXXRecordDecl *Class = classOf(T);
  return Class && reachesMpi(Class);
}

bool MpiReach::isAddressTaken(const VarDecl *Var) const {
  return AddressTaken.contains(Var->getCanonicalDecl());
}

bool MpiReach::mayChange(const VarDecl *Var) const {
  // An editor does not parse the bodies in headers.
  return Changed.contains(Var->getCanonicalDecl()) ||
         (HasSkippedBodies && !Context.getSourceManager().isInMainFile(
                                  Var->getCanonicalDecl()->getLocation()));
}

void MpiReach::visitDeclaration(const Decl *D) {
  // Most of a header is these, and finding their file takes long.
  if (const auto *Function = dyn_cast<FunctionDecl>(D);
      Function ? !Function->isDefined()
               : isa<TypedefNameDecl, EnumDecl, FieldDecl>(D))
    return;
  // A system header may open `extern "C"` around a header of the user's.
  if (!isa<TranslationUnitDecl, LinkageSpecDecl>(D) && isSystem(D))
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    visitFunction(Function);
  } else if (const auto *Class = dyn_cast<CXXRecordDecl>(D)) {
    visitRecord(Class);
  } else if (const auto *Var = dyn_cast<VarDecl>(D)) {
    visitGlobal(Var);
  } else if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(D)) {
    visitFunction(Generic->getTemplatedDecl());
    for (const FunctionDecl *Instance : Generic->specializations())
      visitFunction(Instance);
  } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
    visitRecord(Template->getTemplatedDecl());
    for (const CXXRecordDecl *Instance : Template->specializations())
      visitRecord(Instance);
  } else if (const auto *Family = dyn_cast<VarTemplateDecl>(D)) {
    for (const VarDecl *Instance : Family->specializations())
      visitGlobal(Instance);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    if (const NamedDecl *Named = Friend->getFriendDecl())
      visitDeclaration(Named);
  } else if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl,
                 ExportDecl>(D)) {
    for (const Decl *Inner : cast<DeclContext>(D)->decls())
      visitDeclaration(Inner);
  }
}

void MpiReach::visitRecord(const CXXRecordDecl *Class) {
  Class = Class->getDefinition();
  if (!Class || !Visited.insert(Class).second)
    return;
  // A library's class can run the user's code only through its template
  // arguments.
  if (isSystem(Class)) {
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class))
      link(Class, Instance->getTemplateArgs().asArray());
    return;
  }
  if (Class->isDependentContext()) {
    for (const Decl *Member : Class->decls())
      visitDeclaration(Member);
    return;
  }
  if (mayOwnHandles(Class))
    CallingMpi.insert(Class->getDestructor()->getCanonicalDecl());
  for (const CXXMethodDecl *Method : Class->methods())
    if (Method->isVirtual() && Method->isUserProvided() &&
        !Method->isPureVirtual() && !Method->isDefined())
      UndefinedOverriders[firstDeclared(Method)].push_back(Method);
  for (const Decl *Member : Class->decls()) {
    visitDeclaration(Member);
    const FunctionDecl *Method = Member->getAsFunction();
    if (!Method || (Method->getIdentifier() != nullptr))
      continue;
    link(Class, Method);
    if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(Member))
      for (const FunctionDecl *Instance : Generic->specializations())
        link(Class, Instance);
  }
  const auto LinkPart = [&](QualType Part) {
    link(Class, Part);
    const CXXRecordDecl *Inner = classOf(Part);
    if (Inner && Class->getDestructor())
      link(Class->getDestructor(), Inner);
  };
  for (const FieldDecl *Field : Class->fields())
    LinkPart(Field->getType());
  for (const CXXBaseSpecifier &Base : Class->bases())
    LinkPart(Base.getType());
}

void MpiReach::visitFunction(const FunctionDecl *Function) {
  HasSkippedBodies |= Function->hasSkippedBody();
  Function = Function->getDefinition();
  if (!Function || !Function->getBody() || isSystem(Function))
    return;
  if (Function->isDependentContext())
    Patterns.insert(Function);
  else
    visitDefinition(Function);
}

void MpiReach::visitDefinition(const FunctionDecl *Function) {
  if (!Functions.insert(Function))
    return;
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern())
    Instantiated.insert(Pattern->getCanonicalDecl());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
    for (const CXXMethodDecl *Overridden : Method->overridden_methods())
      link(Overridden, Method);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Part : Constructor->inits())
      visitCode(Function, Part->getInit());
  visitCode(Function, Function->getBody());
}

void MpiReach::visitGlobal(const VarDecl *Var) {
  if (!Var->isTemplated() && !Var->isInvalidDecl() && !Var->isInline() &&
      Var->isThisDeclarationADefinition() && Var->isExternallyVisible())
    ExportedGlobals.insert(Var);
  const Expr *Init = Var->getInit();
  if (!Init || Var->isTemplated() || !Visited.insert(Var).second)
    return;
  visitCode(Var, Init);
  if (Var->getType().isDestructedType())
    WithDestructors.insert(Var);
  if (!Context.getLangOpts().CPlusPlus || Var->hasConstantInitialization())
    return;
  forEachDescendant(Init, [&](const Stmt *S) {
    const auto *Callee = dyn_cast_or_null<FunctionDecl>(referencedBy(S));
    if (Callee && !Callee->isTrivial() && !Callee->isConstexpr() &&
        (!isSystem(Callee) || procedureOf(Callee)))
      InitializedByCode.insert(Var);
  });
}

ArrayRef<const VarDecl *> MpiReach::madeAtStart() const {
  const bool AreAllPlain =
      llvm::all_of(InitializedByCode, [](const VarDecl *Var) {
        return Var->isFileVarDecl() && !Var->isInvalidDecl() &&
               !Var->getType()->isReferenceType() &&
               Var->getTemplateSpecializationKind() == TSK_Undeclared;
      });
  if (AreAllPlain && llvm::any_of(InitializedByCode, [&](const VarDecl *Var) {
        return reachesMpi(Var);
      }))
    return InitializedByCode.getArrayRef();
  return {};
}

std::vector<const VarDecl *> MpiReach::destroyedAtExit() const {
  std::vector<const VarDecl *> Objects;
  std::vector<const VarDecl *> Locals;
  for (const VarDecl *Var : WithDestructors)
    if (Var->hasGlobalStorage() && !Var->isInvalidDecl() &&
        reachesMpi(Var->getType()))
      (Var->isStaticLocal() ? Locals : Objects).push_back(Var);
  if (Locals.size() == 1)
    Objects.push_back(Locals.front());
  return Objects;
}

void MpiReach::visitCode(const Decl *Owner, const Stmt *Code) {
  if (!Code)
    return;
  Owner = Owner->getCanonicalDecl();
  forEachDescendant(Code, [&](const Stmt *S) { visitStatement(Owner, S); });
  forEachUse(Code, [&](const VarDecl *Var, Use How) {
    if (How == Use::ReadByMpi || How == Use::Expose)
      AddressTaken.insert(Var);
    if (How == Use::Write || How == Use::Expose)
      Changed.insert(Var);
  });
}

void MpiReach::visitStatement(const Decl *Owner, const Stmt *S) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls()) {
      if (const auto *Class = dyn_cast<CXXRecordDecl>(D))
        visitRecord(Class);
      if (const auto *Var = dyn_cast<VarDecl>(D);
          Var && Var->isStaticLocal() && !Var->isTemplated() &&
          Var->getType().isDestructedType())
        WithDestructors.insert(Var);
      if (const auto *Cleanup = D->getAttr<CleanupAttr>())
        link(Owner, Cleanup->getFunctionDecl());
    }
    return;
  }
  const auto *E = dyn_cast<Expr>(S);
  if (!E)
    return;
  if (const mpi::Constant *Constant = Names.constantAt(E);
      Constant && Constant->Retired)
    MisusingConstants.insert(Owner);
  if (const auto *Measure = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
      Measure && !Measure->isArgumentType())
    forEachDescendant(Measure->getArgumentExpr(), [&](const Stmt *Part) {
      if (isa<Expr>(Part) && Names.constantAt(cast<Expr>(Part)))
        MisusingConstants.insert(Owner);
    });
  if (E->isPRValue())
    link(Owner, E->getType());
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(E))
    link(Owner, Delete->getDestroyedType());

  const Decl *Named = referencedBy(E);
  if (const auto *Var = dyn_cast_or_null<VarDecl>(Named);
      Var && Var->isFileVarDecl())
    link(Owner, Var);
  if (const auto *Callee = dyn_cast_or_null<FunctionDecl>(Named))
    visitCallee(Owner, Callee);
  // A call with a dependent or broken argument has only candidates.
  if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(E))
    for (const NamedDecl *Candidate : Lookup->decls())
      if (const auto *Callee = dyn_cast<FunctionDecl>(Candidate))
        visitCallee(Owner, Callee);
}

/// Returns whether a system header that wraps MPI defines the function.
bool MpiReach::visitSystemWrapper(const FunctionDecl *Callee) {
  const FunctionDecl *Definition = Callee->getDefinition();
  if (!Definition || Definition->isDependentContext() ||
      Definition->getLocation().isInvalid())
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  const FileID Header =
      Sources.getFileID(Sources.getExpansionLoc(Definition->getLocation()));
  const auto [Known, IsNew] = WrappingHeaders.try_emplace(Header);
  if (IsNew)
    Known->second = mayWrapMpi(Sources, Header);
  if (!Known->second || !Definition->getBody())
    return false;
  visitDefinition(Definition);
  return true;
}

void MpiReach::visitCallee(const Decl *Owner, const FunctionDecl *Callee) {
  if (procedureOf(Callee) || Wrappers.wrapped(Callee)) {
    CallingMpi.insert(Owner);
  } else if (!isSystem(Callee) || visitSystemWrapper(Callee)) {
    link(Owner, Callee);
  } else if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee)) {
    link(Owner, Context.getCanonicalTagType(Method->getParent()));
  } else if (const auto *Arguments = Callee->getTemplateSpecializationArgs()) {
    link(Owner, Arguments->asArray());
  }
}

void MpiReach::link(const Decl *User, const Decl *Used) {
  Dependencies.addCall(User->getCanonicalDecl(), Used->getCanonicalDecl());
}

void MpiReach::link(const Decl *User, QualType Used) {
  if (const CXXRecordDecl *Class = classOf(Used)) {
    link(User, Class);
    visitRecord(Class);
  }
}

void MpiReach::link(const Decl *User, ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Type)
      link(User, Argument.getAsType().getNonReferenceType());
    else if (Argument.getKind() == TemplateArgument::Pack)
      link(User, Argument.pack_elements());
  }
}

} // namespace mpitidy::frontend
