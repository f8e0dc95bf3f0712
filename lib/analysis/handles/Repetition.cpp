#include "lib/analysis/handles/Repetition.h"

#include "lib/analysis/AccessPath.h"
#include "lib/analysis/LanguageTraits.h"
#include "lib/ir/Search.h"
#include "lib/link/summary/Endings.h"

#include "llvm/ADT/DenseSet.h"

namespace mpitidy::analysis {

using ir::Node;
using ir::NodeKind;
using Chain = std::vector<const Node *>;

/// A time loop lies only a few calls above what it repeats, and each caller
/// that is looked at may cost the loading of a unit.
constexpr unsigned LevelsUp = 3;
constexpr unsigned MostCallers = 4;

Nesting::Nesting(const ir::Function &Owner) {
  std::vector<const Node *> All;
  ir::forEachNode(*Owner.Body, [&](const Node &Each) {
    All.push_back(&Each);
    for (const Node *Operand : Each.Operands)
      Parents.try_emplace(Operand, &Each);
  });
  for (const Node *Each : llvm::reverse(All))
    if (Each->is(NodeKind::Return) || Each->is(NodeKind::Goto) ||
        Each->is(NodeKind::Label) ||
        llvm::any_of(Each->Operands, [&](const Node *Operand) {
          return WithJumps.contains(Operand);
        }))
      WithJumps.insert(Each);
}

Ancestry::Ancestry(const Node &Call, const Nesting &Whole) : Whole(Whole) {
  for (const Node *Each = &Call; Each; Each = Whole.Parents.lookup(Each))
    Nodes.push_back(Each);
}

const Node *Ancestry::loop() const {
  const auto *Found = llvm::find_if(
      Nodes, [](const Node *Each) { return link::isRepeating(*Each); });
  return Found == Nodes.end() ? nullptr : *Found;
}

const Node &Ancestry::sharedWith(const Ancestry &Other) const {
  return **std::ranges::find_first_of(Nodes, Other.Nodes);
}

llvm::SmallVector<const Node *> Ancestry::guardsIn(const Node &Scope) const {
  llvm::SmallVector<const Node *> Found;
  for (auto [Inner, Outer] : llvm::zip(Nodes, llvm::drop_begin(Nodes))) {
    if (Inner == &Scope)
      break;
    if (link::isBranch(*Outer) && Inner != &Outer->operand(0))
      Found.push_back(Outer);
  }
  return Found;
}

/// Whether its function stores the error code of an MPI call in the variable.
static bool getsErrorCode(const Node &Named) {
  auto IsStore = [&](const Node *Each) {
    return variableWrittenBy(*Each) == Named.Var;
  };
  // A binding with an error argument has that store right after the call.
  auto IsCallAndStore = [&](const Node *One, const Node *Next) {
    return One->is(NodeKind::MpiCall) && IsStore(Next);
  };
  const bool HasArgument = traitsOf(Named).HasErrorArgument;
  return ir::anyNode(*Named.Owner->Body, [&](const Node &Each) {
    return (IsStore(&Each) &&
            Each.operand(1).unconverted().is(NodeKind::MpiCall)) ||
           (HasArgument &&
            std::ranges::adjacent_find(Each.Operands, IsCallAndStore) !=
                Each.Operands.end());
  });
}

/// Whether the condition has an MPI call in it, or only reads error codes.
static bool testsErrorCode(const Node &Condition) {
  return ir::anyNode(
             Condition,
             [](const Node &Each) { return Each.is(NodeKind::MpiCall); }) ||
         !ir::anyNode(Condition, [](const Node &Each) {
           return Each.is(NodeKind::Call) || (Each.Var && !getsErrorCode(Each));
         });
}

bool mayTestOutcome(const Node &Condition) {
  auto IsCall = [](const Node &Each) {
    return Each.is(NodeKind::Call) || Each.is(NodeKind::IndirectCall) ||
           Each.is(NodeKind::MpiCall) || Each.is(NodeKind::Unknown) ||
           (Each.is(NodeKind::Builtin) && !Each.is(ir::Builtin::ListSize));
  };
  auto GetsOutcome = [&](const ir::Variable &Var, const Node &Each) {
    if (Each.is(NodeKind::Store))
      return AccessPath(Each.operand(0)).variable() == &Var &&
             ir::anyNode(Each.operand(1), IsCall);
    return Each.is(NodeKind::Call) &&
           llvm::any_of(Each.Operands, [&](const Node *Given) {
             return Given->Ty->is(ir::TypeKind::Pointer) &&
                    AccessPath(*Given).variable() == &Var;
           });
  };
  return ir::anyNode(Condition, [&](const Node &Part) {
    return IsCall(Part) ||
           (Part.Var && (getsErrorCode(Part) ||
                         ir::anyNode(*Part.Owner->Body, [&](const Node &Each) {
                           return GetsOutcome(*Part.Var, Each);
                         })));
  });
}

/// Adds the labels that the statement may jump to and does not hold, with -1
/// for a return.
static void addJumps(const Node &Statement,
                     llvm::DenseSet<std::int64_t> &Pending) {
  if (Statement.is(NodeKind::Return))
    Pending.insert(-1);
  else if (Statement.is(NodeKind::Goto))
    Pending.insert(Statement.label());
  else if (Statement.is(NodeKind::Label))
    Pending.erase(Statement.label());
  else if (!Statement.is(NodeKind::If) || !testsErrorCode(Statement.operand(0)))
    for (const Node *Each : Statement.Operands)
      addJumps(*Each, Pending);
}

bool Ancestry::mayBeSkippedIn(const Node &Scope) const {
  llvm::DenseSet<std::int64_t> Pending;
  for (const auto *Outer = llvm::find(Nodes, &Scope);
       Outer != Nodes.end() && Outer != Nodes.begin(); --Outer)
    for (const Node *Each : (*Outer)->Operands) {
      if (Each == *std::prev(Outer))
        break;
      if (Whole.WithJumps.contains(Each))
        addJumps(*Each, Pending);
    }
  return !Pending.empty();
}

/// Whether `Scope` may change the pointer that `Load` reads.
static bool mayMove(const Node &Load, const Node &Scope) {
  const ir::Variable *Pointer = variableReadBy(Load);
  auto IsPointer = [&](const Node *Given) { return Given->Var == Pointer; };
  // Any callee may change a pointer that is not a local.
  return !Pointer || Pointer->IsGlobal ||
         ir::anyNode(Scope, [&](const Node &Each) {
           return !Each.is(NodeKind::Load) &&
                  llvm::any_of(Each.Operands, IsPointer);
         });
}

/// Whether the address may be another one each time that `Scope` runs.
static bool mayVary(const AccessPath &Address, const Node &Scope) {
  using Kind = AccessPath::Step::Kind;
  auto Varies = [&](const AccessPath::Step &Each) {
    if (Each.is(Kind::Subscript))
      return !link::constantStep(*Each.At);
    return Each.is(Kind::Load) ? mayMove(*Each.At, Scope)
                               : !Each.is(Kind::Member);
  };
  return !Address.variable() || llvm::any_of(Address.steps(), Varies) ||
         ir::anyNode(Scope, [&](const Node &Each) {
           return Each.is(NodeKind::Declare) && Each.Var == Address.variable();
         });
}

static Chain findRepetition(link::Linker &Link, const Node &Call,
                            const Node &Address, unsigned LevelsLeft);

/// `Base` is the global or the parameter through which `Callee` finds the
/// memory at `Address`.
static Chain findInCallers(link::Linker &Link, const ir::Function &Callee,
                           const Node &Address, const ir::Variable &Base,
                           unsigned LevelsLeft) {
  const auto Callers = Link.View.callersOf(*Link.definitionOf(Callee));
  for (const link::Definition *Each :
       llvm::ArrayRef(Callers).take_front(MostCallers)) {
    const ir::Function *Caller = Link.load(*Each);
    Chain Found;
    if (Caller && !Caller->MayLackJumps)
      ir::anyNode(*Caller->Body, [&](const Node &Call) {
        if (Call.is(NodeKind::Call) && Call.Callee == &Callee &&
            (Base.IsGlobal || Base.Slot < Call.Operands.size()))
          Found = findRepetition(
              Link, Call, Base.IsGlobal ? Address : Call.operand(Base.Slot),
              LevelsLeft);
        return !Found.empty();
      });
    if (!Found.empty())
      return Found;
  }
  return {};
}

static Chain findRepetition(link::Linker &Link, const Node &Call,
                            const Node &Address, unsigned LevelsLeft) {
  const ir::Function &Owner = *Call.Owner;
  const Nesting Whole(Owner);
  const Ancestry Around(Call, Whole);
  const Node &Scope = Around.loop() ? *Around.loop() : *Owner.Body;
  const AccessPath Path(Address);
  if (!Around.isCertainIn(Scope) || mayVary(Path, Scope))
    return {};
  Chain Found;
  const ir::Variable &Base = *Path.variable();
  if (Around.loop())
    Found.push_back(&Scope);
  else if (LevelsLeft > 0 &&
           (Base.IsGlobal || Base.Slot < Owner.ParameterCount))
    Found = findInCallers(Link, Owner, Address, Base, LevelsLeft - 1);
  if (!Found.empty())
    Found.insert(Found.begin(), &Call);
  return Found;
}

Chain findRepetition(link::Linker &Link, const Node &Call,
                     const Node &Address) {
  return findRepetition(Link, Call, Address, LevelsUp);
}

} // namespace mpitidy::analysis
