// A run's tests, choices and assumptions on its way to the current node.

#ifndef MPITIDY_LIB_ENGINE_POSITION_CURRENTPATH_H
#define MPITIDY_LIB_ENGINE_POSITION_CURRENTPATH_H

#include "lib/engine/events/Path.h"
#include "lib/engine/matching/Network.h"
#include "lib/engine/position/CallStack.h"
#include "lib/engine/runtime/CallAlternatives.h"

namespace mpitidy::engine {

class CurrentPath final : public Path {
public:
  CurrentPath(const CallStack &Stack, RunResult &Ended, const Network *Net)
      : Stack(Stack), Ended(Ended), Net(Net) {}

  [[nodiscard]] CallContext context() const override;
  [[nodiscard]] bool followsFrom(const Status &Earlier,
                                 bool PastReturns) const override;
  [[nodiscard]] unsigned moment() const override { return Moment; }
  [[nodiscard]] Certainty certainty() const;

  /// Returns a moment that is later than all before.
  unsigned nextMoment() { return ++Moment; }
  /// Opens a branch about whose condition nothing is known.
  [[nodiscard]] OpenBranches guess() {
    return OpenBranches::at(nextMoment(), OpenBranches::Kind::Opaque);
  }
  /// The program may end here in code that is not followed, or on a condition
  /// that is not known.
  void mayStopUnseen();
  /// The paths with these constraints end here, or may. With `ByValue`, a value
  /// that an earlier join made may decide which.
  void noteStop(const Constraints &Known, bool ByValue = false);
  /// The places so far at which some paths may have stopped, oldest first.
  [[nodiscard]] llvm::ArrayRef<Stop> stops() const { return Stopped; }
  /// Records in the arm whether paths have stopped since it began.
  void close(Arm &Taken) const { Taken.IsNarrowed |= Taken.Stops != Stops; }

  /// The choices of the scenario that this rank has made.
  Scenario OwnChoices;
  /// The traits of all the conditions that `if` statements have tested.
  std::uint8_t TestedTraits = 0;
  /// `FromSize` inside a loop that the size bounds, and otherwise 0.
  std::uint8_t LoopTraits = 0;
  /// See the members of `CallContext` with these names.
  std::size_t Premise = 0;
  bool RankWasBounded = false;
  /// The number of branches around the current node, decided ones included.
  unsigned BranchDepth = 0;
  /// The moment at which the innermost loop began, or 0 outside loops.
  unsigned LoopEnteredAt = 0;
  /// The number of calls of `noteStop`.
  unsigned Stops = 0;
  /// The opaque branches that a symbolic run has met.
  llvm::DenseSet<const ir::Node *> GuardsMet;

private:
  [[nodiscard]] const Scenario &choices() const;

  const CallStack &Stack;
  RunResult &Ended;
  const Network *Net;
  unsigned Moment = 0;
  std::vector<Stop> Stopped;
  bool ScenarioMayHaveStopped = false;
};

} // namespace mpitidy::engine

#endif
