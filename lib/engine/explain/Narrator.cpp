#include "lib/engine/explain/Narrator.h"

#include "lib/engine/explain/Arguments.h"
#include "lib/ir/Search.h"

#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::engine {

using ir::NodeKind;
using llvm::formatv;

void Narrator::mpiCall(const MpiCall &Reached) {
  Unknowns Why(Log, *Heap.Algebra.Origins, Plan.Processes == 0);
  std::string Text = Log.mpiName(Reached.Called.Name, Reached.Site) + "(" +
                     describeArguments(Reached, Heap, Log, Why) + ")";
  if (!Reached.Context.Stack.empty())
    Text += ", via " + Log.line(*Reached.Context.Stack.front());
  Log.note(Reached.Site, Text, Why.sentences());
}

void Narrator::unfollowedCall(const ir::Node &Site, Cause::Kind Obstacle) {
  Log.note(Site,
           describeObstacle(Log, {Obstacle, &Site}) + ", and may communicate");
}

void Narrator::undecided(const ir::Node &Statement,
                         llvm::ArrayRef<Integer> Parts,
                         llvm::StringRef Consequence) {
  const ir::Node &Condition = Statement.operand(0);
  std::string Text =
      Condition.Where == Statement.Where ? "" : Log.quote(Condition.Where);
  Unknowns Why(Log, *Heap.Algebra.Origins, Plan.Processes == 0);
  for (const Integer &Each : Parts)
    Why.explain(Each, "a value in it");
  Log.note(Statement,
           (Text.empty() ? "the condition" : Text) + " is not decided, so " +
               Consequence,
           Why.sentences());
}

void Narrator::undecidedBranch(const ir::Node &If,
                               llvm::ArrayRef<Integer> Parts) {
  bool MaySkipMpi = If.Owner && If.Owner->ReachesMpi;
  if (ir::anyNode(If, [&](const ir::Node &Each) {
        bool Leaves = Each.is(NodeKind::Return) || Each.is(NodeKind::Goto) ||
                      Each.is(ir::Builtin::Exit) || Each.is(ir::Builtin::Abort);
        return Each.is(NodeKind::MpiCall) || (Leaves && MaySkipMpi) ||
               (Each.Callee && Each.Callee->ReachesMpi);
      }))
    undecided(If, Parts, "both arms are run");
}

void Narrator::undecidedLoop(const ir::Node &Loop,
                             llvm::ArrayRef<Integer> Parts) {
  if (Unit.effectsOf(Loop).CallsMpi)
    undecided(Loop, Parts, "the loop is taken to run, and is then summarized");
}

void Narrator::summarizedLoop(const ir::Node &Loop, std::int64_t Unrolled,
                              llvm::StringRef Why) {
  if (Unit.effectsOf(Loop).CallsMpi)
    Log.note(Loop, formatv("the loop is summarized after iteration {0}, as {1}",
                           Unrolled, Why));
}

void Narrator::outOfSteps(const ir::Node &At, bool IsTooDeep) {
  if (std::exchange(HasRunOut, true))
    return;
  if (IsTooDeep)
    Log.note(At, "the run ends here, as the code is nested too deeply");
  else
    Log.note(At, formatv("the run ends here, as its {0} steps are spent",
                         Plan.Budget));
}

} // namespace mpitidy::engine
