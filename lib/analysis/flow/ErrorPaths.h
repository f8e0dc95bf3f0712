// Recognises the paths on which a function gives up.
//
// A rank that ends the job leaves nobody waiting, and one that returns an error
// code leaves that to its caller.

#ifndef MPITIDY_LIB_ANALYSIS_FLOW_ERRORPATHS_H
#define MPITIDY_LIB_ANALYSIS_FLOW_ERRORPATHS_H

#include "lib/analysis/flow/Viewpoint.h"

namespace mpitidy::flow {

class ErrorPaths {
public:
  explicit ErrorPaths(Values &Graph) : Graph(Graph) {}

  /// Whether the step gives the function's caller an error code.
  bool signalsFailure(Point Each, Viewpoint &Rank);
  /// Whether the branch tests the function's error code, and the rank has one.
  bool holdsFailure(Point Branch, Viewpoint &Rank);
  /// Whether all paths through the arm end the program or fail.
  bool isErrorArm(Point Branch, bool Holds, Viewpoint Rank);
  /// Whether the call certainly ends the program, given its arguments.
  bool endsProgram(Point Call, Viewpoint &Rank, unsigned Depth = 0);
  /// An exception or an exit that the rank may come to in the call, and that
  /// leaves the other ranks waiting; or null. See `ir::FinalizesAtExit`.
  const ir::Node *findRaise(Point Call, Viewpoint &Rank, unsigned Depth = 0);
  /// Whether all callers are in view, and go on to a collective without looking
  /// at the function's result.
  bool isFailureIgnored(Activation &In);

private:
  /// How a function tells its caller whether it has worked.
  struct Convention {
    /// The value of its last `Return`, or null.
    const ir::Node *Usual = nullptr;
    /// The result that means success; empty if any but zero does.
    std::optional<std::int64_t> Success = 0;
    llvm::SmallDenseSet<const ir::Variable *, 2> Returned;
  };

  Convention conventionOf(const Activation &In);
  bool passesFlagOn(Point Branch);
  static bool isFailure(const Value &Code, const Convention &Own,
                        Viewpoint &Rank);
  bool ignoresResult(Point Call);

  Values &Graph;
  llvm::DenseMap<const ir::Function *, Convention> Conventions;
};

} // namespace mpitidy::flow

#endif
