#include "checks/support/runner/CheckSet.h"

namespace mpitidy::checks {

constexpr std::array Checks{
#define CHECK(Name, Function, Input, About) Check{(Name), (Function), (About)},
#include "checks/Checks.def"
};

llvm::ArrayRef<Check> allChecks() { return Checks; }

CheckSet::CheckSet(const ir::Syntax &Syntax,
                   llvm::ArrayRef<llvm::StringRef> Names)
    : Report(Syntax) {
  for (const Check &Each : Checks) {
    if (!llvm::is_contained(Names, Each.Name))
      continue;
    Enabled.push_back(&Each);
    unsigned Index = Each.About == Aspect::Independent ? Enabled.size() : 0;
    if (std::holds_alternative<Check::Hook<engine::MpiCall>>(Each.Function))
      OfCalls[{Each.About, Index}].push_back(&Each);
  }
}

std::vector<Fault>
CheckSet::check(const engine::MpiCall &Reached, Topic On,
                llvm::function_ref<bool(const Fault &)> IsDismissed) {
  for (const Check *Each : OfCalls.at(On)) {
    call(*Each, Reached);
    llvm::erase_if(Report.Faults, IsDismissed);
    if (!Report.Faults.empty())
      break;
  }
  return takeFaults();
}

std::vector<Fault> CheckSet::takeFaults() {
  std::vector<Fault> Taken(std::move_iterator(Report.Faults.begin()),
                           std::move_iterator(Report.Faults.end()));
  Report.Faults.clear();
  return Taken;
}

} // namespace mpitidy::checks
