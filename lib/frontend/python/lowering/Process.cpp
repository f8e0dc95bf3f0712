#include "lib/frontend/python/lowering/Process.h"

namespace mpitidy::frontend::python {

void initializeMpi(Emitter &Emit) {
  Emit.callMpi("MPI_Init", {Emit.unknown(Emit.Types.Pointer),
                            Emit.unknown(Emit.Types.Pointer)});
}

void finalizeMpi(Environment &Env) {
  bool MayHave = Env.File.mentions("Finalize");
  if (Env.File.mentions("atexit") ||
      (MayHave && Env.File.Started.Is == Startup::By::Import))
    Env.Outside.callUnseen({});
  if (!MayHave && Env.File.Started.Is != Startup::By::Script)
    Env.Emit.callMpi("MPI_Finalize", {});
}

void stopProgram(Lowering &L, const Value *Status) {
  // An exit would run the pending `finally` blocks, which are not lowered here.
  // It then counts as an abort, after which nothing is reported.
  if (Status && (Status->is(Kind::None) || Status->constant() == 0) &&
      L.Active.Cleanups.empty() && L.Calls.callStack().size() <= 1) {
    if (L.Root == RootKind::Script)
      finalizeMpi(L.Env);
    L.Emit.addBuiltin(Builtin::Exit, L.Emit.literal(0));
  } else {
    L.Emit.addBuiltin(Builtin::Abort, {});
  }
  L.Env.Now.Live = false;
}

} // namespace mpitidy::frontend::python
