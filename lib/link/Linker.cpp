#include "lib/link/Linker.h"

#include "lib/ir/Search.h"
#include "lib/link/LinkedSyntax.h"
#include "lib/link/Models.h"
#include "lib/link/summary/MpiUse.h"

namespace mpitidy::link {

using ir::NodeKind;

/// Whether a Fortran unit divides a common block otherwise than the linked
/// variable does.
static bool isOtherLayout(const ir::Type &Linked, const ir::Type &Own) {
  auto IsAlike = [](const ir::Field &A, const ir::Field &B) {
    return A.Offset == B.Offset && A.Ty->Size == B.Ty->Size &&
           withoutArrays(*A.Ty).Kind == withoutArrays(*B.Ty).Kind;
  };
  return Linked.is(ir::TypeKind::Record) &&
         (Linked.Size != Own.Size ||
          !llvm::equal(Linked.Fields, Own.Fields, IsAlike));
}

/// Copies one function's body, or one global's initialiser.
class Linker::BodyCopier {
public:
  /// `Owner` is null for an initialiser.
  BodyCopier(Linker &Link, Part &From, ir::Function *Owner)
      : Link(Link), From(From), Owner(Owner),
        Make(Link.Linked, Link.OwnTypes, Owner) {}

  const ir::Variable *variable(const ir::Variable &Original) {
    if (Original.IsGlobal)
      return Link.copyGlobal(Original, From);
    const ir::Variable *&Known = Locals[&Original];
    if (!Known)
      Known = &Link.copyVariable(Original, From);
    return Known;
  }

  const ir::Node *tree(const ir::Node &Root) {
    // Each entry is a node and the number of its operands that are done.
    llvm::SmallVector<std::pair<const ir::Node *, unsigned>, 32> Path{
        {&Root, 0}};
    while (!Path.empty()) {
      auto &[Parent, Done] = Path.back();
      if (Done == Parent->Operands.size()) {
        const ir::Node *Original = Path.pop_back_val().first;
        const ir::Node *Copy = node(*Original);
        Copies[Original] = Copy;
      } else if (const ir::Node *Operand = Parent->Operands[Done++];
                 !Copies.contains(Operand)) {
        Path.emplace_back(Operand, 0);
      }
    }
    return Copies.lookup(&Root);
  }

private:
  /// Its operands have been copied.
  const ir::Node *node(const ir::Node &Original) {
    ir::Node Copy = Original;
    for (const ir::Node *&Each : Copy.Operands)
      Each = Copies.lookup(Each);
    Copy.Ty = Link.Types.copy(Original.Ty, From);
    Copy.Element = Link.Types.copy(Original.Element, From);
    Copy.Var = Original.Var ? variable(*Original.Var) : nullptr;
    Copy.Where = From.linked(Original.Where);
    Copy.NameWhere = From.linked(Original.NameWhere);
    Copy.Owner = Owner;
    if (const mpi::Constant *Named =
            Copy.is(NodeKind::MpiConstant) && From.Number
                ? mpi::findConstant(Copy.Name)
                : nullptr)
      Copy.setNumber(Link.valueOf(Named->Identity, Copy.number()));
    if (Original.Callee) {
      const Entry &Callee = Link.declare(*Original.Callee, From);
      Copy.Callee = &Callee.Function;
      if (const ir::Model Known = modelFor(*Original.Callee, Callee, From);
          Owner && fits(Known, Copy)) {
        const auto [Whole, Core] = applyModel(Known, Copy, Make, Link.OwnTypes,
                                              *Link.Library, *Link.Setup);
        From.noteCopy(*Core, Original);
        From.noteCopy(*Whole, Original);
        return Whole;
      }
    }
    const ir::Node &Made = Link.Linked.NodeArena.emplace_back(std::move(Copy));
    From.noteCopy(Made, Original);
    if (Made.is(NodeKind::Address) && Made.Var->IsGlobal &&
        From.Source.module().WrittenIn == ir::SourceLanguage::Fortran &&
        isOtherLayout(*Made.Var->Ty, *Original.Var->Ty))
      return Make.unknown(Made.Ty, {&Made});
    return &Made;
  }

