// The account of a run that `--trace` prints.

#ifndef MPITIDY_LIB_ENGINE_TRACE_TRACE_H
#define MPITIDY_LIB_ENGINE_TRACE_TRACE_H

#include "lib/ir/Module.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/raw_ostream.h"

namespace mpitidy::engine {

class Trace {
public:
  Trace(const ir::Module &Unit, const ir::Function &Root,
        llvm::raw_ostream &Out)
      : Unit(Unit), Root(Root), Out(Out) {}

  /// Says what happened at a node, in one line.
  void note(const ir::Node &At, const llvm::Twine &What) {
    Out << "  " << Unit.Language->line(At.Where.Begin, Root.Where.Begin) << ": "
        << What << '\n';
  }

private:
  const ir::Module &Unit;
  const ir::Function &Root;
  llvm::raw_ostream &Out;
};

} // namespace mpitidy::engine

#endif
