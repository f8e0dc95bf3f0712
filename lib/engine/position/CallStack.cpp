#include "lib/engine/position/CallStack.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

OpenBranches Frame::openBranches() const {
  OpenBranches Open = Enclosing | Departed;
  for (const PendingJump &Each : Jumps)
    Open |= Each.Under;
  return Open;
}

PendingJump *Frame::jumpTo(std::int64_t Label) {
  PendingJump *Found = llvm::find_if(
      Jumps, [&](const PendingJump &Each) { return Each.Label == Label; });
  return Found == Jumps.end() ? nullptr : Found;
}

void CallStack::push(const ir::Function *Of, const ir::Node *Site,
                     unsigned Moment) {
  Frames.push_back({Of, Moment});
  if (Site)
    Sites.push_back(Site);
}

void CallStack::pop(const ir::Node *Site) {
  assert(!top().Enclosing && "each branch is closed before its function ends");
  assert(!top().jumpTo(PendingJump::ReturnLabel) &&
         "the paths that returned have been joined");
  assert((!Site || Sites.back() == Site) && "calls end in reverse order");
  Frames.pop_back();
  if (Site)
    Sites.pop_back();
}

bool CallStack::contains(const ir::Function &Callee) const {
  return llvm::any_of(Frames,
                      [&](const Frame &Each) { return Each.Of == &Callee; });
}

OpenBranches CallStack::openBranches() const {
  OpenBranches Open;
  for (const Frame &Each : Frames)
    Open |= Each.openBranches();
  return Open;
}

OpenBranches CallStack::enclosingBranches() const {
  OpenBranches Open;
  for (const Frame &Each : Frames)
    Open |= Each.Enclosing;
  return Open;
}

} // namespace mpitidy::engine
