// Applies the reporting rules to the runs of one scenario of one function.

#ifndef MPITIDY_CHECKS_SUPPORT_VERDICTS_CALLEVIDENCE_H
#define MPITIDY_CHECKS_SUPPORT_VERDICTS_CALLEVIDENCE_H

#include "checks/support/verdicts/Verdict.h"
#include "lib/engine/events/Observer.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace mpitidy::checks {

class CallEvidence {
public:
  /// Records what one group of checks made of one state of a call.
  void record(const engine::MpiCall &Reached, unsigned Group,
              const Fault *Found);
  /// Records a fault against the call that made the resource.
  void record(const engine::ResourceFault &Misuse, unsigned Group,
              const Fault &Found);
  void closeWorld(const engine::World &Finished);
  [[nodiscard]] bool needsMoreWorlds() const;
  [[nodiscard]] bool hasSuspects() const;
  /// Returns the faults to report, and starts afresh.
  std::vector<Verdict> decide(bool IsWholeStory);

private:
  using Case = std::pair<Context, unsigned>;

  /// All the states of one call in one world.
  struct Record {
    /// The fault of the surest state that has one, at the lowest rank.
    std::optional<Verdict> Worst;
    int Rank = 0;
    engine::Certainty Reached = engine::Certainty::CallerDependent;
    /// By position, the arguments that mattered in states with no fault.
    std::uint64_t Cleared = 0;
    bool FixesDiffer = false;
    /// The process count that the call's tables are written for, or 0.
    std::int64_t Tabulated = 0;

    /// Returns whether `Made` is the new `Worst`.
    bool take(Verdict Made, engine::Certainty Now, int AtRank);
    [[nodiscard]] bool clears(const Fault &Found) const {
      return Cleared >> Found.Blamed & 1;
    }
  };

  struct WorldEvidence {
    engine::World Of;
    llvm::MapVector<Case, Record, std::map<Case, unsigned>> Records;

    [[nodiscard]] const Record *find(const Case &Wanted) const;
    /// The record, if this world proves a fault there.
    [[nodiscard]] const Record *proof(const Case &Wanted) const;
    /// Whether the program may be right at this count, as far as `Found` goes.
    [[nodiscard]] bool isFreeOf(const Case &Wanted, const Fault &Found) const;
  };

  [[nodiscard]] std::vector<const WorldEvidence *>
  remaining(const Case &Wanted) const;
  [[nodiscard]] bool isRefuted(const Case &Wanted) const;
  [[nodiscard]] const WorldEvidence *
  failsAtEveryCount(const Case &Wanted) const;
  [[nodiscard]] const WorldEvidence *breaksItsClaim(const Case &Wanted) const;
  [[nodiscard]] Verdict verdictFrom(const WorldEvidence &Witness,
                                    const Case &Wanted) const;

  WorldEvidence Open;
  /// The symbolic run comes first.
  std::vector<WorldEvidence> Closed;
};

} // namespace mpitidy::checks

#endif
