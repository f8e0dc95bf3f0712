#include "lib/ir/Verifier.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <set>

namespace mpitidy::ir {
namespace {

/// The fewest and the most operands that a node may have.
struct Arity {
  unsigned Fewest = 0;
  unsigned Most = Fewest;
};

} // namespace

constexpr unsigned Any = ~0U;

static std::optional<Arity> arityOf(Builtin Does) {
  using enum Builtin;
  switch (Does) {
  case Allocate:
  case AllocateZeroed:
  case Free:
  case StringLength:
  case Exit:
  case Forget:
  case ListCreate:
  case ListData:
  case ListSize:
  case ListAppend:
  case ListForget:
    return Arity{1};
  case Reallocate:
  case Read:
  case ListReserve:
  case ListSwap:
    return Arity{2};
  case ListResize:
    return Arity{2, 3};
  case Copy:
  case SetBytes:
  case Fill:
  case Iota:
  case Sum:
  case InclusiveScan:
  case ListAssign:
    return Arity{3};
  case ExclusiveScan:
    return Arity{4};
  case Pack:
    return Arity{1, Any};
  case Overwrite:
  case ReadInput:
  case Pure:
  case ParseInput:
  case Abort:
  case Thread:
  case Device:
    return Arity{0, Any};
  }
  return std::nullopt;
}

static std::optional<Arity> arityOf(const Node &Each) {
  using enum NodeKind;
  switch (Each.Kind) {
  case Integer:
  case MpiConstant:
  case String:
  case Address:
  case FunctionAddress:
  case EndOfLife:
  case Label:
  case Goto:
    return Arity{0};
  case SizeOf:
  case Declare:
  case Return:
    return Arity{0, 1};
  case Member:
  case Load:
  case Convert:
  case Not:
    return Arity{1};
  case Store:
  case Update:
  case Binary:
  case And:
  case Or:
    return Arity{2};
  case Index:
  case If:
    return Arity{2, 3};
  case Loop:
    return Arity{3};
  case Try:
  case IndirectCall:
    return Arity{1, Any};
  case Unknown:
  case Block:
  case Call:
  case MpiCall:
    return Arity{0, Any};
  case Builtin:
    return arityOf(Each.Does);
  }
  return std::nullopt;
}

static bool needsElement(const Type &Ty) {
  return llvm::is_contained(
      {TypeKind::Complex, TypeKind::Pointer, TypeKind::Array, TypeKind::List},
      Ty.Kind);
}

/// Empty if the type is well formed.
static llvm::StringRef faultOf(const Type &Ty) {
  if (Ty.Kind > TypeKind::Owner)
    return "it is of no known kind";
  if (needsElement(Ty) && !Ty.Element)
    return "it has no element type";
  if (Ty.Size < 0)
    return "its size is negative";
  if (llvm::any_of(Ty.Fields, [](const Field &Each) { return !Each.Ty; }))
    return "a field has no type";
  return "";
}

/// Empty if the node is well formed in the body of `Owner`, which is null for a
/// global's initialiser.
static llvm::StringRef faultOf(const Node &Each, const Function *Owner) {
  using enum NodeKind;
  const std::optional<Arity> Takes = arityOf(Each);
  if (!Takes || Each.Op > Operator::GreaterEqual)
    return "a node is of no known kind";
  if (Each.Operands.size() < Takes->Fewest ||
      Each.Operands.size() > Takes->Most ||
      (Each.is(Builtin::Pack) && Each.Operands.size() % 3 != 1))
    return "a node has the wrong number of operands";
  if (llvm::is_contained(Each.Operands, nullptr))
    return "an operand is null";
  if (!Each.Ty)
    return "a node has no type";
  if (Each.Owner != Owner)
    return "a node belongs to another function";
  if (llvm::is_contained({Address, Declare, EndOfLife}, Each.Kind) && !Each.Var)
    return "a node names no variable";
  // An initialiser may have temporaries, which no function lists.
  if (Owner && Each.Var && !Each.Var->IsGlobal &&
      (Each.Var->Slot >= Owner->Locals.size() ||
       Owner->Locals[Each.Var->Slot] != Each.Var))
    return "a node names a local of another function";
  if ((Each.is(Declare) || Each.is(EndOfLife)) && Each.Var->IsGlobal)
    return "a global's life begins or ends";
  if (Each.is(FunctionAddress) && !Each.Callee)
    return "a node names no function";
  if ((Each.is(MpiCall) || Each.is(MpiConstant)) && Each.Name.empty())
    return "an MPI procedure or constant has no name";
  if (Each.is(Try) && !llvm::all_of(Each.Operands, [](const Node *Part) {
        return Part->is(Block);
      }))
    return "a part of a Try is no block";
  if (!Each.is(Block) && llvm::any_of(Each.Operands, [](const Node *Part) {
        return Part->is(Label);
      }))
    return "a label stands outside a block";
  return "";
}

namespace {

/// Verifies one function's body or one global's initialiser.
class TreeVerifier {
public:
  explicit TreeVerifier(const Function *Owner) : Owner(Owner) {}

