// The functions that a run is inside, and the paths that are open in each.

#ifndef MPITIDY_LIB_ENGINE_POSITION_CALLSTACK_H
#define MPITIDY_LIB_ENGINE_POSITION_CALLSTACK_H

#include "lib/engine/events/OpenBranches.h"
#include "lib/engine/memory/Memory.h"

#include <deque>

namespace mpitidy::engine {

/// A path that has jumped, and waits until the interpreter reaches its label.
struct PendingJump {
  /// The label of a `return`.
  static constexpr std::int64_t ReturnLabel = -Interval::Infinity;

  std::int64_t Label = 0;
  State Waiting;
  /// The branches that were open where it jumped.
  OpenBranches Under;
  /// For `--trace`: the first statement that jumped, or null.
  const ir::Node *From = nullptr;
};

struct Frame {
  /// Null for the initialiser of a global.
  const ir::Function *Of = nullptr;
  /// See `Path::moment`.
  unsigned EnteredAt = 0;
  /// By `ir::Variable::Slot`. Null for a variable that has not been used.
  llvm::SmallVector<Object *, 8> Locals;
  /// The undecided branches and loops that enclose the current node.
  OpenBranches Enclosing;
  /// The undecided branches by which paths have left for good, as by `exit`.
  OpenBranches Departed;
  /// At most one for each label.
  llvm::SmallVector<PendingJump, 1> Jumps;
  /// The targets of backward jumps whose states already cover every visit.
  llvm::SmallVector<std::int64_t, 1> LabelsPassed;
  /// The labels that a backward jump was the first to reach.
  llvm::SmallVector<std::int64_t, 1> LabelsEntered;
  /// The body is being run again for the paths that jumped backwards.
  bool IsRevisited = false;
  /// Whether this call is the only one of the function, once that is asked.
  std::optional<bool> IsOnlyCall;
  /// The join of the values returned so far.
  Value Result;

  [[nodiscard]] OpenBranches openBranches() const;
  /// Null if no path waits for the label.
  [[nodiscard]] PendingJump *jumpTo(std::int64_t Label);
};

class CallStack {
public:
  /// `Site` is null for the root function and for an initialiser. References
  /// to other frames stay valid.
  void push(const ir::Function *Of, const ir::Node *Site, unsigned Moment);
  void pop(const ir::Node *Site);

  [[nodiscard]] Frame &top() {
    assert(!Frames.empty() && "nodes run inside a frame");
    return Frames.back();
  }
  [[nodiscard]] Frame &root() { return Frames.front(); }
  /// Outermost first.
  [[nodiscard]] std::deque<Frame> &frames() { return Frames; }
  [[nodiscard]] const std::deque<Frame> &frames() const { return Frames; }
  [[nodiscard]] llvm::ArrayRef<const ir::Node *> sites() const { return Sites; }
  [[nodiscard]] std::size_t depth() const { return Frames.size(); }
  [[nodiscard]] bool contains(const ir::Function &Callee) const;
  /// The call in the root function that leads to `Site`, or `Site` itself.
  [[nodiscard]] const ir::Node *siteInRoot(const ir::Node &Site) const {
    return Sites.empty() ? &Site : Sites.front();
  }

  /// All the undecided branches on which reaching the current node depends.
  [[nodiscard]] OpenBranches openBranches() const;
  /// The undecided branches that enclose the current node, without the earlier
  /// exits.
  [[nodiscard]] OpenBranches enclosingBranches() const;

private:
  std::deque<Frame> Frames;
  llvm::SmallVector<const ir::Node *, 8> Sites;
};

} // namespace mpitidy::engine

#endif
