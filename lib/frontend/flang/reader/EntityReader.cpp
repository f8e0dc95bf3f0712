#include "lib/frontend/flang/reader/EntityReader.h"

#include "lib/frontend/flang/reader/ExpressionReader.h"
#include "lib/frontend/flang/reader/ParseTree.h"
#include "lib/frontend/flang/reader/Symbols.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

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

bool EntityReader::hasKnownKind(const parser::DeclarationTypeSpec &Spec) {
  const parser::Expr *Kind = kindIn(Spec);
  return !Kind || Expressions.read(*Kind).Folded;
}

/// The last of a chain of named constants that each stand for the next.
const semantics::Symbol *EntityReader::originOfKind(const parser::Expr &Kind) {
  const Symbol *Named = symbolIn(Kind);
  const parser::Expr *Value = Named ? Declarations.of(*Named).Value : nullptr;
  return Value && symbolIn(*Value) ? originOfKind(*Value) : Named;
}

/// `dp` and `r8` name one precision for good, whereas `wp` is there to be
/// changed, and so is whatever the preprocessor may choose.
bool EntityReader::statesItsPrecision(const Symbol &Kind) {
  llvm::StringRef Name = textOf(Kind.name());
  bool IsTelling = llvm::is_contained({"sp", "dp", "qp"}, Name) ||
                   llvm::any_of(Name, llvm::isDigit) || Name.contains("dbl") ||
                   Name.contains("double") || Name.contains("single");
  const SourceText *In = Shared.Locate.fileAt(Name.begin());
  return IsTelling && In && !llvm::is_contained(In->Bytes, '#');
}

