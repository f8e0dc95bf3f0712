// Counts the steps of one run against its budget.

#ifndef MPITIDY_LIB_ENGINE_POSITION_STEPBUDGET_H
#define MPITIDY_LIB_ENGINE_POSITION_STEPBUDGET_H

#include "lib/engine/Limits.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mpitidy::engine {

/// A run economises once half of its budget is gone: it follows no more calls
/// and unrolls no more loops, so that it can still reach its end.
class StepBudget {
public:
  explicit StepBudget(std::uint64_t Limit)
      : Limit(Limit), EconomizeFrom(Limit / 2) {}

  /// Takes the step for one node, and returns whether the run may go on.
  [[nodiscard]] bool takeStep() {
    IsSpent |= ++Steps > Limit;
    return !IsSpent;
  }
  /// Charges for copying or joining a state with this many objects.
  void chargeForState(std::size_t Objects) {
    Steps += Objects / limits::ObjectsPerStep;
  }
  /// Ends the run at its next step.
  void spend() { IsSpent = true; }

  [[nodiscard]] std::uint64_t steps() const { return Steps; }
  [[nodiscard]] bool isSpent() const { return IsSpent; }
  /// The steps until the run has to economise; negative once it is past that.
  [[nodiscard]] std::int64_t stepsToSpare() const {
    return static_cast<std::int64_t>(EconomizeFrom - Steps);
  }

  /// Calls `Run`, and economises in it after `Allowed` steps at the latest.
  void ration(std::uint64_t Allowed, llvm::function_ref<void()> Run);
  /// Calls `Run` on the separate budget for probes, if any of that is left.
  void probe(llvm::function_ref<void()> Run);
  [[nodiscard]] bool isProbing() const { return IsProbing; }

private:
  std::uint64_t Limit;
  std::uint64_t EconomizeFrom;
  std::uint64_t Steps = 0;
  std::uint64_t ProbeSteps = 0;
  bool IsSpent = false;
  bool IsProbing = false;
};

} // namespace mpitidy::engine

#endif
