// Tells from the text under which conditions a call runs, and whether it runs
// again and again.

#ifndef MPITIDY_LIB_ANALYSIS_HANDLES_REPETITION_H
#define MPITIDY_LIB_ANALYSIS_HANDLES_REPETITION_H

#include "lib/link/Linker.h"

namespace mpitidy::analysis {

/// How the nodes of a function lie within each other.
struct Nesting {
  explicit Nesting(const ir::Function &Owner);

  llvm::DenseMap<const ir::Node *, const ir::Node *> Parents;
  /// The returns, jumps and labels, and the nodes around them.
  llvm::DenseSet<const ir::Node *> WithJumps;
};

/// The nodes from the body of a function down to one of its calls.
class Ancestry {
public:
  /// `Whole` must outlive this object.
  Ancestry(const ir::Node &Call, const Nesting &Whole);

  [[nodiscard]] llvm::ArrayRef<const ir::Node *> nodes() const { return Nodes; }
  /// The innermost loop around the call, or null.
  [[nodiscard]] const ir::Node *loop() const;
  /// The innermost node that holds both calls, which share their function.
  [[nodiscard]] const ir::Node &sharedWith(const Ancestry &Other) const;
  /// The branches within `Scope` that have the call in an arm.
  [[nodiscard]] llvm::SmallVector<const ir::Node *>
  guardsIn(const ir::Node &Scope) const;
  /// Whether a jump or a return may leave `Scope` before the call, other than
  /// on an error of MPI.
  [[nodiscard]] bool mayBeSkippedIn(const ir::Node &Scope) const;
  [[nodiscard]] bool isCertainIn(const ir::Node &Scope) const {
    return guardsIn(Scope).empty() && !mayBeSkippedIn(Scope);
  }

private:
  const Nesting &Whole;

  /// The call comes first, and the body last.
  llvm::SmallVector<const ir::Node *, 16> Nodes;
};

/// Whether the condition may ask how a call has gone: it has a call in it, or a
/// variable that gets MPI's error code or anything from another function.
bool mayTestOutcome(const ir::Node &Condition);

/// If every iteration of a loop makes the call with `Address` for the same
/// memory: that call, the calls that lead to it, and then the loop. Otherwise
/// nothing.
std::vector<const ir::Node *> findRepetition(link::Linker &Link,
                                             const ir::Node &Call,
                                             const ir::Node &Address);

} // namespace mpitidy::analysis

#endif
