#include "lib/ir/storage/Storage.h"

#include "lib/ir/storage/Archive.h"
#include "lib/ir/storage/SourceTable.h"

namespace mpitidy::ir {
namespace {

/// The place of each type, global and function in its table, counted from 1.
using Numbering = llvm::DenseMap<const void *, std::size_t>;

/// Transfers a module without its functions' bodies, or one such body.
class ModuleArchive : public Archive<ModuleArchive> {
public:
  using Archive::transfer;

  /// `Positions` receives all that are written.
  ModuleArchive(llvm::raw_ostream &Out, const Module &Unit,
                const Numbering &Numbers, std::vector<Position> &Positions)
      // One list of fields serves for reading too, but writing changes none.
      : Archive(Out), Unit(const_cast<Module &>(Unit)), Numbers(&Numbers),
        Positions(&Positions) {}
  ModuleArchive(llvm::StringRef Bytes, Module &Unit)
      : Archive(Bytes), Unit(Unit) {}

  void transferHead();
  void transferBody(Function &Owner);

  // Structured bindings name every member, so a new one cannot be forgotten.

  void transfer(Type &Ty) {
    auto &[Kind, Name, CanonicalName, Size, Alignment, Signed, IsEnumeration,
           HasFixedPrecision, IsInteroperable, HasDefaultKind, Element, Length,
           PointsToConstant, Fields] = Ty;
    (*this)(Kind, Name, CanonicalName, Size, Alignment, Signed, IsEnumeration,
            HasFixedPrecision, IsInteroperable, HasDefaultKind, Element, Length,
            PointsToConstant, Fields);
  }

  void transfer(Field &Member) {
    auto &[Name, Ty, Offset, Where] = Member;
    (*this)(Name, Ty, Offset, Where);
  }

  void transfer(LinkName &Linked) {
    auto &[Name, Links, Id] = Linked;
    (*this)(Name, Links, Id);
  }

  void transfer(Model &Of) {
    auto &[Is, Procedure, Arguments, Scale, IsGuessed, MayCountElements] = Of;
    (*this)(Is, Procedure, Arguments, Scale, IsGuessed, MayCountElements);
  }

  /// Without its initialiser.
  void transfer(Variable &Var) {
    auto &[Name, Linked, Ty, Where, TypeWhere, LengthWhere, Slot, IsGlobal,
           NeverChanges, IsSystem, MayBeCached, Initializer] = Var;
    (*this)(Name, Ty, Where, TypeWhere, LengthWhere, Slot, IsGlobal,
            MayBeCached);
    if (IsGlobal)
      (*this)(Linked, NeverChanges, IsSystem);
  }

  /// Without its body, its locals and what the linker sets.
  void transfer(Function &Fn) {
    auto &[Name, Linked, Where, Locals, ParameterCount, Body, Models,
           Implements, IsVirtual, IsStartup, IsEntry, ReachesMpi, IsInert,
           MayCallBack, IsSystem, IsInstantiation, IsImported, IsSpecialization,
           IsOpaqueToCallers, HasGaps, MayLackJumps, IsModuleProcedure,
           IsDefined, IsWrapper, InUnit, WrittenIn] = Fn;
    (*this)(Name, Linked, Where, Models, Implements, IsVirtual, IsStartup,
            IsEntry, ReachesMpi, IsInert, MayCallBack, IsSystem,
            IsInstantiation, IsImported, IsSpecialization, IsOpaqueToCallers,
            HasGaps, MayLackJumps, IsModuleProcedure);
  }

  /// Without its repair, which only the front end can lay out.
  void transfer(BindingError &Error) {
    auto &[Is, Where, Procedure, Parameter, Argument, Has, Needs, DeclaredAt,
           Repair, Advice, IsEvident] = Error;
    (*this)(Is, Where, Procedure, Parameter, Argument, Has, Needs, DeclaredAt,
            Advice, IsEvident);
  }

  void transfer(CxxBindingUse &Use) {
    auto &[Where, Name] = Use;
    (*this)(Where, Name);
  }

  /// Neighbouring ranges are close, so differences take fewer bytes.
  void transfer(Range &Where) {
    Position Step = Where ? Where.Begin - LastBegin : 0;
    // A length of 0 stands for nowhere.
    Position Length = Where ? (Where.End - Where.Begin) * 2 + 1 : 0;
    (*this)(Step, Length);
    if (!Length)
      return;
    LastBegin += Step;
    if (!Out)
      Where = {LastBegin,
               LastBegin + (static_cast<std::int64_t>(Length) - 1) / 2};
    else if (std::exchange(LastWritten, Where) != Where)
      Positions->insert(Positions->end(), {Where.Begin, Where.End});
  }

  void transfer(SourceTable &Sources) {
    (*this)(Sources.Files, Sources.Stretches, Sources.UsualLowerBound);
  }