  /// Empty if the tree is well formed. Otherwise `Culprit` is set.
  llvm::StringRef verify(const Node &Root) {
    // Each entry is a node and the number of its operands that are done.
    llvm::SmallVector<std::pair<const Node *, unsigned>> Path;
    for (const Node *Next = &Root; Next || !Path.empty();) {
      if (Next) {
        Culprit = Next;
        if (llvm::StringRef Fault = enter(*Next); !Fault.empty())
          return Fault;
        if (!IsDone[Next])
          Path.emplace_back(Next, 0);
      }
      auto &[Parent, Done] = Path.back();
      Next =
          Done < Parent->Operands.size() ? Parent->Operands[Done++] : nullptr;
      if (!Next)
        IsDone[Path.pop_back_val().first] = true;
    }
    for (const Node *Jump : Jumps) {
      Culprit = Jump;
      if (!Labels.contains(Jump->label()))
        return "a jump has no label";
    }
    return "";
  }

  const Node *Culprit = nullptr;

private:
  llvm::StringRef enter(const Node &Each) {
    if (auto [Known, IsNew] = IsDone.try_emplace(&Each, false); !IsNew) {
      if (!Known->second)
        return "a node is its own operand";
      return Each.is(NodeKind::Label) ? "a label stands twice" : "";
    }
    if (Each.is(NodeKind::Goto))
      Jumps.push_back(&Each);
    if (Each.is(NodeKind::Label) && !Labels.insert(Each.label()).second)
      return "a label stands twice";
    return faultOf(Each, Owner);
  }

  const Function *Owner;
  /// False for the nodes on the way from the root to the current one.
  llvm::DenseMap<const Node *, bool> IsDone;
  std::set<std::int64_t> Labels;
  std::vector<const Node *> Jumps;
};

} // namespace

static llvm::Error malformed(const llvm::Twine &Place, llvm::StringRef Fault) {
  if (Fault.empty())
    return llvm::Error::success();
  return llvm::createStringError("malformed IR in " + Place + ": " + Fault);
}

static llvm::Error verifyTree(const Module &Unit, const Node *Root,
                              const Function *Owner, llvm::StringRef Name) {
  TreeVerifier Tree(Owner);
  const llvm::StringRef Fault = Root ? Tree.verify(*Root) : "";
  if (Fault.empty())
    return llvm::Error::success();
  return malformed("'" + Name + "' at " +
                       Unit.Syntax->line(Tree.Culprit->Where.Begin, 0),
                   Fault);
}

static llvm::StringRef faultOf(const Function &Fn) {
  if (Fn.ParameterCount > Fn.Locals.size())
    return "it has more parameters than locals";
  for (auto [Slot, Local] : llvm::enumerate(Fn.Locals))
    if (!Local || Local->IsGlobal || Local->Slot != Slot)
      return "a local is not at its slot";
  return "";
}

llvm::Error verify(const Module &Unit) {
  if (!Unit.Syntax)
    return malformed("the module", "it has no syntax");
  for (const Type &Each : Unit.Types)
    if (llvm::Error Fault =
            malformed("type '" + Each.Name + "'", faultOf(Each)))
      return Fault;
  for (const Variable &Each : Unit.Variables) {
    if (!Each.Ty)
      return malformed("'" + Each.Name + "'", "it has no type");
    if (llvm::Error Fault =
            verifyTree(Unit, Each.Initializer, nullptr, Each.Name))
      return Fault;
  }
  for (const Function &Each : Unit.Functions) {
    if (llvm::Error Fault = malformed("'" + Each.Name + "'", faultOf(Each)))
      return Fault;
    if (llvm::Error Fault = verifyTree(Unit, Each.Body, &Each, Each.Name))
      return Fault;
  }
  return llvm::Error::success();
}

} // namespace mpitidy::ir
