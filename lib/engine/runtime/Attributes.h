// Attributes, whose callbacks run the program's code inside MPI's calls.

#ifndef MPITIDY_LIB_ENGINE_RUNTIME_ATTRIBUTES_H
#define MPITIDY_LIB_ENGINE_RUNTIME_ATTRIBUTES_H

#include "lib/engine/events/MpiCall.h"

namespace mpitidy::engine {

class Runtime;

class Attributes {
public:
  explicit Attributes(Runtime &Mpi) : Mpi(Mpi) {}

  void createKeyval(const MpiCall &Made);
  void set(const MpiCall &Made);
  /// Does nothing unless the call may run a callback of the program's own.
  void runCallbacks(const MpiCall &Made);

private:
  Runtime &Mpi;
  /// The keys whose callbacks are all predefined.
  llvm::DenseSet<const Symbol *> PlainKeyvals;
  /// An attribute has been set with some other key.
  bool HasCallbacks = false;
};

} // namespace mpitidy::engine

#endif
