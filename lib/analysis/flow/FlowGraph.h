// A function as a control-flow graph of the steps that branch, write or call.

#ifndef MPITIDY_LIB_ANALYSIS_FLOW_FLOWGRAPH_H
#define MPITIDY_LIB_ANALYSIS_FLOW_FLOWGRAPH_H

#include "lib/link/Linker.h"

namespace mpitidy::flow {

/// Steps are numbered in the order of the source, so only the edges that close
/// a loop lead to a lower number.
using StepId = unsigned;
/// 0 stands for no expression.
using ExpressionId = unsigned;

/// One evaluation of a node. It has no side effects: those are steps.
struct Expression {
  enum class Kind : std::uint8_t {
    /// The node `At`, applied to `Operands`.
    Node,
    /// What the address `Operands[0]` holds after the step `After`.
    Load,
    /// What the call `After` returns.
    Result,
    /// The address of temporary `Number`. The function's result is the first.
    Temporary,
    /// The constant `Number`.
    Truth,
  };

  Kind Is = Kind::Node;
  const ir::Node *At = nullptr;
  llvm::SmallVector<ExpressionId, 2> Operands;
  StepId After = 0;
  unsigned Number = 0;
};

struct Step {
  enum class Kind : std::uint8_t {
    /// Begins an arm of a branch, or joins paths.
    Label,
    /// (condition). The first of `Next` is the arm for true. The branch into
    /// the handlers of a `Try` has no condition.
    Branch,
    /// (address[, value]). Without a value it starts the life of a variable.
    Write,
    /// (arguments…): a call of a function, of MPI or of a builtin.
    Call,
    /// A `Return` or a `Goto`.
    Jump,
  };

  Kind Is = Kind::Label;
  const ir::Node *At = nullptr;
  llvm::SmallVector<ExpressionId, 2> Operands;
  llvm::SmallVector<StepId, 2> Next;
  llvm::SmallVector<StepId, 2> Previous;
  /// For a write: the type of the value.
  const ir::Type *Ty = nullptr;
  StepId Dominator = 0;
  /// The first step that all paths from here pass. Paths that end the program
  /// count only if there are no others.
  std::optional<StepId> Meeting;
  /// For the head of a loop: the last step of its body. Otherwise 0.
  StepId LoopEnd = 0;
  bool IsReachable = false;
  /// Some path leads from it to the function's end.
  bool MayReturn = false;
  /// For a branch: it is the condition of a loop.
  bool TestsLoop = false;

  [[nodiscard]] bool is(Kind Other) const { return Is == Other; }
};

/// One outcome of a branch.
struct Guard {
  StepId Branch = 0;
  bool Holds = false;
};

class FlowGraph {
public:
  static constexpr StepId Entry = 0;
  static constexpr ExpressionId ResultAddress = 1;

  /// The function must have its body.
  FlowGraph(const ir::Function &Of, const link::Linker &Link);

  [[nodiscard]] const Step &operator[](StepId Id) const { return Steps[Id]; }
  [[nodiscard]] StepId exit() const { return Steps.size() - 1; }
  [[nodiscard]] StepId arm(Guard Taken) const {
    return Steps[Taken.Branch].Next[Taken.Holds ? 0 : 1];
  }
  [[nodiscard]] bool dominates(StepId Earlier, StepId Later) const;
  /// Whether all paths from `Earlier` pass `Later`.
  [[nodiscard]] bool postdominates(StepId Later, StepId Earlier) const;
  /// Whether some path leads from one step to the other, and not by `Avoided`.
  [[nodiscard]] bool leadsTo(StepId From, StepId To, StepId Avoided) const;
  /// The outcomes that every path from `From` to the step takes, the innermost
  /// first.
  [[nodiscard]] llvm::SmallVector<Guard, 4> guardsOf(StepId Guarded,
                                                     StepId From = Entry) const;

  std::vector<Step> Steps;
  std::vector<Expression> Expressions;
  /// The locals whose address is passed to a call, and those whose address goes
  /// anywhere else.
  llvm::DenseSet<const ir::Variable *> Lent;
  llvm::DenseSet<const ir::Variable *> Kept;
  /// False if the graph lacks some of the function's paths.
  bool IsComplete = true;

private:
  void findDominators();
  void findMeetings();
};

} // namespace mpitidy::flow

#endif
