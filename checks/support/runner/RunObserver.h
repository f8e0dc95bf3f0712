// Shows the engine's events to the checks, and hands the policy the evidence.

#ifndef MPITIDY_CHECKS_SUPPORT_RUNNER_RUNOBSERVER_H
#define MPITIDY_CHECKS_SUPPORT_RUNNER_RUNOBSERVER_H

#include "checks/support/fixes/FixReview.h"
#include "checks/support/runner/CheckSet.h"
#include "checks/support/runner/Coverage.h"
#include "checks/support/runner/FaultTrace.h"
#include "lib/link/project/ProjectView.h"

namespace mpitidy::checks {

/// The records that the runs of a unit leave, apart from faults.
struct RunRecords {
  explicit RunRecords(const ir::Module &Unit) : ForFixes(Unit) {}

  UnitEvidence ForPolicy;
  Observations ForFixes;
  Coverage ForStatistics;
};

class RunObserver : public engine::Observer {
public:
  RunObserver(CheckSet &Checks, Policy &Rules, RunRecords &Records,
              FaultTrace &Trace, link::ProjectView &Project)
      : Checks(Checks), Rules(Rules), Records(Records), Trace(Trace),
        Project(Project) {
    Checks.Project = &Project;
  }

  engine::CallValidity onCall(const engine::MpiCall &Reached) override;
  void onFileCall(const engine::FileCall &Made) override;
  void onBufferedSend(const engine::BufferedSend &Made) override;
  void onRace(const engine::WindowRace &Race) override;
  void onThreadCall(const engine::ThreadCall &Made) override;
  void onRace(const engine::ThreadRace &Found) override;
  void onRace(const engine::DeviceRace &Found) override;
  bool onResourceFault(const engine::ResourceFault &Misuse) override;
  void onRemotePointerUse(const engine::RemotePointerUse &Made) override;
  void onWorld(const engine::World &Finished) override;
  void onScenario(bool HasNoCallers) override;
  void
  onDivergentCollective(const engine::DivergentCollective &Divergent) override;

  [[nodiscard]] bool needsMoreWorlds() const override;
  [[nodiscard]] bool hasSuspects() const override;
  [[nodiscard]] bool suspectsTraffic() const override;

private:
  void recordCall(const engine::MpiCall &Reached, Topic On,
                  std::vector<Fault> Faults);
  void recordTraffic(const engine::Traffic &Exchanged);
  /// Traces the faults of one state, and keeps the first if the state counts.
  void recordFaults(std::vector<Candidate> Faults,
                    const engine::CallContext &State,
                    const engine::RunPlan &Run);
  [[nodiscard]] bool hasTrafficFaults() const;

  CheckSet &Checks;
  Policy &Rules;
  RunRecords &Records;
  FaultTrace &Trace;
  link::ProjectView &Project;
  /// The root of the latest run that made an MPI call.
  const ir::Function *Root = nullptr;
  /// The world that is running, and the finished ones of its scenario.
  WorldEvidence Running;
  ScenarioEvidence Scenario;
  /// The races on windows in the world that is running.
  std::vector<Candidate> WindowRaces;
};

} // namespace mpitidy::checks

#endif
