#include "lib/frontend/flang/reader/DeclarationReader.h"

#include "lib/frontend/flang/reader/EntityReader.h"
#include "lib/frontend/flang/reader/ExpressionReader.h"
#include "lib/frontend/flang/reader/ParseTree.h"

namespace mpitidy::fortran {

static const parser::Name *importedName(const parser::Only &Item) {
  if (const auto *Spec = getIf<parser::GenericSpec>(Item))
    return getIf<parser::Name>(*Spec);
  if (const auto *Renamed = getIf<parser::Rename>(Item)) {
    const auto *Names = getIf<parser::Rename::Names>(*Renamed);
    return Names ? &std::get<0>(Names->t) : nullptr;
  }
  return getIf<parser::Name>(Item);
}

void DeclarationReader::noteUse(const parser::UseStmt &Use, const Scope &Own) {
  const Scope *Module = scopeOf(Use.moduleName);
  if (Module && Module->IsModuleFile() &&
      !Module->parent().IsIntrinsicModules())
    Module = nullptr;
  if (!Module)
    Shared.File->AbsentModules.push_back(Use.moduleName.ToString());
  bool MayLackNames = !Module || OpenScopes.contains(Module);
  if (const auto *Only = std::get_if<std::list<parser::Only>>(&Use.u))
    MayLackNames = !Module || llvm::any_of(*Only, [&](const auto &Item) {
      const parser::Name *Name = importedName(Item);
      return Name && Shared.Context.HasError(*Name);
    });
  if (MayLackNames)
    OpenScopes.insert(&Own);
}

bool DeclarationReader::isOpen(const Scope &Own) const {
  return !Own.IsTopLevel() &&
         (OpenScopes.contains(&Own) || isOpen(Own.parent()));
}

void DeclarationReader::declare(const parser::SpecificationPart &Part,
                                const Scope &Own) {
  // An include file is missing.
  if (!Shared.File->Errors.empty())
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
          return Entities.hasKnownKind(std::get<0>(Spec.t));
        }))
      OpenScopes.insert(&Own);
  }
  for (const parser::DeclarationConstruct &Each : std::get<6>(Part.t))
    if (const auto *Data = getIf<parser::DataStmt>(Each))
      for (const parser::DataStmtSet &Set : Data->v)
        declare(Set);
}

/// Returns null unless the constant is an integer or a handle.
const Expr *
DeclarationReader::readConstant(const parser::DataStmtConstant &Source) {
  if (const auto *Named = getIf<parser::Designator>(Source)) {
    const Expr &Made = Expressions.read(*Named);
    return Made.Ty.isIntegral() && Made.Rank == 0 ? &Made : nullptr;
  }
  llvm::StringRef Digits = textOf(Source.source).trim();
  std::int64_t Value = 0;
  return Digits.getAsInteger(10, Value) ? nullptr : &Expressions.integer(Value);
}

/// Takes the values of a list that names only whole scalars and vectors.
void DeclarationReader::declare(const parser::DataStmtSet &Set) {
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
    Entity &Var = Entities.entity(*Named);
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
      Expr &List = Expressions.make(ExprKind::Constructor, {}, Own.vec());
      List.Ty = Var.Ty;
      List.Rank = 1;
      Var.Value = &List;
    }
  }
}

Declaration &DeclarationReader::declarationOf(const parser::Name &Name) {
  return BySymbol[Name.symbol];
}

void DeclarationReader::declare(const parser::SpecificationConstruct &Next) {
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

void DeclarationReader::declare(const parser::InterfaceBlock &Interfaces) {
  auto Visit = [&](const auto &Body) {
    const auto &[Heading, Specification, End] = Body.t;
    const Scope *Own = scopeOf(nameIn(Heading.statement));
    if (Own && !Shared.Locate.isInBindings(Heading.source))
      this->declare(unwrap(Specification), *Own);
  };
  for (const parser::InterfaceSpecification &Each : std::get<1>(Interfaces.t))
    if (const auto *Body = getIf<parser::InterfaceBody>(Each))
      std::visit(Visit, Body->u);
}

void DeclarationReader::inheritInterface(const Scope &Own) {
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
    Declaration Declared = BySymbol[&*Original->second];
    // A type before `function` has not been looked at.
    if (!Declared.TypeSpec && isOpen(Declaring))
      Entities.markUnknown(*Copy);
    Declared.Statement = {};
    BySymbol[&*Copy] = Declared;
  }
}

void DeclarationReader::declare(const parser::ParameterStmt &Next) {
  for (const parser::NamedConstantDef &Each : Next.v)
    declarationOf(std::get<0>(Each.t).v).Value = &unwrap(std::get<1>(Each.t));
}

void DeclarationReader::declare(const parser::OtherSpecificationStmt &Next) {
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

void DeclarationReader::declare(const parser::TypeDeclarationStmt &Next,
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

void DeclarationReader::declare(const parser::DerivedTypeDef &Definition) {
  const auto &[TypeAttributes, TypeName, Parameters] =
      std::get<0>(Definition.t).statement.t;
  for (const parser::TypeAttrSpec &Each : TypeAttributes)
    if (const auto *Parent = getIf<parser::TypeAttrSpec::Extends>(Each);
        Parent && Shared.Context.HasError(Parent->v))
      Entities.markUnknownType(TypeName.symbol);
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

} // namespace mpitidy::fortran