Type EntityReader::typeOf(const evaluate::DynamicType &Dynamic) {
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
Type EntityReader::promote(Type Plain, std::optional<bool> StatesKind) const {
  const DefaultKinds &Kinds = Shared.File->Rules.Kinds;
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

Type EntityReader::typeOf(const Symbol &Object, const Declaration &Declared) {
  bool IsGuessed =
      Object.test(Flag::Implicit) && Declarations.isOpen(Object.owner());
  std::optional<evaluate::DynamicType> Dynamic =
      evaluate::DynamicType::From(Object);
  if (!Dynamic || IsGuessed || Shared.Context.HasError(Object) ||
      isFromStrayModuleFile(Object) ||
      (Declared.TypeSpec && !hasKnownKind(*Declared.TypeSpec)) ||
      (Declared.TypeSpec && Object.test(Flag::Implicit)))
    return {};
  Type Made = typeOf(*Dynamic);
  std::optional<bool> StatesKind;
  if (Declared.TypeSpec)
    StatesKind = Declared.Length || selectorIn(*Declared.TypeSpec);
  // The libraries were compiled without the program's flags.
  if (!isFromCompiler(Object) && !Shared.Locate.isInBindings(Object.name()))
    Made = promote(Made, StatesKind);
  if (Declared.TypeText.empty())
    return Made;
  llvm::StringRef Written = Shared.Locate.text(Declared.TypeText);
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

const Record *EntityReader::recordOf(const Symbol &TypeName) {
  if (auto Known = Records.find(&TypeName); Known != Records.end())
    return Known->second;
  const auto *Details = TypeName.detailsIf<semantics::DerivedTypeDetails>();
  const Scope *Inside = TypeName.scope();
  if (!Details || !Inside || Inside->IsParameterizedDerivedType() ||
      Details->isDECStructure() || Shared.Context.HasError(TypeName))
    return Records[&TypeName] = nullptr;

  Record &Made = Shared.Into.Records.emplace_back();
  Records[&TypeName] = &Made;
  Made.Name = Shared.Locate.text(TypeName.name());
  Made.IsHandle = Shared.Locate.isInBindings(TypeName.name()) &&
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

const Record *EntityReader::commonBlock(const Symbol &Common) {
  if (const Record *Known = Records.lookup(&Common))
    return Known;
  Record &Made = Shared.Into.Records.emplace_back();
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

/// The common block that holds the object, or one that is equivalent to it.
static const semantics::Symbol *commonAround(const semantics::Symbol &Object) {
  llvm::SmallSetVector<const semantics::Symbol *, 4> Sharing;
  Sharing.insert(&Object);
  for (std::size_t Next = 0; Next < Sharing.size(); ++Next) {
    const semantics::Symbol *One = Sharing[Next];
    if (const auto *Common = semantics::FindCommonBlockContaining(*One))
      return Common;
    for (const semantics::EquivalenceSet &Set : One->owner().equivalenceSets())
      if (llvm::any_of(Set,
                       [&](const auto &Each) { return &Each.symbol == One; }))
        for (const semantics::EquivalenceObject &Each : Set)
          Sharing.insert(&Each.symbol);
  }
  return nullptr;
}

/// C passes a descriptor of its own, and a record by value.
static bool isPassedAsInC(const Entity &Made, const semantics::Symbol &Object) {
  return semantics::IsDummy(Object) &&
         semantics::IsBindCProcedure(Object.owner()) &&
         (Made.hasDescriptor() ||
          (Made.IsByValue && !Made.Ty.isIntegral() && !Made.Ty.isFloating()));
}

void EntityReader::findStorage(Entity &Made, const Symbol &Object) {
  const Scope *Around = &Object.owner();
  bool IsComponent = Around->IsDerivedType();
  while (!Around->IsTopLevel() && Around->kind() != Scope::Kind::Subprogram &&
         Around->kind() != Scope::Kind::MainProgram)
    Around = &Around->parent();
  if (!Around->IsTopLevel() && !IsComponent)
    Made.Owner = &Procedures.procedure(*Around);

  Made.IsInBlock = Around != &Object.owner();

  const Symbol *Common = commonAround(Object);
  if (Common)
    Made.PartOf = commonBlock(*Common);
  if (Made.Ty.is(Category::Unknown) || sharesMemory(Object) ||
      isPassedAsInC(Made, Object))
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
bool EntityReader::findShape(Entity &Made, const Symbol &Object,
                             const Declaration &Declared) {
  using Explicit = std::list<parser::ExplicitShapeSpec>;
  auto Bound = [&](const std::optional<parser::SpecificationExpr> &Given) {
    return Given ? Expressions.readAny(Given->v) : nullptr;
  };
  auto AddAll = [&](const Explicit &All) {
    for (const parser::ExplicitShapeSpec &Each : All)
      Made.Shape.push_back({Bound(std::get<0>(Each.t)),
                            Expressions.readAny(std::get<1>(Each.t).v)});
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

const Expr *EntityReader::lengthIn(const parser::IntrinsicTypeSpec &Spec) {
  const parser::TypeParamValue *Given = lengthParameter(Spec);
  const auto *Length = Given ? getIf<parser::Expr>(*Given) : nullptr;
  return Length ? &Expressions.read(*Length) : nullptr;
}

void EntityReader::findLength(Entity &Made, const Symbol &Object,
                              const Declaration &Declared) {
  if (Declared.Length) {
    const auto *Own = getIf<parser::TypeParamValue>(*Declared.Length);
    if (const auto *Length = Own ? getIf<parser::Expr>(*Own) : nullptr)
      Made.Length = &Expressions.read(*Length);
  } else if (Declared.TypeSpec) {
    if (const auto *Spec = getIf<parser::IntrinsicTypeSpec>(*Declared.TypeSpec))
      Made.Length = lengthIn(*Spec);
  }
  if (Made.Length)
    Made.IsUnreliable |= Made.Length->IsUnreliable;
  else if (auto Known = evaluate::DynamicType::From(Object)->knownLength())
    Made.Length = &Expressions.integer(*Known);
}

Entity &EntityReader::entity(const Symbol &Named) {
  const Symbol &Object = Named.GetUltimate();
  if (Entity *Known = Entities.lookup(&Object))
    return *Known;
  Entity &Made = Shared.Into.Entities.emplace_back();
  Entities[&Object] = &Made;
  Made.Where = Shared.Locate.range(Object.name());
  Made.Name = Shared.Locate.text(Object.name());
  if (!llvm::StringRef(Made.Name).equals_insensitive(textOf(Object.name())))
    Made.Name = Object.name().ToString();
  const auto *Details = Object.detailsIf<semantics::ObjectEntityDetails>();
  if (!Details && !Object.has<semantics::EntityDetails>())
    return Made;

  const Declaration &Declared = Declarations.of(Object);
  semantics::Attrs Has = Object.attrs();
  Made.Ty = typeOf(Object, Declared);
  Made.Statement = Shared.Locate.range(Declared.Statement);
  Made.TypeWhere = Shared.Locate.range(Declared.TypeText);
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
    Made.Value = &Expressions.read(*Declared.Value);
    Made.IsUnreliable |=
        Made.Kept == Storage::Constant && Made.Value->IsUnreliable;
  }
  return Made;
}

void EntityReader::describeInterface(Procedure &Made,
                                     const Symbol &Subprogram) {
  const auto *Details = Subprogram.detailsIf<semantics::SubprogramDetails>();
  if (!Details)
    return;
  Made.IsElemental = Subprogram.attrs().test(Attr::ELEMENTAL);
  Made.IsBindC = Subprogram.attrs().test(Attr::BIND_C);
  Made.Dummies.clear();
  for (const Symbol *Each : Details->dummyArgs())
    Made.Dummies.push_back(Each ? &entity(*Each) : nullptr);
  if (Details->isFunction())
    Made.Result = &entity(Details->result());
}

const Procedure *EntityReader::interfaceOf(const Symbol &Called) {
  const Symbol *Named = semantics::FindSubprogram(Called);
  const auto *Details =
      Named ? Named->detailsIf<semantics::SubprogramDetails>() : nullptr;
  if (!Details || !Named->scope() || Details->entryScope())
    return nullptr;
  Procedure &Made = Procedures.procedure(*Named->scope());
  // A definition is described when it is read, after its declarations.
  if (Details->isInterface()) {
    llvm::SaveAndRestore<Procedure *> Outside(Shared.Current, nullptr);
    describeInterface(Made, *Named);
  }
  return &Made;
}

} // namespace mpitidy::fortran
