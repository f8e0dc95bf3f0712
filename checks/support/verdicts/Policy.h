// Decides which faults are reported. "What is reported" in docs/architecture.md
// states the same rules in prose.

#ifndef MPITIDY_CHECKS_SUPPORT_VERDICTS_POLICY_H
#define MPITIDY_CHECKS_SUPPORT_VERDICTS_POLICY_H

#include "checks/support/verdicts/Evidence.h"

#include <functional>

namespace mpitidy::checks {

/// The principle under which a fault is dropped.
enum class Principle : std::uint8_t {
  DefiniteOnly,
  ProcessCounts,
  WorldsOverrule,
  ClosedWorld,
  OneWarning,
};

/// The principle's heading in the documentation.
llvm::StringRef titleOf(Principle Applied);

struct Drop {
  Principle Under = Principle::DefiniteOnly;
  /// A clause for `--trace`.
  llvm::StringRef Reason;
  /// The reason is an unknown condition, which `--trace` should name.
  bool BlamesCondition = false;
};

/// The evidence keeps one fault for each subject. This is why the others go.
constexpr Drop Superseded{Principle::OneWarning,
                          "another fault or state of this call is reported"};

/// Why one state of a run is no evidence, either for a fault or against it.
std::optional<Drop> dismissState(const engine::CallContext &State,
                                 const engine::RunPlan &Run);
/// Why a fault at a call is no evidence. The call's later checks then run as if
/// it had not been found.
std::optional<Drop> dismissFault(const Fault &Found,
                                 const engine::CallContext &State);
/// Why a misuse of a resource is no evidence. The engine then goes on following
/// the resource.
std::optional<Drop> dismissMisuse(engine::Doubt Doubted);
/// How certain a fault is that a check has found in this state.
engine::Certainty certaintyOf(const Fault &Found,
                              const engine::CallContext &State);
/// Why a world's messages and collectives are no evidence.
std::optional<Drop> dismissTraffic(const WorldEvidence &World);
/// The subject's evidence if this world alone proves a fault there, or null.
const CallEvidence *findProof(const WorldEvidence &World, const Subject &At);
/// Whether a fault between ranks would be accepted if no more worlds ran.
bool acceptsTrafficFault(const ScenarioEvidence &Scenario);

/// Judges the faults of one unit, as its runs end.
class Policy {
public:
  using DropListener = std::function<void(const Candidate &, const Drop &)>;

  /// `Unit` may grow until `conclude` is called.
  Policy(const UnitEvidence &Unit, DropListener OnDrop)
      : Unit(Unit), OnDrop(std::move(OnDrop)) {}

  /// Weighs the worlds of one scenario against each other.
  void judge(const ScenarioEvidence &Scenario);
  /// Judges a fault that belongs to no scenario. Those in the text come last.
  void judge(Candidate Standalone);
  /// Returns each accepted fault once. Call it after all calls of `judge`.
  std::vector<Candidate> conclude();

  /// The faults at calls that have passed so far, with their repeats.
  [[nodiscard]] llvm::ArrayRef<Candidate> accepted() const { return Accepted; }

private:
  void judgeCalls(const ScenarioEvidence &Scenario);
  void judgeTraffic(const ScenarioEvidence &Scenario);
  /// Tells the listener if there is a reason, and returns whether there is.
  bool drops(const Candidate &Judged, const std::optional<Drop> &Reason) const;

  const UnitEvidence &Unit;
  DropListener OnDrop;
  std::vector<Candidate> Accepted;
  /// The faults in the text that blame no call.
  std::vector<Candidate> WithoutCall;
};

} // namespace mpitidy::checks

#endif
