#include "lib/engine/threads/Exchanges.h"

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/Limits.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using ir::NodeKind;
using mpi::Effect;
using Does = ir::ThreadOperation;

/// Further callees count as exchanges of the code that calls them.
constexpr unsigned MostCalleesRead = 16;

bool isExchange(const mpi::Procedure &Called) {
  return Called.IsCollective || Called.Kind == mpi::Family::PointToPoint ||
         Called.Does == Effect::Start ||
         (Called.Does >= Effect::CompleteAll &&
          Called.Does <= Effect::CompleteSome);
}

bool changesInfo(const mpi::Procedure &Called) {
  return Called.Does == Effect::InfoSet || Called.Does == Effect::InfoDelete;
}

bool needsThreadSupport(const mpi::Procedure &Called) {
  if (Called.IsForTools || !Called.ReturnsError)
    return false;
  return Called.Kind != mpi::Family::Local || Called.IsCollective ||
         Called.Does == Effect::Init || Called.Does == Effect::Finalize ||
         changesInfo(Called) ||
         llvm::any_of(Called.Parameters, [](const mpi::Parameter &Each) {
           return Each.Handle == mpi::HandleKind::Request ||
                  (Each.Handle != mpi::HandleKind::None &&
                   Each.Use != mpi::Access::In);
         });
}

namespace {

/// Reads statements in order, until one may divide the threads.
class CertainCallSearch {
public:
  explicit CertainCallSearch(analysis::ModuleIndex &Unit) : Unit(Unit) {}

  /// These return whether all threads go on, with no call found.
  bool enter(const ir::Function &Callee, unsigned Depth);
  bool visit(const ir::Node &Tree, unsigned Depth);

  llvm::SmallVector<const ir::Node *> Found;

private:
  [[nodiscard]] bool mayHoldBack(const ir::Node &Each) const;

  analysis::ModuleIndex &Unit;
  unsigned CalleesRead = 0;
};

} // namespace

bool CertainCallSearch::mayHoldBack(const ir::Node &Each) const {
  return Each.is(ir::Builtin::Thread) || Each.is(NodeKind::Return) ||
         Each.is(NodeKind::Goto) || Each.is(NodeKind::IndirectCall) ||
         (Each.is(NodeKind::Call) &&
          Unit.Link.effectsOf(Each.Callee)
              .has(link::Trait::UsesThreads | link::Trait::CallsUnknown));
}

bool CertainCallSearch::enter(const ir::Function &Callee, unsigned Depth) {
  return Callee.IsDefined && !Unit.Link.effectsOf(&Callee).NeverReturns &&
         ++CalleesRead <= MostCalleesRead && Unit.load(Callee) &&
         !Callee.IsOpaqueToCallers && !Callee.HasGaps &&
         visit(*Callee.Body, Depth + 1);
}

bool CertainCallSearch::visit(const ir::Node &Tree, unsigned Depth) {
  if (Depth > limits::Nesting)
    return false;
  // A loop that counts is taken to run.
  const bool Branches =
      Tree.is(NodeKind::If) || Tree.is(NodeKind::And) ||
      Tree.is(NodeKind::Or) || Tree.is(NodeKind::Try) ||
      (Tree.is(NodeKind::Loop) && !Tree.operand(2).is(NodeKind::Update));
  for (const ir::Node *Each :
       llvm::ArrayRef(Tree.Operands)
           .take_front(Branches ? 1 : Tree.Operands.size()))
    if (!visit(*Each, Depth + 1))
      return false;
  if (Branches)
    return !ir::anyNode(
        Tree, [&](const ir::Node &Each) { return mayHoldBack(Each); });
  if (const mpi::Procedure *Called =
          Tree.is(NodeKind::MpiCall) ? Unit.procedure(Tree) : nullptr;
      Called && needsThreadSupport(*Called)) {
    Found.push_back(&Tree);
    return false;
  }
  if (Tree.is(NodeKind::Call) &&
      Unit.Link.effectsOf(Tree.Callee).has(link::Trait::Communicates)) {
    enter(*Tree.Callee, Depth);
    if (!Found.empty()) {
      Found.push_back(&Tree);
      return false;
    }
  }
  return !mayHoldBack(Tree) && !Tree.is(ir::Builtin::Abort) &&
         !Tree.is(ir::Builtin::Exit);
}

llvm::SmallVector<const ir::Node *>
findCertainCall(analysis::ModuleIndex &Unit, const ir::Function &Callee) {
  CertainCallSearch Search(Unit);
  Search.enter(Callee, 0);
  return std::move(Search.Found);
}

Exchanges::Exchanges(analysis::ModuleIndex &Unit, const ir::Node &Region) {
  for (const ir::Node *Each : Region.Operands)
    visit(Unit, *Each, nullptr, /*IsRepeated=*/false, 0);
}

void Exchanges::visit(analysis::ModuleIndex &Unit, const ir::Node &Tree,
                      const ir::Node *Owner, bool IsRepeated, unsigned Depth) {
  if (Depth > limits::Nesting) {
    Owners.insert(nullptr);
    return;
  }
  if (ir::isRegion(Tree)) {
    const ir::Node &Opening = Tree.operand(0);
    if (ir::threadOperationOf(Opening) <= Does::Task) {
      Owner = &Opening;
      if (!Opened.insert(Owner).second || IsRepeated)
        Repeated.insert(Owner);
    }
  }
  for (const ir::Node *Each : Tree.Operands)
    visit(Unit, *Each, Owner, IsRepeated || Tree.is(NodeKind::Loop), Depth + 1);

  if (const mpi::Procedure *Called =
          Tree.is(NodeKind::MpiCall) ? Unit.procedure(Tree) : nullptr) {
    CallsMpi |= needsThreadSupport(*Called);
    if (!isExchange(*Called))
      return;
    const std::optional<unsigned> Comm = Called->find(mpi::Role::Comm);
    PlainCollectives +=
        Called->IsCollective && Comm &&
        Tree.operand(*Comm).unconverted().is(NodeKind::MpiConstant);
  } else if (Tree.is(NodeKind::Call) || Tree.is(NodeKind::IndirectCall)) {
    const link::Effects &Effects = Unit.Link.effectsOf(Tree.Callee);
    if (!Effects.mayCommunicate())
      return;
    CallsMpi |= Effects.has(link::Trait::Communicates) ||
                Tree.is(NodeKind::IndirectCall);
    if (Effects.has(link::Trait::Communicates) && Tree.Callee->IsDefined &&
        Effects.Weight <= limits::LightMpiCallWeight &&
        ++CalleesRead <= MostCalleesRead && Unit.load(*Tree.Callee)) {
      visit(Unit, *Tree.Callee->Body, Owner, IsRepeated, Depth + 1);
      return;
    }
  } else {
    return;
  }
  ++Calls;
  Owners.insert(Owner);
}

bool Exchanges::areInOrder() const {
  auto AllAre = [&](Does Kind, std::int64_t Given) {
    return llvm::all_of(Owners, [&](const ir::Node *Each) {
      return ir::is(*Each, Kind) &&
             ir::literalValue(&Each->operand(0).unconverted()) == Given;
    });
  };
  if (Owners.contains(nullptr))
    return false;
  if (AllAre(Does::Masked, 0) || AllAre(Does::Single, 1))
    return true;
  // The repetitions of one collective are alike, whichever comes first.
  return Owners.size() == 1 && !ir::is(**Owners.begin(), Does::Parallel) &&
         (!Repeated.contains(*Owners.begin()) ||
          (Calls == 1 && PlainCollectives == 1));
}

} // namespace mpitidy::engine
