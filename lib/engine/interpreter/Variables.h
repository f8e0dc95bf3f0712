// Gives the program's variables and string literals their objects.

#ifndef MPITIDY_LIB_ENGINE_INTERPRETER_VARIABLES_H
#define MPITIDY_LIB_ENGINE_INTERPRETER_VARIABLES_H

#include "lib/engine/interpreter/Exceptions.h"

#include "llvm/ADT/StringMap.h"

namespace mpitidy::engine {

class Variables {
public:
  Variables(Execution &Run, Exceptions &Handlers);

  /// Makes the object when the variable is first used.
  Object &objectOf(const ir::Variable &Var);
  Value addressOf(const ir::Variable &Var);
  Value literal(const ir::Node &String);
  void declare(const ir::Node &Declaration);
  void endLife(const ir::Node &End);
  /// Forgets the current function's variables, and all that has escaped.
  void forgetAll();

  /// Code that is not followed may write these, even the globals among them
  /// that have no object yet.
  void noteWritten(const link::HolderSet &Holders) { Written.merge(Holders); }
  /// The epoch in which the run starts: 0 if the globals still hold their
  /// initial values then.
  [[nodiscard]] unsigned firstEpoch() const {
    return GlobalsAreInitial ? 0 : 1;
  }

private:
  Object &createGlobal(const ir::Variable &Var);

  Execution &Run;
  Memory &Heap;
  Exceptions &Handlers;
  bool GlobalsAreInitial;
  link::HolderSet Written;
  llvm::DenseMap<const ir::Variable *, Object *> Globals;
  llvm::StringMap<Object *> Literals;
};

} // namespace mpitidy::engine

#endif
