#include "lib/engine/interpreter/Branches.h"

#include "lib/engine/interpreter/Conditions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;

/// Whether the path's constraints record all that taking this arm implies. They
/// record nothing of `a || b` being true.
static bool leavesConstraints(const ir::Node &Condition, bool Holds) {
  const ir::Node &Test = Condition.unconverted();
  if (Test.is(NodeKind::Not))
    return leavesConstraints(Test.operand(0), !Holds);
  if (!Test.is(NodeKind::And) && !Test.is(NodeKind::Or))
    return true;
  return Holds == Test.is(NodeKind::And) &&
         leavesConstraints(Test.operand(0), Holds) &&
         leavesConstraints(Test.operand(1), Holds);
}

/// Tests the condition of `If`, and takes the scenario's arm if it names one.
static Split choose(Execution &Run, const ir::Node &If) {
  State &Now = Run.Heap.Now;
  const auto *Choice = llvm::find_if(
      Run.Plan.Choices, [&](const auto &Each) { return Each.first == &If; });
  bool MayChoose = Choice != Run.Plan.Choices.end() && Now.Live &&
                   !llvm::is_contained(Run.Here.OwnChoices, *Choice);
  bool Shares =
      MayChoose && Run.Mpi.Link && !Run.Stack.openBranches().HidesCalls;
  if (Shares)
    Run.Mpi.Link->shareInput();
  Split Tested = test(Run, If.operand(0));
  Run.Here.TestedTraits |= Tested.Traits;
  if (!MayChoose || !Tested.Open.is(OpenBranches::Kind::Input))
    return Tested;
  bool Holds = Choice->second;
  Run.Here.OwnChoices.push_back(*Choice);
  if (Run.Net)
    Run.Net->noteChoice(Run.Plan.Rank, *Choice,
                        leavesConstraints(If.operand(0), Holds));
  if (Shares) {
    llvm::SaveAndRestore Taken(Now, Holds ? Now : Tested.Otherwise);
    Run.Mpi.Link->shareInput();
  }
  (Holds ? Tested.Otherwise : Now).Live = false;
  Tested.Open = {};
  return Tested;
}

/// Whether a path has jumped or exited since the branch opened. An arm that
/// aborts does neither.
static bool hasLeftSince(CallStack &Stack, const OpenBranches &Branch) {
  return Stack.root().Departed.Since >= Branch.Since ||
         llvm::any_of(Stack.top().Jumps, [&](const PendingJump &Each) {
           return Each.Under.Since >= Branch.Since;
         });
}

/// Offers the branch to the explorer as one that scenarios should decide.
static void noteInputBranch(RunResult &Ended, const ir::Node &If,
                            bool ThenLeaves, bool ElseLeaves) {
  if (ThenLeaves == ElseLeaves)
    Ended.InputBranches.insert(&If);
  else if (!llvm::is_contained(llvm::make_first_range(Ended.InputExits), &If))
    Ended.InputExits.emplace_back(&If, ElseLeaves);
}

Value runBranch(Execution &Run, const Jumps &Pending, const ir::Node &If) {
  Memory &Heap = Run.Heap;
  Split Tested = choose(Run, If);
  if (Narrator *Teller = Run.narrator(); Teller && Tested.Open)
    Teller->undecidedBranch(If, Tested.Undecided);
  auto Effects = [&] { return std::pair(Heap.version(), Run.MpiCalls); };
  auto Before = Effects();
  OpenBranches &Enclosing = Run.Stack.top().Enclosing;
  llvm::SaveAndRestore Outside(
      Enclosing,
      Enclosing | (Pending.leadsInto(If) ? Run.Here.guess() : Tested.Open));
  llvm::SaveAndRestore Deeper(Run.Here.BranchDepth, Run.Here.BranchDepth + 1);

  Value Then = Run.evaluate(If.operand(1));
  State AfterThen = std::exchange(Heap.Now, std::move(Tested.Otherwise));
  // With the first arm gone, as by aborting, the second is the only way on.
  if (!AfterThen.Live)
    Enclosing = Outside.get();
  Value Else = If.Operands.size() > 2 ? Run.evaluate(If.operand(2)) : Value();

  Value Result = AfterThen.Live ? Then : Else;
  bool Yields = If.Ty->isIntegral() || If.Ty->is(ir::TypeKind::Pointer);
  bool BothGoOn = AfterThen.Live && Heap.Now.Live;
  if (Tested.Open.is(OpenBranches::Kind::Input) &&
      (BothGoOn ? Yields || Before != Effects()
                : hasLeftSince(Run.Stack, Tested.Open)))
    noteInputBranch(Run.Ended, If, !AfterThen.Live, !Heap.Now.Live);
  if (BothGoOn)
    Result = Yields ? Heap.join(Then, Else, *If.Ty) : Value();
  Run.Mpi.Lives.traceJoin(AfterThen, &If, Heap.Now, &If);
  Heap.join(std::move(AfterThen));
  return Result;
}

} // namespace mpitidy::engine
