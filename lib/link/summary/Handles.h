// Finds where code keeps its requests and datatypes, and what it does to them.
//
// A request is settled by a wait, a test or a free, and a datatype by a commit.
// This reads the text, so it also covers loops and indices that a run cannot
// follow. In return, a handle that is copied or passed on counts as settled.

#ifndef MPITIDY_LIB_LINK_SUMMARY_HANDLES_H
#define MPITIDY_LIB_LINK_SUMMARY_HANDLES_H

#include "lib/link/summary/Summary.h"

namespace mpitidy::link {

/// A nonblocking call, or a constructor of a datatype.
struct Unsettled {
  const ir::Node *Call = nullptr;
  /// The variable or the member that holds the handle, or is the only pointer
  /// to it.
  const ir::Node *Holder = nullptr;
  /// Empty for a local. Otherwise another function may settle the handle.
  Slot At;
  bool IsRequest = false;

  [[nodiscard]] llvm::StringRef name() const {
    return Holder->Var ? Holder->Var->Name : Holder->Name;
  }
};

struct HandleText {
  /// For a local: the first request that nothing after it could settle.
  std::vector<Unsettled> Made;
  std::vector<HandleUse> Uses;
};

bool isNullHandle(const ir::Node &Value);

/// `Code` is a body with that many parameters, or an initialiser.
HandleText readHandles(const ir::Node &Code, unsigned Parameters);

} // namespace mpitidy::link

#endif
