// Calls the enabled checks of Checks.def.

#ifndef MPITIDY_CHECKS_SUPPORT_RUNNER_CHECKSET_H
#define MPITIDY_CHECKS_SUPPORT_RUNNER_CHECKSET_H

#include "checks/support/api/Check.h"
#include "checks/support/verdicts/Evidence.h"
#include "lib/link/project/ProjectView.h"

#include <variant>

namespace mpitidy::checks {

struct Check {
  template <typename Input> using Hook = void (*)(const Input &, Reporter &);

  llvm::StringRef Name;
  /// A new type of event needs an alternative here.
  std::variant<Hook<engine::MpiCall>, Hook<ir::Module>, Hook<Unsettled>,
               Hook<engine::RemotePointerUse>, Hook<engine::ResourceFault>,
               Hook<engine::Traffic>, Hook<engine::DivergentCollective>,
               Hook<engine::FileCall>, Hook<engine::BufferedSend>,
               Hook<engine::ThreadCall>, Hook<engine::ThreadRace>,
               Hook<engine::WindowRace>, Hook<engine::DeviceRace>,
               Hook<engine::MutualSend>, Hook<analysis::LostHandle>,
               Hook<analysis::UnsetUse>, Hook<analysis::CodeComparison>>
      Function;
  /// For a check of calls.
  Aspect About = Aspect::Independent;
};

/// In the order of Checks.def.
llvm::ArrayRef<Check> allChecks();

class CheckSet {
public:
  CheckSet(const ir::Syntax &Syntax, llvm::ArrayRef<llvm::StringRef> Names);

  /// The topics on which calls are checked.
  [[nodiscard]] auto topics() const { return llvm::make_first_range(OfCalls); }
  /// The faults of the topic's first check that finds any which are not
  /// dismissed.
  std::vector<Fault> check(const engine::MpiCall &Reached, Topic On,
                           llvm::function_ref<bool(const Fault &)> IsDismissed);

  /// The faults in a unit's text, and in what it does with MPI's results.
  std::vector<Fault> check(const ir::Module &Unit);

  /// The faults that all checks find in an event.
  template <typename Input> std::vector<Fault> check(const Input &Shown) {
    for (const Check *Each : Enabled)
      call(*Each, Shown);
    return takeFaults();
  }

  /// The project around the unit. It must be set before a unit is checked.
  link::ProjectView *Project = nullptr;

private:
  template <typename Input> void call(const Check &Called, const Input &Shown) {
    Report.Check = Called.Name;
    if (const auto *Function =
            std::get_if<Check::Hook<Input>>(&Called.Function))
      (*Function)(Shown, Report);
  }
  std::vector<Fault> takeFaults();

  std::vector<const Check *> Enabled;
  std::map<Topic, std::vector<const Check *>> OfCalls;
  Reporter Report;
};

} // namespace mpitidy::checks

#endif
