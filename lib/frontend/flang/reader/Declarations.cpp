// Program units, and the types, shapes and storage of what they declare.

#include "lib/frontend/flang/bindings/Bindings.h"
#include "lib/frontend/flang/reader/Reader.h"
#include "lib/frontend/flang/reader/Symbols.h"

namespace mpitidy::fortran {

using semantics::Attr;
using Flag = semantics::Symbol::Flag;

bool isFromCompiler(const semantics::Symbol &Named) {
  const semantics::Scope *Around = &Named.owner();
  while (!Around->IsTopLevel())
    Around = &Around->parent();
  return Around->IsIntrinsicModules();
}

/// Flang reads a `.mod` file of its own if the working folder has one.
static bool isFromStrayModuleFile(const semantics::Symbol &Named) {
  const semantics::Scope *Around = &Named.owner();
  while (!Around->IsTopLevel() && !Around->IsModuleFile())
    Around = &Around->parent();
  return Around->IsModuleFile() && !isFromCompiler(Named);
}

static const semantics::Scope *scopeOf(const parser::Name &Name) {
  return Name.symbol ? Name.symbol->scope() : nullptr;
}

static const parser::Name &nameIn(const parser::ModuleStmt &Heading) {
  return Heading.v;
}

static const parser::Name &nameIn(const parser::MpSubprogramStmt &Heading) {
  return Heading.v;
}

template <typename T> static const parser::Name &nameIn(const T &Heading) {
  return std::get<parser::Name>(Heading.t);
}

/// Null unless the expression or variable is a bare name.
template <typename T>
static const semantics::Symbol *symbolIn(const T &Source) {
  const auto *Designator = getIf<parser::Designator>(Source);
  const auto *Data = Designator ? getIf<parser::DataRef>(*Designator) : nullptr;
  const auto *Name = Data ? getIf<parser::Name>(*Data) : nullptr;
  return Name && Name->symbol ? &Name->symbol->GetUltimate() : nullptr;
}

void Reader::read(const parser::Program &Program, ParsedFile &From) {
  File = &From;
  auto Allowed = Analyzer.AllowWholeAssumedSizeArray();
  // A module may come after its users.
  for (const parser::ProgramUnit &Each : Program.v)
    if (const auto *Module = getIf<parser::Module>(Each))
      readModule(*Module);
  for (const parser::ProgramUnit &Each : Program.v) {
    if (const auto *Submodule = getIf<parser::Submodule>(Each))
      readModule(*Submodule);
    else if (const auto *Main = getIf<parser::MainProgram>(Each))
      readProcedure(*Main);
  }
  readProcedures(Program.v);
}

template <typename Unit> void Reader::readModule(const Unit &Module) {
  const Scope *Own = scopeOf(nameIn(unwrap(std::get<0>(Module.t))));
  if (!Own)
    return;
  // Flang makes up an empty ancestor for a submodule that has none.
  if (Own->IsSubmodule() && (Own->parent().empty() || Own->parent().IsGlobal()))
    OpenScopes.insert(Own);
  declare(std::get<parser::SpecificationPart>(Module.t), *Own);
  if (const auto &Contained = std::get<2>(Module.t))
    readProcedures(std::get<1>(Contained->t));
}

template <typename List> void Reader::readProcedures(const List &All) {
  for (const auto &Each : All) {
    if (const auto *Function = getIf<parser::FunctionSubprogram>(Each))
      readProcedure(*Function);
    else if (const auto *Routine = getIf<parser::SubroutineSubprogram>(Each))
      readProcedure(*Routine);
    else if (const auto *Part = getIf<parser::SeparateModuleSubprogram>(Each))
      readProcedure(*Part);
  }
}

template <typename Unit> void Reader::readProcedure(const Unit &Definition) {
  constexpr bool IsMain = std::is_same_v<Unit, parser::MainProgram>;
  const auto &[Heading, Specification, Execution, Contained, End] =
      Definition.t;
  const Scope *Own = &Context.FindScope(End.source);
  parser::CharBlock First = Own->sourceRange();
  parser::CharBlock Name;
  if constexpr (IsMain) {
    if (Heading) {
      First = Heading->source;
      Name = Heading->statement.v.source;
    }
  } else {
    First = Heading.source;
    Name = nameIn(Heading.statement).source;
  }
  if (Own->kind() !=
      (IsMain ? Scope::Kind::MainProgram : Scope::Kind::Subprogram))
    return;

  Procedure &Made = procedure(*Own);
  Made.IsMain = IsMain;
  Made.HasBody = true;
  Made.Linked = symbolOf(*Own);
  Made.Where = Locate.range(Name);
  Made.Name = Locate.text(Name);
  if (Made.Name.empty())
    Made.Name = Name.empty() ? "main" : Name.ToString();
  if (!Name.empty())
    Made.Heading = Locate.range(First);
  Made.Ending = Locate.range(End.source);
  Made.Whole = {Locate.range(First).Begin, Made.Ending.End};
  File->Procedures.push_back(&Made);

  Current = &Made;
  if constexpr (std::is_same_v<Unit, parser::FunctionSubprogram>) {
    const auto *Details =
        Own->symbol()->detailsIf<semantics::SubprogramDetails>();
    for (const parser::PrefixSpec &Each : std::get<0>(Heading.statement.t))
      if (const auto *Spec = getIf<parser::DeclarationTypeSpec>(Each);
          Spec && Details && Details->isFunction())
        Declarations[&Details->result()].TypeSpec = Spec;
  }
  if constexpr (std::is_same_v<Unit, parser::SeparateModuleSubprogram>)
    inheritInterface(*Own);
  declare(Specification, *Own);
  describe(Made, *Own);
  Statements = &Made.Body;
  readBody(Execution.v, End.label);
  if (Contained)
    readProcedures(std::get<1>(Contained->t));
  Current = nullptr;
}

void Reader::describe(Procedure &Made, const Scope &Own) {
  Made.Sees = namesIn(Own);
  for (const auto &[Name, Named] : Own)
    if (textOf(Name).contains("err") &&
        Named->has<semantics::ObjectEntityDetails>() &&
        !Locate.isInBindings(Name))
      Made.NamedAsErrors.push_back(&entity(*Named));
  const auto *Details =
      Own.symbol() ? Own.symbol()->detailsIf<semantics::SubprogramDetails>()
                   : nullptr;
  if (!Details)
    return;
  Made.IsElemental = Own.symbol()->attrs().test(Attr::ELEMENTAL);
  for (const Symbol *Each : Details->dummyArgs())
    Made.Dummies.push_back(Each ? &entity(*Each) : nullptr);
  if (Details->isFunction())
    Made.Result = &entity(Details->result());
}

Procedure &Reader::procedure(const Scope &Own) {
  Procedure *&Known = Procedures[&Own];
  if (!Known)
    Known = &Into.Procedures.emplace_back();
  return *Known;
}

const Procedure *Reader::definitionOf(const Symbol &Called) {
  const Symbol *Named = &Called;
  if (semantics::IsDummy(Called) || semantics::IsPointer(Called))
    return nullptr;
  if (Called.attrs().test(Attr::EXTERNAL)) {
    auto Found = Context.globalScope().find(Called.name());
    if (Found == Context.globalScope().end())
      return nullptr;
    Named = &*Found->second;
  }
  const auto *Details = Named->detailsIf<semantics::SubprogramDetails>();
  if (!Details || Details->isInterface() || Details->entryScope() ||
      !Named->scope())
    return nullptr;
  return &procedure(*Named->scope());
}

/// Returns null for a generic name and for a call through a pointer or a dummy
/// procedure.
const ExternalProcedure *Reader::externalOf(const Symbol &Called) {
  const auto *Details = Called.detailsIf<semantics::SubprogramDetails>();
  bool IsExternal = Called.attrs().test(Attr::EXTERNAL) ||
                    (Details && Details->isInterface());
  if (!IsExternal || semantics::IsDummy(Called) ||
      semantics::IsPointer(Called) || Context.HasError(Called))
    return nullptr;
  const ExternalProcedure *&Known = Externals[&Called];
  if (Known)
    return Known;
  ExternalProcedure &Made = Into.Externals.emplace_back();
  Made.Name = Called.name().ToString();
  Made.Linked = symbolOf(Called);
  if (const Symbol *Interface = semantics::FindSubprogram(Called))
    if (const auto *Own = Interface->detailsIf<semantics::SubprogramDetails>())
      for (const Symbol *Each : Own->dummyArgs())
        Made.Keywords.push_back(Each ? Each->name().ToString() : "*");
  return Known = &Made;
}

const MpiNames &Reader::namesIn(const Scope &Own) {
  auto [Known, IsNew] = Visible.try_emplace(&Own);
  MpiNames &Names = Known->second;
  if (!IsNew || Own.IsTopLevel())
    return Names;
  Names = namesIn(Own.parent());
  // No `only` list names this constant, so a scope that sees it sees all of
  // MPI.
  constexpr llvm::StringLiteral Rare = "mpi_combiner_f90_complex";
  auto Found = Own.find({Rare.data(), Rare.size()});
  Names.HasAll |= Found != Own.end();
  if (!Names.HasAll)
    for (const auto &[Name, Named] : Own)
      if (textOf(Name).starts_with("mpi_") &&
          Locate.isInBindings(Named->GetUltimate().name()))
        Names.Some.push_back(Name.ToString());
  return Names;
}

static const parser::Name *importedName(const parser::Only &Item) {
  if (const auto *Spec = getIf<parser::GenericSpec>(Item))
    return getIf<parser::Name>(*Spec);
  if (const auto *Renamed = getIf<parser::Rename>(Item)) {
    const auto *Names = getIf<parser::Rename::Names>(*Renamed);
    return Names ? &std::get<0>(Names->t) : nullptr;
  }
  return getIf<parser::Name>(Item);
}

void Reader::noteUse(const parser::UseStmt &Use, const Scope &Own) {
  const Scope *Module = scopeOf(Use.moduleName);
  if (Module && Module->IsModuleFile() &&
      !Module->parent().IsIntrinsicModules())
    Module = nullptr;
  if (!Module)
    File->AbsentModules.push_back(Use.moduleName.ToString());
  bool MayLackNames = !Module || OpenScopes.contains(Module);
  if (const auto *Only = std::get_if<std::list<parser::Only>>(&Use.u))
    MayLackNames = !Module || llvm::any_of(*Only, [&](const auto &Item) {
      const parser::Name *Name = importedName(Item);
      return Name && Context.HasError(*Name);
    });
  if (MayLackNames)
    OpenScopes.insert(&Own);
}

bool Reader::isOpen(const Scope &Own) const {
  return !Own.IsTopLevel() &&
         (OpenScopes.contains(&Own) || isOpen(Own.parent()));
}

void Reader::declare(const parser::SpecificationPart &Part, const Scope &Own) {
  // An include file is missing.
  if (!File->Errors.empty())
    OpenScopes.insert(&Own);
  for (const auto &Each : std::get<3>(Part.t))
    noteUse(unwrap(Each), Own);
  for (const auto &Each : std::get<parser::ImplicitPart>(Part.t).v)
    if (const auto *Constants = getIf<parser::ParameterStmt>(Each))
      declare(*Constants);
  for (const parser::DeclarationConstruct &Each : std::get<6>(Part.t))
    if (const auto *Next = getIf<parser::SpecificationConstruct>(Each))
      declare(*Next);
  for (const auto &Each : std::get<parser::ImplicitPart>(Part.t).v) {
    const auto *Implicit = getIf<parser::ImplicitStmt>(Each);
    const auto *Specs =
        Implicit ? getIf<std::list<parser::ImplicitSpec>>(*Implicit) : nullptr;
    if (Specs && !llvm::all_of(*Specs, [&](const parser::ImplicitSpec &Spec) {
          return hasKnownKind(std::get<0>(Spec.t));
        }))
      OpenScopes.insert(&Own);
  }
  for (const parser::DeclarationConstruct &Each : std::get<6>(Part.t))
    if (const auto *Data = getIf<parser::DataStmt>(Each))
      for (const parser::DataStmtSet &Set : Data->v)
        declare(Set);
}

/// Returns null unless the constant is an integer or a handle.
const Expr *Reader::readConstant(const parser::DataStmtConstant &Source) {
  if (const auto *Named = getIf<parser::Designator>(Source)) {
    const Expr &Made = read(*Named);
    return Made.Ty.isIntegral() && Made.Rank == 0 ? &Made : nullptr;
  }
  llvm::StringRef Digits = textOf(Source.source).trim();
  std::int64_t Value = 0;
  return Digits.getAsInteger(10, Value) ? nullptr : &integer(Value);
}

/// Takes the values of a list that names only whole scalars and vectors.
void Reader::declare(const parser::DataStmtSet &Set) {
  constexpr std::uint64_t MostRepeats = 256;
  Exprs Values;
  for (const parser::DataStmtValue &Each : std::get<1>(Set.t)) {
    const auto &[Repeat, Constant] = Each.t;
    std::uint64_t Count = 1;
    if (Repeat) {
      const auto *Literal = getIf<parser::IntLiteralConstant>(*Repeat);
      if (!Literal || textOf(std::get<0>(Literal->t)).getAsInteger(10, Count) ||
          Count > MostRepeats)
        return;
    }
    Values.insert(Values.end(), Count, readConstant(Constant));
  }
  llvm::ArrayRef<const Expr *> Rest = Values;
  for (const parser::DataStmtObject &Each : std::get<0>(Set.t)) {
    const auto *Object = getIf<parser::Variable>(Each);
    const Symbol *Named = Object ? symbolIn(*Object) : nullptr;
    if (!Named)
      return;
    Entity &Var = entity(*Named);
    std::int64_t Count = constantElements(Var).value_or(-1);
    if (Var.Ty.is(Category::Unknown) || Count < 0 ||
        static_cast<std::size_t>(Count) > Rest.size())
      return;
    llvm::ArrayRef<const Expr *> Own = Rest.take_front(Count);
    Rest = Rest.drop_front(Count);
    if (!Var.Ty.isIntegral() || llvm::is_contained(Own, nullptr))
      continue;
    if (Var.Shape.empty()) {
      Var.Value = Own.front();
    } else if (Var.Shape.size() == 1) {
      Expr &List = make(ExprKind::Constructor, {}, Own.vec());
      List.Ty = Var.Ty;
      List.Rank = 1;
      Var.Value = &List;
    }
  }
}

Reader::Declaration &Reader::declarationOf(const parser::Name &Name) {
  return Declarations[Name.symbol];
}

void Reader::declare(const parser::SpecificationConstruct &Next) {
  using Typed =
      parser::Statement<common::Indirection<parser::TypeDeclarationStmt>>;
  if (const auto *Objects = std::get_if<Typed>(&Next.u))
    declare(unwrap(*Objects), Objects->source);
  else if (const auto *Definition = getIf<parser::DerivedTypeDef>(Next))
    declare(*Definition);
  else if (const auto *Constants = getIf<parser::ParameterStmt>(Next))
    declare(*Constants);
  else if (const auto *Other = getIf<parser::OtherSpecificationStmt>(Next))
    declare(*Other);
  else if (const auto *Interfaces = getIf<parser::InterfaceBlock>(Next))
    declare(*Interfaces);
}

/// Only the interfaces of procedures that a submodule defines matter.
void Reader::declare(const parser::InterfaceBlock &Interfaces) {
  auto Visit = [&](const auto &Body) {
    const auto &[Heading, Specification, End] = Body.t;
    const Scope *Own = scopeOf(nameIn(Heading.statement));
    if (!Own || !Own->symbol() || !Own->symbol()->attrs().test(Attr::MODULE))
      return;
    this->declare(unwrap(Specification), *Own);
  };
  for (const parser::InterfaceSpecification &Each : std::get<1>(Interfaces.t))
    if (const auto *Body = getIf<parser::InterfaceBody>(Each))
      std::visit(Visit, Body->u);
}

/// A `module procedure` has copies of the names that its interface declares.
void Reader::inheritInterface(const Scope &Own) {
  const auto *Details =
      Own.symbol() ? Own.symbol()->detailsIf<semantics::SubprogramDetails>()
                   : nullptr;
  const Symbol *Interface = Details ? Details->moduleInterface() : nullptr;
  if (!Interface || !Interface->scope())
    return;
  const Scope &Declaring = *Interface->scope();
  if (isOpen(Declaring))
    OpenScopes.insert(&Own);
  for (const auto &[Name, Copy] : Own) {
    auto Original = Declaring.find(Name);
    if (Original == Declaring.end() ||
        !(semantics::IsDummy(*Copy) || Copy->IsFuncResult()))
      continue;
    Declaration Declared = Declarations[&*Original->second];
    // A type before `function` has not been looked at.
    if (!Declared.TypeSpec && isOpen(Declaring))
      Entities[&*Copy] = &Into.Entities.emplace_back();
    Declared.Statement = {};
    Declarations[&*Copy] = Declared;
  }
}

void Reader::declare(const parser::ParameterStmt &Next) {
  for (const parser::NamedConstantDef &Each : Next.v)
    declarationOf(std::get<0>(Each.t).v).Value = &unwrap(std::get<1>(Each.t));
}

void Reader::declare(const parser::OtherSpecificationStmt &Next) {
  auto NoteShapes = [&](const auto &Objects) {
    for (const auto &Each : Objects)
      if (const auto &Shape = std::get<1>(Each.t))
        declarationOf(std::get<0>(Each.t)).Shape = &*Shape;
  };
  if (const auto *Arrays = getIf<parser::DimensionStmt>(Next)) {
    for (const auto &Each : Arrays->v)
      declarationOf(std::get<0>(Each.t)).Shape = &std::get<1>(Each.t);
  } else if (const auto *Common = getIf<parser::CommonStmt>(Next)) {
    for (const parser::CommonStmt::Block &Each : Common->v)
      NoteShapes(std::get<1>(Each.t));
  } else if (const auto *Targets = getIf<parser::TargetStmt>(Next)) {
    NoteShapes(Targets->v);
  }
}

/// The type that a declaration begins with.
static parser::CharBlock typeText(parser::CharBlock Statement,
                                  const parser::Name &FirstName) {
  const char *End = Statement.begin();
  for (int Depth = 0; End < FirstName.source.begin(); ++End) {
    if (Depth == 0 && (*End == ',' || *End == ':'))
      break;
    Depth += (*End == '(') - (*End == ')');
  }
  return {Statement.begin(), End};
}

static const parser::Expr *
valueIn(const std::optional<parser::Initialization> &Initial) {
  const auto *Value =
      Initial ? std::get_if<parser::ConstantExpr>(&Initial->u) : nullptr;
  return Value ? &unwrap(*Value) : nullptr;
}

void Reader::declare(const parser::TypeDeclarationStmt &Next,
                     parser::CharBlock All) {
  const auto &[Spec, Attributes, Objects] = Next.t;
  parser::CharBlock Text = typeText(All, std::get<0>(Objects.front().t));
  for (const parser::EntityDecl &Each : Objects) {
    const auto &[Name, Shape, Coshape, Length, Initial] = Each.t;
    Declaration &Declared = declarationOf(Name);
    Declared.TypeSpec = &Spec;
    Declared.Statement = All;
    Declared.TypeText = Text;
    Declared.Names = Objects.size();
    for (const parser::AttrSpec &Attribute : Attributes)
      if (const auto *Shared = getIf<parser::ArraySpec>(Attribute))
        Declared.Shape = Shared;
    if (Shape)
      Declared.Shape = &*Shape;
    if (Length)
      Declared.Length = &*Length;
    if (const parser::Expr *Value = valueIn(Initial))
      Declared.Value = Value;
  }
}

void Reader::declare(const parser::DerivedTypeDef &Definition) {
  const auto &[TypeAttributes, TypeName, Parameters] =
      std::get<0>(Definition.t).statement.t;
  for (const parser::TypeAttrSpec &Each : TypeAttributes)
    if (const auto *Parent = getIf<parser::TypeAttrSpec::Extends>(Each);
        Parent && Context.HasError(Parent->v))
      Records[TypeName.symbol] = nullptr;
  for (const auto &Line : std::get<3>(Definition.t)) {
    const auto *Data = getIf<parser::DataComponentDefStmt>(Line.statement);
    if (!Data)
      continue;
    const auto &[Spec, Attributes, Components] = Data->t;
    parser::CharBlock Text;
    for (const parser::ComponentOrFill &Each : Components) {
      const auto *Component = getIf<parser::ComponentDecl>(Each);
      if (!Component)
        continue;
      const auto &[Name, Shape, Coshape, Length, Initial] = Component->t;
      if (Text.empty())
        Text = typeText(Line.source, Name);
      Declaration &Declared = declarationOf(Name);
      Declared.TypeSpec = &Spec;
      Declared.TypeText = Text;
      for (const parser::ComponentAttrSpec &Attribute : Attributes)
        if (const auto *Shared = getIf<parser::ComponentArraySpec>(Attribute))
          Declared.ComponentShape = Shared;
      if (Shape)
        Declared.ComponentShape = &*Shape;
      if (Length)
        Declared.Length = &*Length;
      Declared.Value = valueIn(Initial);
    }
  }
}

static const parser::KindSelector *
selectorIn(const parser::DeclarationTypeSpec &Spec) {
  using Intrinsic = parser::IntrinsicTypeSpec;
  const auto *Plain = getIf<Intrinsic>(Spec);
  if (!Plain)
    return nullptr;
  const std::optional<parser::KindSelector> *Selector = nullptr;
  if (const auto *Integer = getIf<parser::IntegerTypeSpec>(*Plain))
    Selector = &Integer->v;
  else if (const auto *Real = getIf<Intrinsic::Real>(*Plain))
    Selector = &Real->v;
  else if (const auto *Complex = getIf<Intrinsic::Complex>(*Plain))
    Selector = &Complex->v;
  else if (const auto *Logical = getIf<Intrinsic::Logical>(*Plain))
    Selector = &Logical->v;
  return Selector && *Selector ? &**Selector : nullptr;
}

static const parser::Expr *kindIn(const parser::DeclarationTypeSpec &Spec) {
  const parser::KindSelector *Selector = selectorIn(Spec);
  return Selector ? getIf<parser::Expr>(*Selector) : nullptr;
}

bool Reader::hasKnownKind(const parser::DeclarationTypeSpec &Spec) {
  const parser::Expr *Kind = kindIn(Spec);
  return !Kind || read(*Kind).Folded;
}

/// The last of a chain of named constants that each stand for the next.
const semantics::Symbol *Reader::originOfKind(const parser::Expr &Kind) {
  const Symbol *Named = symbolIn(Kind);
  const parser::Expr *Value = Named ? Declarations[Named].Value : nullptr;
  return Value && symbolIn(*Value) ? originOfKind(*Value) : Named;
}

/// `dp` and `r8` name one precision for good, whereas `wp` is there to be
/// changed, and so is whatever the preprocessor may choose.
bool Reader::statesItsPrecision(const Symbol &Kind) {
  llvm::StringRef Name = textOf(Kind.name());
  bool IsTelling = llvm::is_contained({"sp", "dp", "qp"}, Name) ||
                   llvm::any_of(Name, llvm::isDigit) || Name.contains("dbl") ||
                   Name.contains("double") || Name.contains("single");
  const SourceText *In = Locate.fileAt(Name.begin());
  return IsTelling && In && !llvm::is_contained(In->Bytes, '#');
}

Type Reader::typeOf(const evaluate::DynamicType &Dynamic) {
  Type Made;
  switch (Dynamic.category()) {
  case common::TypeCategory::Integer:
    Made.Is = Category::Integer;
    break;
  case common::TypeCategory::Real:
    Made.Is = Category::Real;
    break;
  case common::TypeCategory::Complex:
    Made.Is = Category::Complex;
    break;
  case common::TypeCategory::Logical:
    Made.Is = Category::Logical;
    break;
  case common::TypeCategory::Character:
    Made.Is = Category::Character;
    break;
  case common::TypeCategory::Derived:
    if (const auto *Spec = evaluate::GetDerivedTypeSpec(Dynamic))
      Made.Parts = recordOf(Spec->typeSymbol());
    if (Made.Parts)
      Made.Is = Made.Parts->IsHandle ? Category::Handle : Category::Derived;
    Made.IsPolymorphic = Dynamic.IsPolymorphic();
    return Made;
  default:
    return Made;
  }
  if (Dynamic.IsTypelessIntrinsicArgument())
    return {};
  Made.Kind = Dynamic.kind();
  return Made.is(Category::Character) && Made.Kind != 1 ? Type() : Made;
}

/// Applies flags such as `-freal-4-real-8` to the kinds that a program states.
/// Flang's default kinds have been changed already.
Type Reader::promote(Type Plain, std::optional<bool> StatesKind) const {
  const DefaultKinds &Kinds = File->Rules.Kinds;
  int Kind = Plain.Kind;
  if (Plain.is(Category::Integer))
    Kind = Kinds.promoteInteger(Kind);
  else if (Plain.isFloating())
    Kind = Kinds.promoteReal(Kind);
  if (Kind == Plain.Kind || StatesKind == false)
    return Plain;
  bool MayBeDefault = Plain.isFloating() ? Plain.Kind == Kinds.Real ||
                                               Plain.Kind == Kinds.Double
                                         : Plain.Kind == Kinds.Integer;
  if (!StatesKind && MayBeDefault)
    return {};
  Plain.Kind = Kind;
  Plain.IsPromoted = true;
  return Plain;
}

static std::string withoutBlanks(llvm::StringRef Text) {
  std::string Kept = Text.lower();
  llvm::erase_if(Kept, llvm::isSpace);
  return Kept;
}

Type Reader::typeOf(const Symbol &Object, const Declaration &Declared) {
  bool IsGuessed = Object.test(Flag::Implicit) && isOpen(Object.owner());
  std::optional<evaluate::DynamicType> Dynamic =
      evaluate::DynamicType::From(Object);
  if (!Dynamic || IsGuessed || Context.HasError(Object) ||
      isFromStrayModuleFile(Object) ||
      (Declared.TypeSpec && !hasKnownKind(*Declared.TypeSpec)) ||
      (Declared.TypeSpec && Object.test(Flag::Implicit)))
    return {};
  Type Made = typeOf(*Dynamic);
  std::optional<bool> StatesKind;
  if (Declared.TypeSpec)
    StatesKind = Declared.Length || selectorIn(*Declared.TypeSpec);
  // The libraries were compiled without the program's flags.
  if (!isFromCompiler(Object) && !Locate.isInBindings(Object.name()))
    Made = promote(Made, StatesKind);
  if (Declared.TypeText.empty())
    return Made;
  llvm::StringRef Written = Locate.text(Declared.TypeText);
  Made.IsConfigurable =
      withoutBlanks(Written) != withoutBlanks(textOf(Declared.TypeText));
  if (!Made.IsConfigurable)
    Made.Spelling = Written.lower();
  Made.IsInteroperable = textOf(Declared.TypeText).contains("c_char");
  if (const parser::Expr *Kind = kindIn(*Declared.TypeSpec)) {
    const Symbol *Named = symbolIn(*Kind);
    Made.IsConfigurable |=
        Named && !isFromCompiler(*Named) && !statesItsPrecision(*Named);
    const Symbol *Origin = originOfKind(*Kind);
    Made.IsInteroperable = Origin && isFromCompiler(*Origin) &&
                           textOf(Origin->name()).starts_with("c_");
  }
  return Made;
}

const Record *Reader::recordOf(const Symbol &TypeName) {
  if (auto Known = Records.find(&TypeName); Known != Records.end())
    return Known->second;
  const auto *Details = TypeName.detailsIf<semantics::DerivedTypeDetails>();
  const Scope *Inside = TypeName.scope();
  if (!Details || !Inside || Inside->IsParameterizedDerivedType() ||
      Details->isDECStructure() || Context.HasError(TypeName))
    return Records[&TypeName] = nullptr;

  Record &Made = Into.Records.emplace_back();
  Records[&TypeName] = &Made;
  Made.Name = Locate.text(TypeName.name());
  Made.IsHandle = Locate.isInBindings(TypeName.name()) &&
                  Details->componentNames().size() == 1;
  Made.HasFinalizer = !Details->finals().empty();
  for (const parser::CharBlock &Name : Details->componentNames()) {
    auto Found = Inside->find(Name);
    if (Found == Inside->end())
      continue;
    Entity &Member = entity(*Found->second);
    Member.PartOf = &Made;
    Made.Members.push_back(&Member);
    const Record *Inner = Member.Ty.Parts;
    Made.HasFinalizer |=
        Inner && Inner->HasFinalizer && Member.Shaped != Form::Pointer;
    Made.HasDescriptors |=
        Member.hasDescriptor() || (Inner && Inner->HasDescriptors);
    Made.HasDefaults |= Member.IsInitialized || Member.hasDescriptor() ||
                        Member.Ty.is(Category::Unknown) ||
                        (Inner && Inner->HasDefaults);
  }
  return &Made;
}

const Record *Reader::commonBlock(const Symbol &Common) {
  if (const Record *Known = Records.lookup(&Common))
    return Known;
  Record &Made = Into.Records.emplace_back();
  Records[&Common] = &Made;
  Made.Name = "/" + Common.name().ToString() + "/";
  Made.Linked = symbolOf(Common);
  for (const auto &Each : Common.get<semantics::CommonBlockDetails>().objects())
    Made.Members.push_back(&entity(*Each));
  return &Made;
}

static bool sharesMemory(const semantics::Symbol &Object) {
  return Object.test(Flag::CrayPointee) || Object.Corank() > 0 ||
         semantics::FindEquivalenceSet(Object);
}

void Reader::findStorage(Entity &Made, const Symbol &Object) {
  const Scope *Around = &Object.owner();
  bool IsComponent = Around->IsDerivedType();
  while (!Around->IsTopLevel() && Around->kind() != Scope::Kind::Subprogram &&
         Around->kind() != Scope::Kind::MainProgram)
    Around = &Around->parent();
  if (!Around->IsTopLevel() && !IsComponent)
    Made.Owner = &procedure(*Around);

  Made.IsInBlock = Around != &Object.owner();

  const Symbol *Common = semantics::FindCommonBlockContaining(Object);
  if (Common)
    Made.PartOf = commonBlock(*Common);
  if (Made.Ty.is(Category::Unknown) || sharesMemory(Object))
    Made.Kept = Storage::Unknown;
  else if (IsComponent)
    Made.Kept = Storage::Component;
  else if (Common)
    Made.Kept = Storage::Common;
  else if (Object.attrs().test(Attr::PARAMETER))
    Made.Kept = Storage::Constant;
  else if (semantics::IsDummy(Object))
    Made.Kept = Storage::Dummy;
  else if (Object.owner().kind() == Scope::Kind::MainProgram ||
           (Made.Owner && !semantics::IsSaved(Object)))
    Made.Kept = Storage::Local;
  else
    Made.Kept = Storage::Static;
}

/// Returns false if the shape is not understood.
bool Reader::findShape(Entity &Made, const Symbol &Object,
                       const Declaration &Declared) {
  using Explicit = std::list<parser::ExplicitShapeSpec>;
  auto Bound = [&](const std::optional<parser::SpecificationExpr> &Given) {
    return Given ? readAny(Given->v) : nullptr;
  };
  auto AddAll = [&](const Explicit &All) {
    for (const parser::ExplicitShapeSpec &Each : All)
      Made.Shape.push_back(
          {Bound(std::get<0>(Each.t)), readAny(std::get<1>(Each.t).v)});
  };
  if (semantics::IsAssumedRank(Object))
    return false;
  auto Rank = static_cast<std::size_t>(Object.Rank());
  const parser::ArraySpec *Spec = Declared.Shape;
  if (Object.attrs().HasAny({Attr::ALLOCATABLE, Attr::POINTER})) {
    Made.Shaped =
        Object.attrs().test(Attr::POINTER) ? Form::Pointer : Form::Allocatable;
    Made.Shape.resize(Rank);
  } else if (Declared.ComponentShape) {
    if (const auto *All = getIf<Explicit>(*Declared.ComponentShape))
      AddAll(*All);
  } else if (!Spec) {
    return Rank == 0;
  } else if (const auto *All = getIf<Explicit>(*Spec)) {
    AddAll(*All);
  } else if (const auto *Sized = getIf<parser::AssumedSizeSpec>(*Spec)) {
    AddAll(std::get<0>(Sized->t));
    Made.Shape.push_back({Bound(std::get<1>(Sized->t).v)});
  } else if (const auto *Implied = getIf<parser::ImpliedShapeSpec>(*Spec)) {
    Made.Shape.push_back({Bound(Implied->v.front().v)});
  } else {
    Made.Shaped = Form::AssumedShape;
    if (const auto *Lower = getIf<std::list<parser::AssumedShapeSpec>>(*Spec))
      for (const parser::AssumedShapeSpec &Each : *Lower)
        Made.Shape.push_back({Bound(Each.v)});
    Made.Shape.resize(Rank);
  }
  for (const Bounds &Each : Made.Shape)
    for (const Expr *Given : {Each.Lower, Each.Upper})
      Made.IsUnreliable |= Given && Given->IsUnreliable;
  return Made.Shape.size() == Rank && (Rank == 0 || !Made.Ty.IsPolymorphic);
}

static const parser::TypeParamValue *
lengthParameter(const parser::IntrinsicTypeSpec &Spec) {
  const auto *Text = getIf<parser::IntrinsicTypeSpec::Character>(Spec);
  if (!Text || !Text->v)
    return nullptr;
  if (const auto *Both = getIf<parser::CharSelector::LengthAndKind>(*Text->v))
    return std::get<0>(Both->t) ? &*std::get<0>(Both->t) : nullptr;
  const auto &Selector = std::get<parser::LengthSelector>(Text->v->u);
  if (const auto *Starred = getIf<parser::CharLength>(Selector))
    return getIf<parser::TypeParamValue>(*Starred);
  return getIf<parser::TypeParamValue>(Selector);
}

/// Returns null unless an expression gives the length.
const Expr *Reader::lengthIn(const parser::IntrinsicTypeSpec &Spec) {
  const parser::TypeParamValue *Given = lengthParameter(Spec);
  const auto *Length = Given ? getIf<parser::Expr>(*Given) : nullptr;
  return Length ? &read(*Length) : nullptr;
}

void Reader::findLength(Entity &Made, const Symbol &Object,
                        const Declaration &Declared) {
  if (Declared.Length) {
    const auto *Own = getIf<parser::TypeParamValue>(*Declared.Length);
    if (const auto *Length = Own ? getIf<parser::Expr>(*Own) : nullptr)
      Made.Length = &read(*Length);
  } else if (Declared.TypeSpec) {
    if (const auto *Spec = getIf<parser::IntrinsicTypeSpec>(*Declared.TypeSpec))
      Made.Length = lengthIn(*Spec);
  }
  if (Made.Length)
    Made.IsUnreliable |= Made.Length->IsUnreliable;
  else if (auto Known = evaluate::DynamicType::From(Object)->knownLength())
    Made.Length = &integer(*Known);
}

Entity &Reader::entity(const Symbol &Named) {
  const Symbol &Object = Named.GetUltimate();
  if (Entity *Known = Entities.lookup(&Object))
    return *Known;
  Entity &Made = Into.Entities.emplace_back();
  Entities[&Object] = &Made;
  Made.Where = Locate.range(Object.name());
  Made.Name = Locate.text(Object.name());
  if (!llvm::StringRef(Made.Name).equals_insensitive(textOf(Object.name())))
    Made.Name = Object.name().ToString();
  const auto *Details = Object.detailsIf<semantics::ObjectEntityDetails>();
  if (!Details && !Object.has<semantics::EntityDetails>())
    return Made;

  const Declaration &Declared = Declarations[&Object];
  semantics::Attrs Has = Object.attrs();
  Made.Ty = typeOf(Object, Declared);
  Made.Statement = Locate.range(Declared.Statement);
  Made.TypeWhere = Locate.range(Declared.TypeText);
  Made.NamesInStatement = Declared.Names;
  Made.IsInitialized = Declared.Value || (Details && Details->init()) ||
                       Object.test(Flag::InDataStmt);
  Made.IsOptional = Has.test(Attr::OPTIONAL);
  Made.IsReadOnly = Has.test(Attr::INTENT_IN);
  Made.IsWriteOnly = Has.test(Attr::INTENT_OUT);
  Made.IsImplicit = Object.test(Flag::Implicit);
  Made.IsByValue = Has.test(Attr::VALUE);
  Made.IsContiguous = Has.test(Attr::CONTIGUOUS);
  Made.IsResult = Object.IsFuncResult();
  Made.IsSynchronized = Has.HasAny({Attr::ASYNCHRONOUS, Attr::VOLATILE});
  if (!findShape(Made, Object, Declared))
    Made.Ty = {};
  if (Made.Ty.is(Category::Character))
    findLength(Made, Object, Declared);
  findStorage(Made, Object);
  if (Made.Kept == Storage::Static || Made.Kept == Storage::Constant)
    Made.Linked = symbolOf(Object);
  if (Declared.Value) {
    Made.Value = &read(*Declared.Value);
    Made.IsUnreliable |=
        Made.Kept == Storage::Constant && Made.Value->IsUnreliable;
  }
  return Made;
}

} // namespace mpitidy::fortran
