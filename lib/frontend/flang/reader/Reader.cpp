#include "lib/frontend/flang/reader/Reader.h"

#include "lib/frontend/flang/reader/ParseTree.h"
#include "lib/frontend/flang/reader/Symbols.h"

namespace mpitidy::fortran {

using semantics::Attr;

Reader::Reader(semantics::SemanticsContext &Context, Locator &Locate,
               Tree &Into)
    : Shared(Context, Locate, Into), Procedures(Shared),
      Declarations(Shared, Entities, Expressions),
      Entities(Shared, Procedures, Declarations, Expressions),
      Expressions(Shared, Procedures, Declarations, Entities),
      Statements(Shared, Declarations, Entities, Expressions) {}

void Reader::read(const parser::Program &Program, ParsedFile &From) {
  Shared.File = &From;
  auto Allowed = Shared.Analyzer.AllowWholeAssumedSizeArray();
  // A module may come after its users.
  for (const parser::ProgramUnit &Each : Program.v)
    if (const auto *Module = getIf<parser::Module>(Each))
      readModule(*Module);
  for (const parser::ProgramUnit &Each : Program.v) {
    if (const auto *Submodule = getIf<parser::Submodule>(Each))
      readModule(*Submodule);
    else if (const auto *Main = getIf<parser::MainProgram>(Each))
      readProcedure(*Main);
    else if (const auto *Data = getIf<parser::BlockData>(Each))
      readBlockData(*Data);
  }
  readProcedures(Program.v);
}

template <typename Unit> void Reader::readModule(const Unit &Module) {
  const Scope *Own = scopeOf(nameIn(unwrap(std::get<0>(Module.t))));
  if (!Own)
    return;
  // Flang makes up an empty ancestor for a submodule that has none.
  if (Own->IsSubmodule() && (Own->parent().empty() || Own->parent().IsGlobal()))
    Declarations.markOpen(*Own);
  Declarations.declare(std::get<parser::SpecificationPart>(Module.t), *Own);
  noteImplementations(*Own);
  noteThreadLocals(*Own);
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
  const Scope *Own = &Shared.Context.FindScope(End.source);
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

  Procedure &Made = Procedures.procedure(*Own);
  Made.IsMain = IsMain;
  Made.HasBody = true;
  Made.Linked = symbolOf(*Own);
  Made.Where = Shared.Locate.range(Name);
  Made.Name = Shared.Locate.text(Name);
  if (Made.Name.empty())
    Made.Name = Name.empty() ? "main" : Name.ToString();
  if (!Name.empty())
    Made.Heading = Shared.Locate.range(First);
  Made.Ending = Shared.Locate.range(End.source);
  Made.Whole = {Shared.Locate.range(First).Begin, Made.Ending.End};
  Shared.File->Procedures.push_back(&Made);

  Shared.Current = &Made;
  if constexpr (std::is_same_v<Unit, parser::FunctionSubprogram>) {
    const auto *Details =
        Own->symbol()->detailsIf<semantics::SubprogramDetails>();
    for (const parser::PrefixSpec &Each : std::get<0>(Heading.statement.t))
      if (const auto *Spec = getIf<parser::DeclarationTypeSpec>(Each);
          Spec && Details && Details->isFunction())
        Declarations.declareResult(Details->result(), *Spec);
  }
  if constexpr (std::is_same_v<Unit, parser::SeparateModuleSubprogram>)
    Declarations.inheritInterface(*Own);
  Declarations.declare(Specification, *Own);
  describe(Made, *Own);
  noteThreadLocals(*Own);
  Statements.readBody(Execution.v, End.label);
  if (Contained)
    readProcedures(std::get<1>(Contained->t));
  Shared.Current = nullptr;
}

void Reader::noteThreadLocals(const Scope &Own) {
  const Directives &All = Shared.File->OpenMp;
  const parser::CharBlock Whole = Own.sourceRange();
  for (const auto &[At, Each] : llvm::make_range(
           All.lower_bound(Whole.begin()), All.lower_bound(Whole.end()))) {
    if (!Each.is("threadprivate") || Each.Clauses.empty())
      continue;
    for (llvm::StringRef Item : Each.Clauses.front().Items) {
      const parser::CharBlock Name(Item.trim('/').data(),
                                   Item.trim('/').size());
      if (const Symbol *Common =
              Item.starts_with("/") ? Own.FindCommonBlock(Name) : nullptr) {
        for (const auto &Member :
             Common->get<semantics::CommonBlockDetails>().objects())
          Entities.entity(*Member).IsThreadLocal = true;
      } else if (const auto Found = Own.find(Name); Found != Own.end()) {
        Entities.entity(*Found->second).IsThreadLocal = true;
      }
    }
  }
}

void Reader::describe(Procedure &Made, const Scope &Own) {
  Made.Sees = namesIn(Own);
  for (const auto &[Name, Named] : Own)
    if (textOf(Name).contains("err") &&
        Named->has<semantics::ObjectEntityDetails>() &&
        !Shared.Locate.isInBindings(Name))
      Made.NamedAsErrors.push_back(&Entities.entity(*Named));
  noteImplementations(Own);
  if (!Own.symbol())
    return;
  Made.IsInModule = Own.parent().kind() == Scope::Kind::Module;
  Entities.describeInterface(Made, *Own.symbol());
  for (const auto &[Name, Named] : Own.parent())
    if (const auto *Details = Named->detailsIf<semantics::SubprogramDetails>();
        Details && Details->entryScope() == &Own)
      Made.EntryPoints.push_back({Name.ToString(), symbolOf(*Named)});
}

/// A binding answers the calls through it and through those that it overrides.
void Reader::noteImplementations(const Scope &Own) const {
  for (const Scope &Inner : Own.children()) {
    if (!Inner.IsDerivedType())
      continue;
    for (const auto &[Name, Named] : Inner) {
      const auto *Details = Named->detailsIf<semantics::ProcBindingDetails>();
      if (!Details || Named->attrs().test(Attr::DEFERRED))
        continue;
      const Symbol &Target = Details->symbol().GetUltimate();
      const auto *Declared = Target.detailsIf<semantics::SubprogramDetails>();
      const bool IsSeparate = Declared && Declared->isInterface() &&
                              Target.attrs().test(Attr::MODULE);
      bool IsHidden = false;
      for (const Symbol *Bound = &*Named; Bound;
           Bound = semantics::FindOverriddenBinding(*Bound, IsHidden))
        Shared.File->Implementations.push_back(
            {symbolOfBinding(*Bound), symbolOf(Target).Name, IsSeparate});
    }
  }
}

void Reader::readBlockData(const parser::BlockData &Unit) {
  const auto &[Heading, Specification, End] = Unit.t;
  const Scope &Own = Shared.Context.FindScope(End.source);
  if (Own.kind() != Scope::Kind::BlockData)
    return;
  Declarations.declare(Specification, Own);
  Procedure &Made = Procedures.procedure(Own);
  Made.Name = "block data";
  Made.HasBody = Made.IsBlockData = true;
  Made.Where = Made.Heading = Shared.Locate.range(Heading.source);
  Made.Ending = Shared.Locate.range(End.source);
  Made.Whole = {Made.Heading.Begin, Made.Ending.End};
  Shared.File->Procedures.push_back(&Made);
  for (const auto &[Name, Named] : Own) {
    if (!Named->has<semantics::ObjectEntityDetails>())
      continue;
    const Entity &Var = Entities.entity(*Named);
    if (!Var.PartOf || !Var.IsInitialized)
      continue;
    Stmt &Next = Made.Body.emplace_back();
    Next.Kind = Var.Value ? StmtKind::Assign : StmtKind::Define;
    Next.Where = Var.Where;
    Next.IsAttached = true;
    Next.Operands = {&Expressions.read(parser::Name{Name, &*Named})};
    if (Var.Value)
      Next.Operands.push_back(Var.Value);
  }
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
          Shared.Locate.isInBindings(Named->GetUltimate().name()))
        Names.Some.push_back(Name.ToString());
  return Names;
}

} // namespace mpitidy::fortran
