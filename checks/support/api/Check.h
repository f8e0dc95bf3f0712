// The inputs of a check, and the means by which it reports.

#ifndef MPITIDY_CHECKS_SUPPORT_API_CHECK_H
#define MPITIDY_CHECKS_SUPPORT_API_CHECK_H

#include "checks/support/api/Fault.h"
#include "lib/analysis/LanguageTraits.h"
#include "lib/engine/events/Observer.h"
#include "lib/link/summary/Handles.h"

#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace mpitidy::analysis {
struct CodeComparison;
struct LostHandle;
struct UnsetUse;
} // namespace mpitidy::analysis

namespace mpitidy::engine {
struct MutualSend;
} // namespace mpitidy::engine

namespace mpitidy::checks {

using analysis::LanguageTraits;
using analysis::traitsOf;
using link::Unsettled;

/// Collects the faults of one check.
class Reporter {
public:
  explicit Reporter(const ir::Syntax &Syntax) : Syntax(Syntax) {}

  Fault &warn(ir::Range Where, std::string Message);
  /// Warns at the call, about one of its arguments.
  Fault &warn(const engine::MpiCall &Reached, const engine::Argument &Blamed,
              std::string Message);

  /// Warns at a call that the state of a resource forbids, and adds `Note` at
  /// the call that caused that state.
  Fault &warn(const engine::MpiCall &Reached, const engine::Argument &Blamed,
              std::string Message, const engine::Status &Cause,
              std::string Note);

  const ir::Syntax &Syntax;
  llvm::StringRef Check;
  std::deque<Fault> Faults;
};

/// The functions that reach MPI and whose IR has every statement and variable
/// of their source, so that a check may read them without a run.
std::vector<const ir::Function *> functionsAsWritten(const ir::Module &Unit);

#define CHECK(Name, Function, Input, About)                                    \
  void Function(const Input &, Reporter &);
#include "checks/Checks.def"

} // namespace mpitidy::checks

#endif
