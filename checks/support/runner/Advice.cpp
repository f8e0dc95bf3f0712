#include "checks/support/runner/Advice.h"

#include "checks/support/runner/Analysis.h"
#include "lib/analysis/Guards.h"
#include "lib/ir/Search.h"

namespace mpitidy::checks {

/// Code that sets a program up lies only a few calls below `main`, and each
/// caller that is looked at may cost the loading of a unit. This also ends the
/// search in a recursion.
constexpr unsigned MostCallers = 12;

bool onlyAdvises(llvm::StringRef Check) {
  return Check == "mpi-portability" || Check == "mpi-deprecated";
}

/// Whether a program calls the function, and none does so in a loop or through
/// a pointer.
static bool isUnrepeated(const ir::Function &Callee, link::Linker &Link,
                         unsigned &Budget) {
  if (Callee.IsEntry || Callee.IsStartup)
    return true;
  const link::Definition *Defined = Link.definitionOf(Callee);
  if (!Defined || Defined->IsInTable)
    return false;
  const auto Callers = Link.View.callersOf(*Defined);
  if (Callers.empty() ||
      llvm::any_of(Defined->Callers, [](const link::Caller &Each) {
        return Each.Call->Is == link::CallSummary::Kind::AddressTaken ||
               Each.Call->Is == link::CallSummary::Kind::Virtual;
      }))
    return false;
  for (const link::Definition *Each : Callers) {
    if (Budget == 0)
      return false;
    --Budget;
    const ir::Function *Caller = Link.load(*Each);
    if (!Caller || !Caller->Body || Caller->HasGaps)
      return false;
    llvm::SmallVector<const ir::Node *> Calls;
    ir::forEachNode(*Caller->Body, [&](const ir::Node &Call) {
      if (Call.is(ir::NodeKind::Call) && Call.Callee == &Callee)
        Calls.push_back(&Call);
    });
    if (Calls.empty() || analysis::isInLoop(Calls) ||
        !isUnrepeated(*Caller, Link, Budget))
      return false;
  }
  return true;
}

bool isAdvice(const Candidate &Reported, link::Linker &Link) {
  if (Reported.Found.Check != "mpi-handle-leak")
    return onlyAdvises(Reported.Found.Check);
  // A run of a whole program shows only one of the ways to the call.
  unsigned Budget = MostCallers;
  const ir::Node *Made = Reported.Where.empty() ? nullptr : Reported.Where[0];
  return Made && Made->Owner && !analysis::isInLoop(Made) &&
         isUnrepeated(*Made->Owner, Link, Budget);
}

} // namespace mpitidy::checks
