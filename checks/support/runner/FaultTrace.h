// The part of `--trace` that says what became of each fault that a check saw.

#ifndef MPITIDY_CHECKS_SUPPORT_RUNNER_FAULTTRACE_H
#define MPITIDY_CHECKS_SUPPORT_RUNNER_FAULTTRACE_H

#include "checks/support/verdicts/Policy.h"

#include "llvm/Support/raw_ostream.h"

namespace mpitidy::checks {

/// Ignores the faults of all roots but the traced function.
class FaultTrace {
public:
  /// An empty name traces nothing.
  FaultTrace(const ir::Module &Unit, llvm::StringRef Traced)
      : Unit(Unit), Traced(Traced) {}

  void seen(const Candidate &Faulty);
  void dropped(const Candidate &Faulty, const Drop &Reason);
  void reported(const Candidate &Faulty);
  /// Writes one line for each distinct fault, in the order of their discovery.
  void print(llvm::raw_ostream &Out) const;

private:
  /// A fault that any run reports counts as reported.
  struct Decision {
    bool IsReported = false;
    std::optional<Drop> Dropped;
    /// The unknown condition that the reason for dropping it blames, or null.
    const ir::Node *Condition = nullptr;
  };
  /// The position and the message of a fault.
  using LineKey = std::pair<ir::Position, std::string>;
  struct Line {
    ir::Range Where;
    llvm::StringRef Check;
    Decision Own;
  };
  struct SubjectLog {
    /// Stands for the faults that the evidence did not keep.
    Decision Shared;
    llvm::MapVector<LineKey, Line, std::map<LineKey, unsigned>> Lines;
  };
  using RootLog =
      llvm::MapVector<Subject, SubjectLog, std::map<Subject, unsigned>>;

  [[nodiscard]] bool isTraced(const ir::Function *Root) const;
  [[nodiscard]] static std::string verdictOn(const Line &Entry,
                                             const SubjectLog &Log,
                                             const engine::Trace &Speller);
  /// The fates of the fault and of its subject; none if it is not traced.
  llvm::SmallVector<Decision *, 2> decisionsOn(const Candidate &Faulty);

  const ir::Module &Unit;
  llvm::StringRef Traced;
  llvm::MapVector<const ir::Function *, RootLog> Roots;
};

} // namespace mpitidy::checks

#endif
