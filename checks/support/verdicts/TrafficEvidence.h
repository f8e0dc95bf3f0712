// Applies the reporting rules to the faults between the ranks of one scenario.

#ifndef MPITIDY_CHECKS_SUPPORT_VERDICTS_TRAFFICEVIDENCE_H
#define MPITIDY_CHECKS_SUPPORT_VERDICTS_TRAFFICEVIDENCE_H

#include "checks/support/verdicts/Verdict.h"

#include <set>

namespace mpitidy::checks {

class TrafficEvidence {
public:
  /// Records what the checks made of one world.
  void record(const engine::World &Finished, std::vector<Fault> Faults);
  [[nodiscard]] bool hasFaults() const;
  /// The faults to report if no other world is heard.
  [[nodiscard]] std::vector<Verdict> decide(bool IsWholeStory,
                                            unsigned Group) const;
  /// Whether those would include one that no count is free of.
  [[nodiscard]] bool failsEverywhere() const;

private:
  struct WorldEvidence {
    engine::World Of;
    std::vector<Fault> Faults;
    /// The calls that some rank came to.
    std::set<ir::Position> Reached;
    bool NeedsInput = false;
    bool IsWholeProgram = false;

    [[nodiscard]] bool reaches(const Fault &Found) const {
      return Reached.contains(Found.Culprit->Where.Begin);
    }
  };

  /// How much speaks for a fault, from least to most.
  enum class Weight : std::uint8_t {
    None,
    /// No count is free of faults, but they have different ones.
    AmongOthers,
    /// The code claims to work at the count at which it fails.
    BrokenClaim,
    Unanimous,
  };

  [[nodiscard]] Weight weigh(const WorldEvidence &Witness, const Fault &Found,
                             bool IsWholeStory) const;

  /// Of the counts that the program may be meant for.
  std::vector<WorldEvidence> Heard;
};

} // namespace mpitidy::checks

#endif
