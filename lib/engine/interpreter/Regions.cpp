#include "lib/engine/interpreter/Regions.h"

#include "lib/engine/memory/Layout.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::engine {

using ir::NodeKind;
using Does = ir::ThreadOperation;

/// Gives a local a new object, and returns the old one. Any other variable
/// keeps its object, and null is returned.
Object *Regions::privatize(const ir::Node &Region, const ir::Node &Clause) {
  const ir::Node &Address = Clause.operand(0);
  const ir::Type *Ty = Address.Ty->Element;
  // What a copied aggregate points to may be a copy too.
  const bool IsPlain = Ty && !withoutArrays(*Ty).is(ir::TypeKind::Record) &&
                       !withoutArrays(*Ty).is(ir::TypeKind::List);
  const bool KeepsValue = IsPlain && ir::is(Clause, Does::FirstPrivate);
  if (!Address.is(NodeKind::Address) || Address.Var->IsGlobal) {
    const Value At = Run.evaluate(Address);
    if (At.Target)
      Run.Threads.privatize(*At.Target);
    if (At.Target && !KeepsValue)
      Heap.forget(At);
    return nullptr;
  }
  Object &Original = Vars.objectOf(*Address.Var);
  const llvm::IntrusiveRefCntPtr<Contents> Held = Heap.contents(Original);
  Run.Stack.top().Locals[Address.Var->Slot] = nullptr;
  Object &Copy = Vars.objectOf(*Address.Var);
  Heap.begin(Copy, Held->Bytes,
             IsPlain ? Cell::of(Value::uninitialized()) : Heap.unknownCell());
  if (KeepsValue) {
    Original.WasRead = true;
    Heap.Now.Objects[Copy.Id] = Held;
  }
  Run.Threads.privatize(Copy);
  // A program that has not set the original does not care for its value.
  if (IsPlain && !KeepsValue &&
      !Held->pieceAt(0, withoutArrays(*Ty).Size)
           .Holds.is(Value::Kind::Uninitialized))
    ir::anyNode(Region, [&](const ir::Node &Each) {
      const bool IsUse = Each.Var == Address.Var && &Each != &Address;
      if (IsUse)
        Run.Threads.noteUnset(Copy, Clause, Each);
      return IsUse;
    });
  return &Original;
}

/// The thread's code runs only to show the tracker what it does. Its creator
/// goes on as after a call that is stepped over.
void Regions::runThread(const ir::Node &Region, llvm::ArrayRef<Value> Given) {
  const ir::Node &Call = Region.Operands.back()->operand(1);
  // The linker replaces the call of a wrapper with what it wraps.
  const bool IsCall =
      Call.is(NodeKind::Call) || Call.is(NodeKind::IndirectCall);
  const ir::Function *Callee =
      IsCall && !Given.empty() ? Given[0].Callee : nullptr;
  const auto Operands =
      llvm::ArrayRef(Call.Operands).drop_front(Call.is(NodeKind::IndirectCall));
  const auto Arguments = Run.evaluateAll(Operands);
  if (!Heap.Now.Live)
    return;
  Run.Threads.open(Region, Given, Run.Stack.enclosingBranches());
  {
    OpenBranches &Enclosing = Run.Stack.top().Enclosing;
    const llvm::SaveAndRestore Inside(
        Enclosing, Enclosing | OpenBranches::at(Run.Here.nextMoment(),
                                                OpenBranches::Kind::Input));
    const llvm::SaveAndRestore Ended(Run.Ended);
    const llvm::SaveAndRestore Departed(Run.Stack.root().Departed);
    const llvm::SaveAndRestore Before(Heap.Now);
    Run.Mpi.Lives.forget();
    if (IsCall)
      Functions.call(Call, Callee, Operands);
    else
      Run.evaluate(Call);
  }
  Run.Threads.close();
  Functions.passThread(Call, Callee, Arguments);
  if (llvm::none_of(Threads, [&](const Started &Each) {
        return Each.Call == &Call && Each.Callee == Callee &&
               llvm::equal(Each.Arguments, Arguments,
                           std::mem_fn(&Value::sameAs));
      }))
    Threads.push_back({&Call, Callee, Arguments});
}

