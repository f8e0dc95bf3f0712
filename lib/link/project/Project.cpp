// Finds the definition that each call runs.

#include "lib/link/project/Project.h"

#include "llvm/ADT/SetVector.h"

namespace mpitidy::link {

using CallKind = CallSummary::Kind;

Project::Project(std::vector<Member> All, Extent Known)
    : Units(std::move(All)), Indexes(Units.size()) {
  for (unsigned Unit = 0; Unit < Units.size(); ++Unit)
    addDefinitions(Unit);
  for (const Member &Each : Units)
    for (auto [Virtual, Overrider] : Each.Summary.Overriders)
      if (!Definers.contains(Overrider))
        OverriddenElsewhere.insert(Virtual);
  IsClosed =
      Known == Extent::Database ||
      (Known == Extent::Named && !Entries.empty() && !lacksDefinitions());
  findPrograms();
  for (Definition &Each : Definitions)
    addCalls(Each);
  for (auto [Unit, Each] : llvm::enumerate(Units))
    for (ir::SymbolId Symbol : Each.Summary.InTables)
      for (Definition *Target :
           resolve(Symbol, CallKind::AddressTaken, Unit).Targets)
        Target->IsInTable = true;
  for (Definition &Each : Definitions)
    if (LendsAnyFunction && llvm::any_of(Each.Callers, [](const Caller &By) {
          return By.Call->Is == CallKind::AddressTaken;
        }))
      Callbacks.push_back(&Each);
  propagateEffects();
  propagateContexts();
  for (const Definition &Each : Definitions) {
    indexWriters(Each);
    Contributed.add(*this, Each);
  }
}

void Project::addDefinitions(unsigned Unit) {
  const UnitSummary &Summary = Units[Unit].Summary;
  UnitIndex &Index = Indexes[Unit];
  UnitsByName[idOf(Units[Unit].Name)] = Unit;
  Index.Traits = Summary.Traits;
  for (const FunctionSummary &Each : Summary.Functions) {
    Index.Traits |= Each.Traits & ~Trait::HasTasks;
    llvm::SmallVector<unsigned, 1> &Others = Definers[Each.Symbol];
    // The most recent copies are the likeliest to be equal.
    constexpr std::size_t MostCompared = 8;
    Definition *Made = nullptr;
    for (unsigned Other : llvm::ArrayRef(Others).take_back(MostCompared))
      if (Definition *Copy = definedIn(Other, Each.Symbol);
          Copy->Own.Origin == Each.Origin && !Each.IsEntry)
        Made = Copy;
    if (Made) {
      Made->IsShared = true;
    } else {
      Made = &Definitions.emplace_back(Each, Unit);
      for (ir::SymbolId Virtual : Each.Implements)
        Implementers[Virtual].push_back(Made);
      if (Each.IsEntry)
        Entries.push_back(Index.Entry = Made);
      if (Each.IsStartup)
        Startup.push_back(Made);
    }
    Others.push_back(Unit);
    Index.BySymbol[Each.Symbol] = Made;
    Index.Definitions.push_back(Made);
  }
  for (const GlobalSummary &Each : Summary.Globals)
    Globals[holderOf(Each.Symbol)].emplace_back(Unit, &Each);
  for (Exposure Each : Summary.Exposed)
    expose(Each);
  for (const HandleUse &Each : Summary.Handles)
    HandleUses[Each.Holder].emplace_back(Unit, &Each);
}

bool Project::lacksDefinitions() const {
  return llvm::any_of(Definitions,
                      [&](const Definition &Each) {
                        return llvm::any_of(
                            Each.Own.Calls, [&](const CallSummary &Call) {
                              return (Call.Is == CallKind::Declared ||
                                      Call.Is == CallKind::AddressTaken) &&
                                     !Definers.contains(Call.Callee);
                            });
                      }) ||
         llvm::any_of(Units, [&](const Member &Each) {
           return !llvm::all_of(
               Each.Summary.InTables,
               [&](ir::SymbolId Symbol) { return Definers.contains(Symbol); });
         });
}

/// Keeps the rivals that are likeliest to be linked with `From`.
llvm::SmallVector<unsigned, 2>
Project::nearest(llvm::SmallVector<unsigned, 2> Candidates,
                 unsigned From) const {
  auto Prefer = [&](auto IsBetter) {
    if (llvm::any_of(Candidates, IsBetter))
      llvm::erase_if(Candidates, std::not_fn(IsBetter));
  };
  llvm::erase_if(Candidates,
                 [&](unsigned Each) { return !mayBeLinked(Each, From); });
  Prefer([&](unsigned Each) { return Each == From; });
  for (auto [Level, Own] : llvm::enumerate(Units[From].Affinities))
    Prefer([&](unsigned Each) { return Units[Each].Affinities[Level] == Own; });
  return Candidates;
}

Resolution Project::resolve(ir::SymbolId Callee, CallKind Is,
                            unsigned From) const {
  using enum Resolution::Kind;
  if (Is == CallKind::Virtual) {
    Resolution Found{Unknown, Implementers.lookup(Callee)};
    llvm::erase_if(Found.Targets, [&](const Definition *Each) {
      return !Each->IsShared && !mayBeLinked(Each->Unit, From);
    });
    // The user of a library may override what no program calls.
    if (IsClosed && !Found.Targets.empty() &&
        llvm::all_of(Found.Targets, std::mem_fn(&Definition::IsInProgram)) &&
        !OverriddenElsewhere.contains(Callee))
      Found.Is = Defined;
    return Found;
  }
  if (Definition *Own = definedIn(From, Callee))
    return {Defined, {Own}};
  Resolution Found{Defined};
  if (const auto All = Definers.find(Callee); All != Definers.end())
    for (unsigned Unit :
         nearest({All->second.begin(), All->second.end()}, From))
      if (Definition *Each = definedIn(Unit, Callee);
          !llvm::is_contained(Found.Targets, Each))
        Found.Targets.push_back(Each);
  // A front end's copy of an imported procedure yields to the original.
  if (Found.Targets.size() > 1)
    llvm::erase_if(Found.Targets, [](const Definition *Each) {
      return Each->Own.IsImported && !Each->IsShared;
    });
  if (Found.Targets.size() == 1)
    return Found;
  if (!Found.Targets.empty())
    return {Unknown, Found.Targets};
  if (Is == CallKind::Modelled)
    return {Nothing};
  // A database may leave out a part of the program, such as an archive that is
  // built apart.
  return {Is == CallKind::System ? Library : Unknown};
}

/// The targets of a call do not depend on what this finds.
void Project::findPrograms() {
  std::vector<Definition *> Work = Entries;
  while (!Work.empty()) {
    Definition &Next = *Work.back();
    Work.pop_back();
    if (!std::exchange(Next.IsInProgram, true))
      for (const CallSummary &Call : Next.Own.Calls)
        llvm::append_range(Work,
                           resolve(Call.Callee, Call.Is, Next.Unit).Targets);
  }
}

void Project::addCalls(Definition &From) {
  const Terms &Table = termsOf(From);
  for (const CallSummary &Call : From.Own.Calls) {
    const Resolution &Found =
        From.Callees.emplace_back(resolve(Call.Callee, Call.Is, From.Unit));
    for (Definition *Target : Found.Targets)
      Target->Callers.push_back({&From, &Call});
    if (Found.is(Resolution::Kind::Library) ||
        Found.is(Resolution::Kind::Unknown))
      for (const Argument &Given : Call.Arguments)
        Lent.insert_range(Units[From.Unit].Summary.Targets[Given.Target]);
    if (!Found.is(Resolution::Kind::Library))
      continue;
    for (const Argument &Given : Call.Arguments)
      if (const Term Passed = Table[Given.Value];
          Passed.is(Term::Kind::Function) && !Passed.Key)
        LendsAnyFunction = true;
      else if (Passed.is(Term::Kind::Function))
        llvm::append_range(
            Callbacks,
            resolve(Passed.Key, CallKind::AddressTaken, From.Unit).Targets);
  }
}

std::optional<unsigned> Project::findUnit(std::uint64_t Name) const {
  const auto Found = UnitsByName.find(Name);
  return Found == UnitsByName.end() ? std::nullopt
                                    : std::optional(Found->second);
}

bool Project::needsCheck(unsigned Unit) const {
  return Units[Unit].Summary.IsChecked ||
         llvm::any_of(definitionsIn(Unit),
                      std::mem_fn(&Definition::isWorthChecking));
}

bool Project::isUsedIn(unsigned Unit, const Definition &Defined) const {
  return llvm::is_contained(Units[Unit].Summary.InTables, Defined.Own.Symbol) ||
         llvm::any_of(Defined.Callers, [&](const Caller &Each) {
           return definedIn(Unit, Each.From->Own.Symbol) == Each.From;
         });
}

std::optional<std::pair<unsigned, const GlobalSummary *>>
Project::resolveGlobal(HolderId Global, unsigned From) const {
  const auto All = Globals.find(Global);
  if (All == Globals.end())
    return std::nullopt;
  // Each Fortran unit that uses a module initialises the module's variables.
  if (Units[All->second.front().first].Summary.WrittenIn ==
          ir::SourceLanguage::Fortran &&
      llvm::all_of(All->second, [&](const auto &Each) {
        return Units[Each.first].Summary.Table.digest(
                   Each.second->FirstValue) ==
               Units[All->second.front().first].Summary.Table.digest(
                   All->second.front().second->FirstValue);
      }))
    return All->second.front();
  const auto Chosen =
      nearest(llvm::to_vector<2>(llvm::make_first_range(All->second)), From);
  if (Chosen.size() != 1)
    return std::nullopt;
  return *llvm::find_if(All->second, [&](const auto &Each) {
    return Each.first == Chosen.front();
  });
}

Trait Project::traitsAround(const Definition &Inside) const {
  const Trait Elsewhere = Inside.IsInProgram ? Inside.Around : OutsidePrograms;
  return Inside.Does.Traits | Indexes[Inside.Unit].Traits |
         (Elsewhere & ~Trait::HasTasks) |
         (Inside.IsUnderTasks ? Trait::HasTasks : Trait::None);
}

llvm::ArrayRef<Writer> Project::writersOf(HolderId Holder) const {
  const auto Found = Writers.find(Holder);
  if (Found == Writers.end())
    return {};
  return Found->second;
}

using Definitions =
    llvm::SetVector<const Definition *, std::vector<const Definition *>>;

std::vector<const Definition *> reachableFrom(const Definition &Root) {
  Definitions Found;
  Found.insert(&Root);
  for (std::size_t Done = 0; Done < Found.size(); ++Done)
    for (const Resolution &Each : Found[Done]->Callees)
      Found.insert_range(Each.Targets);
  return Found.takeVector();
}

std::vector<const Definition *>
reaching(llvm::ArrayRef<const Definition *> Callees) {
  Definitions Found(llvm::from_range, Callees);
  for (std::size_t Done = 0; Done < Found.size(); ++Done)
    for (const Caller &Each : Found[Done]->Callers)
      Found.insert(Each.From);
  return Found.takeVector();
}

} // namespace mpitidy::link
