#include "lib/ir/storage/Storage.h"

#include "lib/ir/Verifier.h"
#include "lib/ir/storage/Archive.h"
#include "lib/ir/storage/SourceTable.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/xxhash.h"

namespace mpitidy::ir {
namespace {

/// The parts of a module, which refer to each other by their place here.
struct Tables {
  std::vector<Type *> Types;
  std::vector<Variable *> Variables;
  std::vector<Function *> Functions;
  std::vector<Node *> Nodes;

  template <typename Part> std::vector<Part *> &of() {
    return std::get<std::vector<Part *> &>(
        std::tie(Types, Variables, Functions, Nodes));
  }
};

class ModuleArchive : public Archive<ModuleArchive> {
public:
  using Archive::transfer;

  /// Each range is written as `Rewrite` gives it.
  ModuleArchive(llvm::raw_ostream &Out, Tables Parts,
                llvm::function_ref<Range(Range)> Rewrite)
      : Archive(Out), Parts(std::move(Parts)), Rewrite(Rewrite) {}
  explicit ModuleArchive(llvm::StringRef Bytes) : Archive(Bytes) {}

  // Structured bindings name every member, so a new one cannot be forgotten.

  void transfer(Module &Unit) {
    auto &[Types, Variables, NodeArena, Functions, HasStartupCode, HasTasks,
           HasErrors, MpiVersion, TargetTypes, HasForeignMpiHeader, Syntax,
           BindingErrors, CxxBindingUses, WrittenIn, NodesInUse] = Unit;
    // All the parts exist before any is read, as they refer to each other.
    number(Types, Variables, Functions, NodeArena);
    transferAll<Type, Variable, Function, Node>();
    (*this)(HasStartupCode, HasTasks, HasErrors, MpiVersion, TargetTypes,
            HasForeignMpiHeader, BindingErrors, CxxBindingUses, WrittenIn);
  }

  void transfer(Type &Ty) {
    auto &[Kind, Name, CanonicalName, Canonical, Size, Alignment, Signed,
           IsEnumeration, HasFixedPrecision, IsInteroperable, HasDefaultKind,
           Element, Length, PointsToConstant, Fields] = Ty;
    (*this)(Kind, Name, CanonicalName, Canonical, Size, Alignment, Signed,
            IsEnumeration, HasFixedPrecision, IsInteroperable, HasDefaultKind,
            Element, Length, PointsToConstant, Fields);
  }

  void transfer(Field &Member) {
    auto &[Name, Ty, Offset, Where] = Member;
    (*this)(Name, Ty, Offset, Where);
  }

  void transfer(LinkName &Linked) {
    auto &[Name, Links] = Linked;
    (*this)(Name, Links);
  }

  void transfer(Variable &Var) {
    auto &[Name, Linked, Ty, Where, TypeWhere, LengthWhere, Slot, IsGlobal,
           NeverChanges, MayBeCached, Initializer] = Var;
    (*this)(Name, Linked, Ty, Where, TypeWhere, LengthWhere, Slot, IsGlobal,
            NeverChanges, MayBeCached, Initializer);
  }

  void transfer(Function &Fn) {
    auto &[Name, Linked, Where, Locals, ParameterCount, Body, IsEntry,
           ReachesMpi, IsInert, IsInstantiation, IsImported, IsSpecialization,
           IsOpaqueToCallers, HasGaps, MayLackJumps] = Fn;
    (*this)(Name, Linked, Where, Locals, ParameterCount, Body, IsEntry,
            ReachesMpi, IsInert, IsInstantiation, IsImported, IsSpecialization,
            IsOpaqueToCallers, HasGaps, MayLackJumps);
  }