  void transfer(SourceTable::Stretch &Each) {
    auto &[First, File, Offset, Line, ShownAt] = Each;
    Position Shift = ShownAt - First;
    (*this)(First, File, Offset, Line, Shift);
    ShownAt = First + Shift;
  }

  void transfer(const Type *&Pointer) { refer(Pointer, Unit.Types); }
  void transfer(const Function *&Pointer) { refer(Pointer, Unit.Functions); }

private:
  template <typename Part>
  void refer(const Part *&Pointer, const std::deque<Part> &All) {
    std::size_t Number = Out && Pointer ? Numbers->at(Pointer) : 0;
    transfer(Number);
    if (!Out)
      Pointer = Number ? &All[Number - 1] : nullptr;
  }

  void transferVariable(const Variable *&Var);
  void transferNode(Node &Each);
  void transferTree(const Node *&Root, const Function *Owner);
  void writeTree(const Node &Root);

  Module &Unit;
  const Numbering *Numbers = nullptr;
  std::vector<Position> *Positions = nullptr;
  Position LastBegin = 0;
  Range LastWritten;
  /// The locals that have been transferred, in order and by number.
  std::vector<const Variable *> Locals;
  llvm::DenseMap<const Variable *, std::int64_t> LocalNumbers;
};

} // namespace

/// A global is its number. A local is negative, and is spelled out at its first
/// use.
void ModuleArchive::transferVariable(const Variable *&Var) {
  std::int64_t Number = 0;
  if (Out && Var->IsGlobal)
    Number = static_cast<std::int64_t>(Numbers->at(Var));
  else if (Out)
    Number =
        LocalNumbers.try_emplace(Var, -std::ssize(Locals) - 1).first->second;
  transfer(Number);
  if (-Number > std::ssize(Locals)) {
    Variable &Local =
        Out ? const_cast<Variable &>(*Var) : Unit.Variables.emplace_back();
    transfer(Local);
    Locals.push_back(&Local);
  }
  if (!Out)
    Var = Number > 0 ? &Unit.Variables[Number - 1] : Locals[-Number - 1];
}

/// Without its operands. A set of bits says which of the rare members follow.
void ModuleArchive::transferNode(Node &Each) {
  std::int64_t Constant = Each.get(Each.immediate());
  unsigned Bits = 0;
  for (bool IsSet : {Each.MayWrite, Each.HasTerminator, Each.WritesFirst,
                     Each.MayCountElements, Each.CallsWrapper, Each.IsGuessed,
                     Each.JumpedBackTo, Each.TestsLast, Each.YieldsOld,
                     Each.Does != Builtin::Pure, Each.Element != nullptr,
                     static_cast<bool>(Each.NameWhere), Each.Callee != nullptr,
                     !Each.Name.empty(), Each.Op != Operator::Add,
                     Constant != 0, Each.Var != nullptr, Each.Implicit})
    Bits = Bits * 2 + IsSet;
  (*this)(Each.Kind, Bits, Each.Ty, Each.Where);
  auto Next = [&] { return std::exchange(Bits, Bits / 2) % 2 != 0; };
  auto Optional = [&](auto &Member) {
    if (Next())
      transfer(Member);
  };
  const bool IsImplicit = Next();
  if (Next())
    transferVariable(Each.Var);
  Optional(Constant);
  Optional(Each.Op);
  Optional(Each.Name);
  Optional(Each.Callee);
  Optional(Each.NameWhere);
  Optional(Each.Element);
  Optional(Each.Does);
  if (Out)
    return;
  Each.set(Each.immediate(), Constant);
  Each.Implicit = IsImplicit;
  Each.YieldsOld = Next();
  Each.TestsLast = Next();
  Each.JumpedBackTo = Next();
  Each.IsGuessed = Next();
  Each.CallsWrapper = Next();
  Each.MayCountElements = Next();
  Each.WritesFirst = Next();
  Each.HasTerminator = Next();
  Each.MayWrite = Next();
}

/// Operands come before their node, which names them by how far back they lie.
void ModuleArchive::writeTree(const Node &Root) {
  llvm::DenseMap<const Node *, std::size_t> Written;
  llvm::SmallVector<std::pair<const Node *, unsigned>, 32> Path{{&Root, 0}};
  while (!Path.empty()) {
    auto &[Parent, Done] = Path.back();
    if (Done < Parent->Operands.size()) {
      if (const Node *Operand = Parent->Operands[Done++];
          !Written.contains(Operand))
        Path.emplace_back(Operand, 0);
      continue;
    }
    std::size_t Count = Parent->Operands.size() + 1;
    transfer(Count);
    transferNode(const_cast<Node &>(*Parent));
    for (const Node *Operand : Parent->Operands) {
      std::size_t Distance = Written.size() - Written.lookup(Operand);
      transfer(Distance);
    }
    Written.try_emplace(Path.pop_back_val().first, Written.size());
  }
}

void ModuleArchive::transferTree(const Node *&Root, const Function *Owner) {
  // One more than the number of the next node's operands; 0 ends the tree.
  std::size_t Count = 0;
  if (Out) {
    if (Root)
      writeTree(*Root);
    transfer(Count);
    return;
  }
  for (transfer(Count); Count > 0; transfer(Count)) {
    Node &Made = Unit.NodeArena.emplace_back();
    Made.Owner = Owner;
    transferNode(Made);
    for (std::size_t Distance = 0; --Count > 0;) {
      transfer(Distance);
      Made.Operands.push_back(
          &Unit.NodeArena[Unit.NodeArena.size() - 1 - Distance]);
    }
    Root = &Made;
  }
}

void ModuleArchive::transferHead() {
  auto &[Types, Variables, NodeArena, Functions, HasThreads, HasErrors,
         MpiVersion, TargetTypes, HasForeignMpiHeader, Syntax, BindingErrors,
         CxxBindingUses, WrittenIn, NodesInUse] = Unit;
  auto Globals = llvm::make_filter_range(
      Variables, [&](const Variable &Each) { return !Out || Each.IsGlobal; });
  // All the parts exist before any is read, as they refer to each other.
  std::size_t TypeCount = Types.size();
  std::size_t GlobalCount = std::distance(Globals.begin(), Globals.end());
  std::size_t FunctionCount = Functions.size();
  (*this)(TypeCount, GlobalCount, FunctionCount);
  if (!Out) {
    Types.resize(TypeCount);
    Variables.resize(GlobalCount);
    Functions.resize(FunctionCount);
  }
  for (Type &Each : Types)
    transfer(Each);
  for (Function &Each : Functions)
    transfer(Each);
  // An initialiser's temporaries are added to the variables while it is read.
  for (std::size_t Index = 0, Done = 0; Done < GlobalCount; ++Index) {
    if (Variable &Each = Variables[Index]; !Out || Each.IsGlobal) {
      transfer(Each);
      transferTree(Each.Initializer, nullptr);
      ++Done;
    }
  }
  (*this)(HasThreads, HasErrors, MpiVersion, TargetTypes, HasForeignMpiHeader,
          BindingErrors, CxxBindingUses, WrittenIn);
}

void ModuleArchive::transferBody(Function &Owner) {
  std::size_t Count = Owner.Locals.size();
  (*this)(Owner.ParameterCount, Count);
  Owner.Locals.resize(Count);
  for (const Variable *&Each : Owner.Locals)
    transferVariable(Each);
  transferTree(Owner.Body, &Owner);
}

static Numbering numberParts(const Module &Unit) {
  Numbering Numbers;
  for (auto [Index, Each] : llvm::enumerate(Unit.Types))
    Numbers[&Each] = Index + 1;
  for (auto [Index, Each] : llvm::enumerate(Unit.Functions))
    Numbers[&Each] = Index + 1;
  std::size_t Globals = 0;
  for (const Variable &Each : Unit.Variables)
    if (Each.IsGlobal)
      Numbers[&Each] = ++Globals;
  return Numbers;
}

std::string write(const Module &Unit, llvm::StringRef Folder) {
  const Numbering Numbers = numberParts(Unit);
  std::vector<Position> Positions;
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  ModuleArchive Writer(Out, Unit, Numbers, Positions);
  Writer.transferHead();
  for (const Function &Each : Unit.Functions) {
    std::string Body;
    llvm::raw_string_ostream BodyOut(Body);
    ModuleArchive BodyWriter(BodyOut, Unit, Numbers, Positions);
    if (Each.Body)
      BodyWriter.transferBody(const_cast<Function &>(Each));
    BodyWriter.finish();
    Writer(Body);
  }
  SourceTable Sources(*Unit.Syntax, std::move(Positions), Folder);
  Writer(Sources);
  Writer.finish();
  return Bytes;
}

StoredModule::StoredModule(llvm::StringRef Bytes) {
  ModuleArchive Reader(Bytes, Unit);
  Reader.transferHead();
  for (const Function &Each : Unit.Functions) {
    llvm::StringRef Body;
    Reader(Body);
    if (!Body.empty())
      Unread[&Each] = Body;
  }
  auto Sources = std::make_unique<SourceTable>();
  Reader(*Sources);
  Unit.Syntax = std::move(Sources);
  [[maybe_unused]] const bool IsWhole = Reader.finish();
  assert(IsWhole && "the bytes are what `write` gave");
}

void StoredModule::load(const Function &Own) {
  const auto Found = Unread.find(&Own);
  if (Found == Unread.end())
    return;
  ModuleArchive Reader(Found->second, Unit);
  Unread.erase(Found);
  // This object owns the function.
  Reader.transferBody(const_cast<Function &>(Own));
  [[maybe_unused]] const bool IsWhole = Reader.finish();
  assert(IsWhole && "the bytes are what `write` gave");
}

} // namespace mpitidy::ir
