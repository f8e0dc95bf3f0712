#include "lib/frontend/clang/lowering/Jumps.h"

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/Scopes.h"

using namespace clang;

namespace mpitidy::frontend {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using ir::Operator;

Node *JumpLowering::labelOf(const Stmt *Marked) {
  Node *&Label = Labels[Marked];
  if (!Label) {
    const auto Here = Code.at(Marked);
    Label = Make.label(++LabelCount);
  }
  return Label;
}

void JumpLowering::place(const Stmt *Marked, Steps &Out) {
  if (PlacedLabels.insert(Marked).second)
    Out.push_back(labelOf(Marked));
}

JumpLowering::Exit JumpLowering::newExit() {
  return {++LabelCount, Code.Scopes.depth()};
}

void JumpLowering::leave(Exit *To, Steps &Out) {
  if (!To) {
    Out.push_back(Make.builtin(Builtin::Abort, {}));
    return;
  }
  To->IsUsed = true;
  Code.Scopes.unwind(To->Depth, Out);
  Out.push_back(spelled(Make.jump(To->Label)));
}

void JumpLowering::lowerGoto(const LabelDecl *To, Steps &Out) {
  const LabelStmt *Marked = To->getStmt();
  const std::size_t Depth = Code.Scopes.depthOf(Marked);
  // A path that cannot be followed ends, which keeps every check silent.
  if (Depth == 0) {
    Out.push_back(Make.builtin(Builtin::Abort, {}));
    return;
  }
  Code.Scopes.unwind(Depth, Out);
  Node *Label = labelOf(Marked);
  if (PlacedLabels.contains(Marked))
    Label->JumpedBackTo = true;
  Out.push_back(spelled(Make.jump(Label->label())));
}

// The number comes from the label's position, since the initialiser of a static
// table must get the same one.
Node *JumpLowering::labelAddress(const LabelDecl *Label) {
  return Make.integer(Label->getLocation().getRawEncoding(),
                      TypeOf.lower(Context.VoidPtrTy));
}

void JumpLowering::lowerComputedGoto(llvm::function_ref<Node *()> Address,
                                     Steps &Out) {
  const ir::Type *Ty = TypeOf.lower(Context.VoidPtrTy);
  if (!Dispatch.Target)
    Dispatch = {Make.local(Ty), ++LabelCount};
  Out.push_back(Make.lifetime(NodeKind::Declare, Dispatch.Target));
  Out.push_back(Make.store(Make.address(Dispatch.Target, Context.VoidPtrTy),
                           Address(), Ty));
  Out.push_back(spelled(Make.jump(Dispatch.Label)));
}

/// Leads from the computed jumps to each label whose address is taken. They
/// share this code, since an interpreter's would otherwise grow quadratically.
void JumpLowering::dispatch(Steps &Out) {
  llvm::SetVector<const LabelDecl *> Taken;
  forEachDescendant(Code.Source->getBody(), [&](const Stmt *S) {
    if (const auto *Address = dyn_cast<AddrLabelExpr>(S);
        Address && PlacedLabels.contains(Address->getLabel()->getStmt()))
      Taken.insert(Address->getLabel());
  });
  Out.push_back(Make.label(Dispatch.Label));
  for (const LabelDecl *Each : Taken) {
    Node *Label = labelOf(Each->getStmt());
    Label->JumpedBackTo = true;
    Node *Wanted = Make.load(Make.address(Dispatch.Target, Context.VoidPtrTy),
                             Dispatch.Target->Ty);
    Out.push_back(
        Make.when(Make.binary(Operator::Equal, Wanted, labelAddress(Each)),
                  Make.jump(Label->label())));
  }
}

void JumpLowering::finish(Steps &Out) {
  Steps Targets;
  if (Dispatch.Target)
    dispatch(Targets);
  // A label may stand in code that was not lowered. A path ends there.
  for (const Stmt *Marked : llvm::make_first_range(Labels))
    place(Marked, Targets);
  if (Targets.empty())
    return;
  const std::int64_t End = ++LabelCount;
  Out.push_back(Make.jump(End));
  Out.append(Targets);
  Out.push_back(Make.builtin(Builtin::Abort, {}));
  Out.push_back(Make.label(End));
}

} // namespace mpitidy::frontend
