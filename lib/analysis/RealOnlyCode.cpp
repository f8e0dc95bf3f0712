#include "lib/analysis/RealOnlyCode.h"

#include "lib/analysis/AccessPath.h"
#include "lib/ir/Threads.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::analysis {

using ir::Builtin;
using ir::NodeKind;

/// Bounds the recursion of the search. Deeper code is taken to change more than
/// reals.
constexpr unsigned DeepestTree = 200;

struct RealOnlyCode::Effects {
  Variables Changed;
  llvm::SmallVector<std::int64_t> Labels;
  llvm::SmallVector<std::int64_t> Jumps;
  bool Returns = false;
};

static bool isReal(const ir::Type &Ty) {
  return withoutArrays(Ty).is(ir::TypeKind::Real) ||
         withoutArrays(Ty).is(ir::TypeKind::Complex);
}

/// Returns false at the first thing that the engine would have to follow.
bool RealOnlyCode::collect(const ir::Node &Tree, Effects &Found,
                           unsigned Depth) {
  switch (Tree.Kind) {
  case NodeKind::Store:
  case NodeKind::Update:
    if (!isReal(*Tree.Ty)) {
      const ir::Variable *Var = variableWrittenBy(Tree);
      if (!Var || Var->IsGlobal)
        return false;
      if (!llvm::is_contained(Found.Changed, Var))
        Found.Changed.push_back(Var);
    }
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

const RealOnlyCode::Variables *
RealOnlyCode::scalarsChangedBy(const ir::Node &Loop) {
  auto [Known, IsNew] = Loops.try_emplace(&Loop);
  Effects Found;
  if (IsNew && collect(Loop, Found, 0) && !Found.Returns &&
      llvm::all_of(Found.Jumps, [&](std::int64_t Label) {
        return llvm::is_contained(Found.Labels, Label);
      }))
    Known->second = Found.Changed;
  return Known->second ? &*Known->second : nullptr;
}

} // namespace mpitidy::analysis
