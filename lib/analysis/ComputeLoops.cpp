#include "lib/analysis/ComputeLoops.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Search.h"
#include "lib/ir/Threads.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis {

using ir::Builtin;
using ir::NodeKind;

/// Bounds the recursion of the search. Deeper code is taken to change more than
/// reals.
constexpr unsigned DeepestTree = 200;

struct ComputeLoops::Effects : Changes {
  llvm::SmallVector<std::int64_t> Labels;
  llvm::SmallVector<std::int64_t> Jumps;
  bool Returns = false;
};

static bool isReal(const ir::Type &Ty) {
  return withoutArrays(Ty).is(ir::TypeKind::Real) ||
         withoutArrays(Ty).is(ir::TypeKind::Complex);
}

/// Whether it leads from a variable through members, subscripts and loads
/// alone.
static bool isPath(const ir::Node &Tree) {
  const ir::Node *Part = &Tree;
  while (Part->is(NodeKind::Member) || Part->is(NodeKind::Index) ||
         Part->is(NodeKind::Load) || Part->is(Builtin::ListData) ||
         (Part->is(NodeKind::Convert) &&
          Part->operand(0).Ty->is(ir::TypeKind::Pointer)))
    Part = &Part->operand(0);
  return Part->is(NodeKind::Address);
}

static void addOnce(llvm::SmallVector<const ir::Node *> &All,
                    const ir::Node &Next,
                    bool (*AreAlike)(const ir::Node &, const ir::Node &)) {
  // Equal ones are mostly neighbours.
  constexpr std::size_t MostCompared = 16;
  if (llvm::none_of(
          llvm::ArrayRef(All).take_back(MostCompared),
          [&](const ir::Node *Each) { return AreAlike(*Each, Next); }))
    All.push_back(&Next);
}

static bool addStore(const ir::Node &Store, ComputeLoops::Changes &Found) {
  if (const ir::Variable *Var = variableWrittenBy(Store);
      Var && !Var->IsGlobal) {
    if (!llvm::is_contained(Found.Scalars, Var))
      Found.Scalars.push_back(Var);
  } else if (isPath(Store.operand(0))) {
    addOnce(Found.Stores, Store, [](const ir::Node &A, const ir::Node &B) {
      return A.Ty == B.Ty && ir::isSameTree(A.operand(0), B.operand(0));
    });
  } else {
    return false;
  }
  const ir::Node &Stored = Store.operand(1).unconverted();
  if (Store.is(NodeKind::Update) || Stored.is(NodeKind::Integer))
    return true;
  if (isPath(Stored))
    addOnce(Found.Copied, Stored, ir::isSameTree);
  else
    Found.LosesPointer |= !Store.Ty->is(ir::TypeKind::Integer) &&
                          !Store.Ty->is(ir::TypeKind::Bool);
  return true;
}

/// Returns false at the first thing that the engine would have to follow.
bool ComputeLoops::collect(const ir::Node &Tree, Effects &Found,
                           unsigned Depth) {
  switch (Tree.Kind) {
  case NodeKind::Store:
  case NodeKind::Update:
    if (!isReal(*Tree.Ty) && !addStore(Tree, Found))
      return false;
    break;
  case NodeKind::Label:
    Found.Labels.push_back(Tree.label());
    break;
  case NodeKind::Goto:
    Found.Jumps.push_back(Tree.label());
    break;
  case NodeKind::Return:
    Found.Returns = true;
    break;
  case NodeKind::Call:
    if (!Link.effectsOf(Tree.Callee).changesOnlyReals())
      return false;
    break;
  case NodeKind::Builtin:
    if ((Tree.is(Builtin::Fill) || Tree.is(Builtin::Pack)) &&
        isReal(*Tree.Element))
      break;
    if (Tree.is(Builtin::Thread) &&
        !ir::startsThread(ir::threadOperationOf(Tree)))
      break;
    if (!Tree.is(Builtin::Pure) && !Tree.is(Builtin::ListData) &&
        !Tree.is(Builtin::ListSize) && !Tree.is(Builtin::Read))
      return false;
    break;
  case NodeKind::Unknown:
    // Code out of view may keep a handle, or a pointer that it may also yield.
    if (llvm::any_of(Tree.Operands, [&](const ir::Node *Operand) {
          return Operand->Ty->is(ir::TypeKind::Handle) ||
                 Tree.Ty->is(ir::TypeKind::Pointer);
        }))
      return false;
    break;
  case NodeKind::IndirectCall:
  case NodeKind::MpiCall:
    return false;
  default:
    break;
  }
  return Depth < DeepestTree &&
         llvm::all_of(
             Tree.Operands,
             [&](const ir::Node *Operand) {
               return collect(*Operand, Found, Depth + 1);
             });
}

const ComputeLoops::Changes *ComputeLoops::analyze(const ir::Node &Loop) {
  auto [Known, IsNew] = Loops.try_emplace(&Loop);
  if (!IsNew)
    return Known->second.get();
  if (Effects Found; collect(Loop, Found, 0) && !Found.Returns &&
                     llvm::all_of(Found.Jumps, [&](std::int64_t Label) {
                       return llvm::is_contained(Found.Labels, Label);
                     }))
    Known->second = std::make_unique<Changes>(static_cast<Changes &>(Found));
  return Known->second.get();
}

const ComputeLoops::Changes *ComputeLoops::changesBy(const ir::Node &Loop) {
  const Changes *Found = analyze(Loop);
  return Found && !Found->LosesPointer ? Found : nullptr;
}

const ComputeLoops::Variables *
ComputeLoops::scalarsChangedBy(const ir::Node &Loop) {
  const Changes *Found = analyze(Loop);
  return Found && Found->Stores.empty() ? &Found->Scalars : nullptr;
}

} // namespace mpitidy::analysis
