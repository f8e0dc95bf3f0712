// Recognises how a master hands commands to workers that wait in a loop.

#ifndef MPITIDY_LIB_ANALYSIS_COMMANDIDIOMS_H
#define MPITIDY_LIB_ANALYSIS_COMMANDIDIOMS_H

#include "lib/ir/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace mpitidy::analysis {

class CommandIdioms {
public:
  /// The function must have its body.
  void add(const ir::Function &Owner);

  /// Whether it is a local that is used exactly once, not counting assignments.
  [[nodiscard]] bool isUsedOnce(const ir::Variable &Var) const {
    return !Var.IsGlobal && Uses.lookup(&Var) == 1;
  }
  /// Whether every iteration of a loop makes the call, and then branches on the
  /// integer that is its first argument.
  [[nodiscard]] bool isCommandWait(const ir::Node &Site) const {
    return CommandWaits.contains(&Site);
  }

private:
  void findCommandWaits(const ir::Node &Loop);

  llvm::DenseMap<const ir::Variable *, int> Uses;
  llvm::DenseSet<const ir::Node *> CommandWaits;
};

} // namespace mpitidy::analysis

#endif
