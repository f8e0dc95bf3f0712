// Lowers the body of a function for the types of one call's arguments.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_SPECIALIZER_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_SPECIALIZER_H

#include "lib/frontend/python/values/Environment.h"

namespace mpitidy::frontend::python {

struct Lowering;

class Specializer {
public:
  explicit Specializer(Lowering &L) : L(L) {}

  /// Lowers a call of one of the project's functions, and a specialization for
  /// it to call. A call that is recursive or over budget is one out of view.
  Value call(const Value &Callee, const Arguments &Given);
  /// Lowers the body of a function that is the root, with unknown arguments.
  void lowerRoot(const Value &Function);

  /// The definitions whose bodies are being lowered, outermost first.
  [[nodiscard]] ArrayRef<const Tree *> callStack() const { return CallStack; }

  /// Says that MPI puts a request into the variable.
  void noteRequest(const ir::Variable *Var) { Requests.insert(Var); }
  [[nodiscard]] std::size_t requestCount() const { return Requests.size(); }

private:
  [[nodiscard]] bool canFollow(const Tree &Definition) const;
  bool isWorthFollowing(const Value &Callee);
  Value lowerBody(const Value &Callee, const Bindings &Parameters,
                  ir::Range Call);
  void releaseHandles(const Tree &Definition, std::size_t FirstVariable,
                      ArrayRef<ir::Node *> Tails);

  Lowering &L;
  std::vector<const Tree *> CallStack;
  /// The numbers of nodes and of MPI calls when a new one was last noticed.
  std::size_t NodesAtProgress = 0;
  unsigned MpiCallsAtProgress = 0;
  llvm::DenseSet<const ir::Variable *> Requests;
  /// The variables of handles whose life has been ended.
  llvm::DenseSet<const ir::Variable *> Released;
};

} // namespace mpitidy::frontend::python

#endif