  Linker &Link;
  Part &From;
  ir::Function *Owner;
  ir::Builder Make;
  llvm::DenseMap<const ir::Node *, const ir::Node *> Copies;
  llvm::DenseMap<const ir::Variable *, const ir::Variable *> Locals;
};

Linker::Linker(const Project &Whole, unsigned Home, ModuleStore &Store,
               llvm::ArrayRef<ir::SymbolId> LeftToOthers)
    : View(Whole, Home), Store(Store), Whole(Whole),
      LeftToOthers(LeftToOthers) {
  Linked.Syntax = makeLinkedSyntax(Parts);
  Library = &declareHelper("library", Trait::CallsLibrary);
  Setup = &declareHelper("setup", Trait::WritesAnything);
  copyHome();
  loadHomeCallees();
}

Part &Linker::open(unsigned Unit) {
  Part *&Known = PartsByUnit[Unit];
  if (!Known) {
    const Member &Opened = View.open(Unit);
    Known = &Parts.emplace_back(Parts.size(), Unit, Store.open(Unit, Opened));
    Constants.insert(Opened.Summary.Constants.begin(),
                     Opened.Summary.Constants.end());
  }
  return *Known;
}

std::vector<unsigned> Linker::openedUnits() const {
  auto Units = llvm::map_range(Parts, std::mem_fn(&Part::Unit));
  return {Units.begin(), Units.end()};
}

void Linker::copyHome() {
  Part &Home = open(View.home());
  const ir::Module &Own = Home.Source.module();
  Linked.HasThreads = Own.HasThreads;
  Linked.HasErrors = Own.HasErrors;
  Linked.MpiVersion = Own.MpiVersion;
  Linked.HasForeignMpiHeader = Own.HasForeignMpiHeader;
  Linked.BindingErrors = Own.BindingErrors;
  Linked.CxxBindingUses = Own.CxxBindingUses;
  Linked.WrittenIn = Own.WrittenIn;
  for (const auto &[Name, Ty] : Own.TargetTypes)
    Linked.TargetTypes[Name] = Types.copy(Ty, Home);
  llvm::SmallVector<const ir::Function *> Checked;
  for (const ir::Function &Each : Own.Functions) {
    if (!Home.Source.defines(Each) ||
        llvm::binary_search(LeftToOthers, Each.Linked.Id))
      continue;
    const Entry &Made = declare(Each, Home);
    if (Made.Known.Defined &&
        (Made.Function.ReachesMpi || Made.Known.Defined->Own.IsChecked))
      Checked.push_back(&Made.Function);
  }
  for (const ir::Function *Each : Checked)
    load(*Each);
}

/// The checks of a function's text, and the review of fixes, look into the
/// unit's own helpers without running them.
void Linker::loadHomeCallees() {
  // Loading a body adds nodes.
  std::size_t Done = 0;
  while (Done < Linked.NodeArena.size())
    if (const ir::Function *Callee = Linked.NodeArena[Done++].Callee;
        Callee && Callee->IsDefined && Callee->Unit == View.home())
      load(*Callee);
}

const ir::Function &Linker::declareHelper(llvm::StringRef Name, Trait Has) {
  ir::Function &Made = Linked.Functions.emplace_back();
  Made.Name = Name;
  Made.IsInert = true;
  Entry &Known = AllEntries.emplace_back(Made);
  Known.Known.Does.Traits = Has;
  Entries[&Made] = &Known;
  return Made;
}

static CallSummary::Kind kindOf(const ir::Function &Callee) {
  using enum CallSummary::Kind;
  if (Callee.IsVirtual)
    return Virtual;
  return Callee.IsSystem ? System : Declared;
}

Linker::Entry &Linker::declare(const ir::Function &Original, Part &From) {
  Entry *&Slot = Functions[Original.Linked.Id];
  if (Slot)
    return *Slot;
  ir::Function &Made = Linked.Functions.emplace_back(Original);
  Made.Locals.clear();
  Made.ParameterCount = 0;
  Made.Body = nullptr;
  Made.Where = From.linked(Original.Where);
  Entry &New = AllEntries.emplace_back(Made);
  Entries[&Made] = Slot = &New;
  if (Original.IsInert) {
    New.Known.Does.Traits =
        Original.MayCallBack ? Trait::WritesAnything : Trait::CallsLibrary;
    return New;
  }
  New.Known = View.lookUp(Original.Linked.Id, kindOf(Original), From.Unit);
  const Definition *Defined = New.Known.Defined;
  const bool IsAtHome =
      Defined && Defined == Whole.definedIn(View.home(), Original.Linked.Id);
  Made.ReachesMpi |=
      New.Known.Does.has(IsAtHome ? Trait::Communicates : Trait::CallsMpi);
  if (!Defined)
    return New;
  const bool IsInCaller = From.Source.defines(Original);
  if (IsAtHome)
    New.Unit = View.home();
  else
    New.Unit = IsInCaller ? From.Unit : Defined->Unit;
  Made.IsDefined = true;
  Made.IsEntry = Defined->Own.IsEntry;
  Made.Unit = New.Unit;
  Made.IsImported |=
      !IsAtHome || llvm::binary_search(LeftToOthers, Original.Linked.Id);
  // A caller that a name has promised a wrapper gets its warnings as for one.
  Made.IsWrapper = Original.IsSystem ||
                   (!IsAtHome && !IsInCaller &&
                    (Original.Models ||
                     (Defined->Own.IsThin && !Original.IsModuleProcedure)));
  return New;
}

/// What a call of the function stands for in that unit. An option decides, then
/// the body, and then the name. A body in the caller's own unit is followed.
ir::Model Linker::modelFor(const ir::Function &Original, const Entry &Callee,
                           const Part &From) {
  const ir::Model &Declared = Original.Models;
  if (Declared && (!Declared.IsGuessed || Callee.Known.IsUndefined))
    return Declared;
  if (!Callee.Known.Defined || Original.IsVirtual ||
      Original.IsModuleProcedure ||
      (From.Source.defines(Original) && !Original.IsSystem))
    return {};
  const bool FreesAsNamed =
      Declared.is(ir::Model::Kind::Deallocator) &&
      any(Callee.Known.Does.useOf(Declared.Arguments.front()) & Use::Freed);
  return FreesAsNamed ? Declared : Callee.Known.Proven;
}

bool Linker::load(const ir::Function &Declared) {
  if (Declared.Body || !Declared.IsDefined)
    return Declared.Body != nullptr;
  const Entry &Known = *Entries.at(&Declared);
  Part &From = open(Known.Unit);
  // A unit that is parsed again may have been edited in between.
  const ir::Function *Original =
      From.Source.load(Known.Known.Defined->Own.Symbol);
  if (!Original)
    return false;
  ir::Function &Made = Known.Function;
  const bool IsBroken = From.Number && From.Source.module().HasErrors;
  Made.Name = Original->Name;
  Made.Where = From.linked(Original->Where);
  Made.ParameterCount = Original->ParameterCount;
  Made.IsInstantiation = Original->IsInstantiation;
  Made.IsOpaqueToCallers = Original->IsOpaqueToCallers || IsBroken;
  Made.HasGaps = Original->HasGaps;
  Made.MayLackJumps = Original->MayLackJumps || IsBroken;
  Made.WrittenIn = From.Source.module().WrittenIn;
  BodyCopier Copier(*this, From, &Made);
  for (const ir::Variable *Each : Original->Locals)
    Made.Locals.push_back(Copier.variable(*Each));
  Made.Body = Copier.tree(*Original->Body);
  Loaded.push_back(&Made);
  return true;
}

const ir::Function *Linker::load(const Definition &Defined) {
  Part &From = open(Defined.Unit);
  const ir::Function *Original = From.Source.load(Defined.Own.Symbol);
  if (!Original)
    return nullptr;
  // Each program has an entry function of the same name.
  if (const Entry *Known = Functions.lookup(Defined.Own.Symbol);
      Known && Known->Known.Defined != &Defined && Defined.Own.IsEntry)
    Functions.erase(Defined.Own.Symbol);
  const Entry &Known = declare(*Original, From);
  return Known.Known.Defined == &Defined && load(Known.Function)
             ? &Known.Function
             : nullptr;
}

ir::Variable &Linker::copyVariable(const ir::Variable &Original, Part &From) {
  ir::Variable &Made = Linked.Variables.emplace_back(Original);
  Made.Ty = Types.copy(Original.Ty, From);
  Made.Where = From.linked(Original.Where);
  Made.TypeWhere = From.linked(Original.TypeWhere);
  Made.LengthWhere = From.linked(Original.LengthWhere);
  Made.Initializer = nullptr;
  From.noteCopy(Made, Original);
  return Made;
}

const ir::Variable *Linker::copyGlobal(const ir::Variable &Original,
                                       Part &From) {
  const ir::SymbolId Symbol = Original.Linked.Id;
  if (const ir::Variable *Known = Globals.lookup(Symbol)) {
    From.noteCopy(*Known, Original);
    return Known;
  }
  // The definition has the initialiser, and an array's bounds.
  const ir::Variable *Defined = &Original;
  Part *Definer = &From;
  if (!Original.Initializer && Original.Linked.Links != ir::Linkage::Internal)
    if (const auto Unit = View.definerOf(holderOf(Original), From.Unit))
      if (const ir::Variable *Other = open(*Unit).Source.global(Symbol))
        std::tie(Defined, Definer) = std::pair(Other, &open(*Unit));
  ir::Variable &Made = copyVariable(*Defined, *Definer);
  Globals[Symbol] = &Made;
  From.noteCopy(Made, Original);
  if (Defined->Initializer)
    Made.Initializer =
        BodyCopier(*this, *Definer, nullptr).tree(*Defined->Initializer);
  return &Made;
}

const ir::Variable *Linker::global(ir::SymbolId Symbol, unsigned Unit) {
  if (const ir::Variable *Known = Globals.lookup(Symbol))
    return Known;
  Part &From = open(Unit);
  const ir::Variable *Original = From.Source.global(Symbol);
  return Original ? copyGlobal(*Original, From) : nullptr;
}

Member describe(ir::Module &Unit, llvm::StringRef Name) {
  assignIds(Unit, Name);
  return {.Name = Name.str(), .Summary = summarize(Unit)};
}

static std::vector<Member> only(Member Summarized) {
  std::vector<Member> All;
  All.push_back(std::move(Summarized));
  return All;
}

LoneUnit::LoneUnit(const ir::Module &Live, Member Summarized, Extent Known)
    : Whole(only(std::move(Summarized)), Known) {
  Store.setLive(0, Live);
  Linked.emplace(Whole, 0, Store);
}

LoneUnit::LoneUnit(ir::Module &Live, llvm::StringRef Name)
    : LoneUnit(Live, describe(Live, Name), Extent::Named) {}

} // namespace mpitidy::link