void Regions::run(const ir::Node &Region) {
  const ir::Node &Opening = Region.operand(0);
  const auto Given = Run.evaluateAll(Opening.Operands);
  const bool Opens = Heap.Now.Live;
  if (ir::startsThread(ir::threadOperationOf(Opening))) {
    runThread(Region, Given);
    return;
  }
  if (Opens)
    Run.Threads.open(Region, Given, Run.Stack.enclosingBranches());
  llvm::SmallVector<Object *> Originals;
  for (const ir::Node *Each : llvm::drop_begin(Region.Operands)) {
    if (!ir::is(*Each, Does::Private) && !ir::is(*Each, Does::FirstPrivate))
      Run.evaluate(*Each);
    else if (Opens && Heap.Now.Live && Run.Threads.isAwake())
      Originals.push_back(privatize(Region, *Each));
  }
  for (Object *Each : llvm::reverse(Originals)) {
    if (!Each)
      continue;
    Object &Copy =
        *std::exchange(Run.Stack.top().Locals[Each->Var->Slot], Each);
    if (Heap.Now.Live)
      Run.Mpi.Lives.touch(Copy, ResourceFault::Kind::Expired, &Opening);
    Heap.end(Copy);
  }
  if (Opens)
    Run.Threads.close();
}

void Regions::before(const ir::Node &Next) {
  if (Run.Threads.isAwake())
    Run.Threads.reach(Run.Stack.openBranches(), Run.Here.LoopEnteredAt);
  if (Run.Threads.isAwake())
    Run.Threads.countRound(Next);
  if (!Run.Threads.isAwake() || !Next.Owner || &Next != Next.Owner->Body)
    return;
  for (const Object *Parameter : Run.Stack.top().Locals)
    if (Parameter)
      Run.Threads.noteBirth(*Parameter);
}

/// Whether only another thread can end the loop.
static bool isBusyWait(const ir::Node &Loop) {
  auto Changes = [&](const ir::Node &Each) {
    return Each.is(NodeKind::MpiCall) ||
           ((Each.is(NodeKind::Store) || Each.is(NodeKind::Update)) &&
            Each.operand(0).Var &&
            ir::names(Loop.operand(0), *Each.operand(0).Var));
  };
  return Loop.operand(2).Operands.empty() && !ir::anyNode(Loop, Changes);
}

/// Whether the node is an `atomic` or a `critical` region that only changes
/// reals, as a sum does, and so tells its thread nothing.
static bool onlyAccumulates(const ir::Node &Region) {
  if (!ir::isRegion(Region) || (!ir::is(Region.operand(0), Does::Atomic) &&
                                !ir::is(Region.operand(0), Does::Critical)))
    return false;
  return !ir::anyNode(Region, [](const ir::Node &Each) {
    return Each.is(NodeKind::Store) || Each.is(NodeKind::Goto) ||
           (Each.is(NodeKind::Update) && !Each.Ty->is(ir::TypeKind::Real));
  });
}

/// A loop that computes only reals may have been stepped over, with whatever in
/// it orders threads.
void Regions::passLoop(const ir::Node &Loop) {
  bool Waits = isBusyWait(Loop);
  bool Meets = false;
  llvm::SmallPtrSet<const ir::Node *, 2> Sums;
  if (Run.Unit.Computing.scalarsChangedBy(Loop))
    ir::forEachNode(Loop, [&](const ir::Node &Each) {
      if (onlyAccumulates(Each))
        Sums.insert(&Each.operand(0));

      Waits |= ir::synchronizes(Each) && !ir::is(Each, Does::Task) &&
               !Sums.contains(&Each);
      Meets |=
          ir::is(Each, Does::Barrier) || ir::is(Each, Does::TaskWait) ||
          (Each.is(NodeKind::Call) &&
           Run.Unit.Link.effectsOf(Each.Callee).has(link::Trait::UsesThreads));
    });
  Run.Threads.endRounds(Loop);
  if (Meets)
    Run.Threads.passUnknownOrder();
  else if (Waits)
    Run.Threads.passWait();
}

void Regions::after(const ir::Node &Done, const Value &Result) {
  if (Run.Threads.isAwake())
    Run.Threads.noteValue(Result);
  // `pthread_exit` is an `Abort` too.
  if (!Heap.Now.Live && Run.Threads.isAwake() &&
      (Done.is(NodeKind::MpiCall) ||
       (Done.is(ir::Builtin::Abort) && !Run.Threads.isInThread())))
    Run.Threads.abandonSince(Run.Stack.openBranches().Since);
  if (Done.is(NodeKind::Declare) && Run.Threads.isAwake())
    Run.Threads.noteBirth(Vars.objectOf(*Done.Var));
  else if (Done.is(NodeKind::Loop) && Run.Threads.isAwake())
    passLoop(Done);
  if (Threads.empty() || Run.Threads.isInThread())
    return;
  // The creator sees what its threads have written once it meets them.
  if (Heap.Now.Live && (ir::synchronizes(Done) || !Run.Threads.hasThreads()))
    for (const Started &Each : Threads)
      Functions.passThread(*Each.Call, Each.Callee, Each.Arguments);
  if (!Run.Threads.hasThreads())
    Threads.clear();
  else if (Done.Owner && &Done == Done.Owner->Body &&
           Done.Owner == Threads.back().Call->Owner)
    Run.Threads.endScope();
}

} // namespace mpitidy::engine