  void transfer(Node &Each) {
    unsigned Flags = 0;
    for (bool IsSet :
         {Each.YieldsOld, Each.TestsLast, Each.JumpedBackTo, Each.Implicit,
          Each.IsGuessed, Each.CallsWrapper, Each.MayCountElements,
          Each.WritesFirst, Each.HasTerminator, Each.MayWrite})
      Flags = Flags * 2 + IsSet;
    std::int64_t Constant = Each.get(Each.immediate());
    (*this)(Each.Kind, Each.Op, Each.Does, Flags, Each.Ty, Each.Element,
            Each.Name, Each.Var, Each.Callee, Each.Operands, Each.Where,
            Each.NameWhere, Each.Owner, Constant);
    if (Out)
      return;
    Each.set(Each.immediate(), Constant);
    auto Last = [&] { return std::exchange(Flags, Flags / 2) % 2 != 0; };
    Each.MayWrite = Last();
    Each.HasTerminator = Last();
    Each.WritesFirst = Last();
    Each.MayCountElements = Last();
    Each.CallsWrapper = Last();
    Each.IsGuessed = Last();
    Each.Implicit = Last();
    Each.JumpedBackTo = Last();
    Each.TestsLast = Last();
    Each.YieldsOld = Last();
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

  void transfer(Range &Where) {
    Range Written = Out && Rewrite ? Rewrite(Where) : Where;
    (*this)(Written.Begin, Written.End);
    if (!Out)
      Where = Written;
  }

  void transfer(SourceTable &Sources) {
    // The table's own ranges have their final numbers.
    Rewrite = nullptr;
    (*this)(Sources.Files, Sources.Places, Sources.Lengths, Sources.Texts,
            Sources.UsualLowerBound, Sources.LowerBounds, Sources.Subarrays);
  }

  void transfer(SourceTable::File &In) {
    auto &[Path, Excerpts] = In;
    (*this)(Path, Excerpts);
  }

  void transfer(SourceTable::Place &Each) {
    auto &[File, Offset, Line, ShownAt] = Each;
    (*this)(File, Offset, Line, ShownAt);
  }

  /// One more than its place in its table, and 0 for null.
  template <typename Part> void transfer(const Part *&Pointer) {
    std::size_t Number = Out && Pointer ? Numbers.at(Pointer) : 0;
    transfer(Number);
    if (const std::vector<Part *> &All = Parts.of<Part>(); !Out)
      Pointer = Number && Number <= All.size() ? All[Number - 1] : nullptr;
  }

private:
  template <typename... Part> void number(std::deque<Part> &...Owners) {
    (numberAll(Owners), ...);
  }

  template <typename Part> void numberAll(std::deque<Part> &Owner) {
    std::vector<Part *> &All = Parts.of<Part>();
    std::size_t Count = All.size();
    transfer(Count);
    for (auto [Index, Each] : llvm::enumerate(All))
      Numbers[Each] = Index + 1;
    while (All.size() < Count)
      All.push_back(&Owner.emplace_back());
  }

  template <typename... Part> void transferAll() {
    (llvm::for_each(Parts.of<Part>(), [&](Part *Each) { transfer(*Each); }),
     ...);
  }

  Tables Parts;
  llvm::DenseMap<const void *, std::size_t> Numbers;
  llvm::function_ref<Range(Range)> Rewrite;
};

} // namespace

static Tables tablesOf(Module &Unit) {
  Tables Parts;
  llvm::append_range(Parts.Types, llvm::make_pointer_range(Unit.Types));
  llvm::append_range(Parts.Variables, llvm::make_pointer_range(Unit.Variables));
  llvm::append_range(Parts.Functions, llvm::make_pointer_range(Unit.Functions));
  for (const Node &Each : Unit.nodes())
    Parts.Nodes.push_back(const_cast<Node *>(&Each));
  return Parts;
}

static std::string checksum(llvm::StringRef Body) {
  return std::to_string(llvm::xxh3_64bits(Body));
}

std::string write(const Module &Unit) {
  // One list of fields serves for reading too, but writing changes none.
  auto &Source = const_cast<Module &>(Unit);
  const Tables Parts = tablesOf(Source);

  std::vector<Range> Ranges;
  auto Collect = [&](Range Where) { return Ranges.emplace_back(Where); };
  ModuleArchive Collector(llvm::nulls(), Parts, Collect);
  Collector(Source);
  Collector.finish();
  std::map<Position, Position> Renumbered;
  SourceTable Sources(*Unit.Syntax, Ranges, Renumbered);
  for (const Variable *Each : Parts.Variables)
    Sources.copyLowerBound(*Unit.Syntax, Each->Name);
  for (const Node *Each : Parts.Nodes) {
    if (Each->is(NodeKind::Member))
      Sources.copyLowerBound(*Unit.Syntax, Each->Name);
    if (Each->is(Builtin::Pack))
      Sources.Subarrays[Renumbered.at(Each->Where.Begin)] =
          Unit.Syntax->subarrayOf(*Each);
  }

  std::string Body;
  llvm::raw_string_ostream Out(Body);
  auto Renumber = [&](Range Where) {
    return Range{Renumbered.at(Where.Begin), Renumbered.at(Where.End)};
  };
  ModuleArchive Writer(Out, Parts, Renumber);
  Writer(Source, Sources);
  Writer.finish();
  return checksum(Body) + "\n" + Body;
}

llvm::Expected<std::unique_ptr<Module>> read(llvm::StringRef Bytes) {
  const auto [Checksum, Body] = Bytes.split('\n');
  if (Checksum != checksum(Body))
    return llvm::createStringError("the stored IR is damaged");
  auto Unit = std::make_unique<Module>();
  auto Sources = std::make_unique<SourceTable>();
  ModuleArchive Reader(Body);
  Reader(*Unit, *Sources);
  if (!Reader.finish())
    return llvm::createStringError("the stored IR is from another build");
  Unit->Syntax = std::move(Sources);
  if (llvm::Error Fault = verify(*Unit))
    return Fault;
  return Unit;
}

} // namespace mpitidy::ir
