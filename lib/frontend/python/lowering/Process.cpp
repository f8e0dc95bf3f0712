#include "lib/frontend/python/lowering/Process.h"
#include "lib/ir/Intrinsics.h"

namespace mpitidy::frontend::python {

void initializeMpi(Emitter &Emit) {
  Emit.implyMpi("MPI_Init", {Emit.unknown(Emit.Types.Pointer),
                             Emit.unknown(Emit.Types.Pointer)});
}

void finalizeMpi(Environment &Env) {
  bool MayHave = Env.File.mentions("Finalize");
  if (Env.File.mentions("atexit") ||
      (MayHave && Env.File.Started.Is == Startup::By::Import))
    Env.Outside.callUnseen({});
  if (!MayHave && Env.File.Started.Is != Startup::By::Script)
    Env.Emit.implyMpi("MPI_Finalize", {});
}

void abortProgram(Lowering &L) {
  L.Emit.addBuiltin(Builtin::Abort, {});
  L.Env.Now.Live = false;
}

void raiseException(Lowering &L, const Value *Status) {
  ir::Node *End = nullptr;
  // An exit would run the pending `finally` blocks, which are not lowered here.
  // It then counts as an abort, after which nothing is reported.
  if (Status && (Status->is(Kind::None) || Status->constant() == 0) &&
      L.Active.Cleanups.empty() && L.Calls.callStack().size() <= 1) {
    if (L.Root == RootKind::Script)
      finalizeMpi(L.Env);
    End = L.Emit.addBuiltin(Builtin::Exit, L.Emit.literal(0));
  } else {
    End = L.Emit.addBuiltin(Builtin::Abort, {});
  }
  // A handler or a hook may abort all ranks instead.
  Program &Whole = L.File.Whole;
  if (!L.MayCatch && !Whole.mentions("excepthook") &&
      Whole.foreignStores("excepthook") == 0)
    End->Name = ir::FinalizesAtExit;
  L.Env.Now.Live = false;
}

} // namespace mpitidy::frontend::python
