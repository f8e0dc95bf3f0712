// Models pthreads, `std::thread`, `std::async`, their locks, and OpenMP's
// runtime library.

#include "lib/ir/Threads.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Objects.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Values.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Node;
using Does = ir::ThreadOperation;

static Node *operation(Body &Code, Does What,
                       llvm::ArrayRef<const Node *> From = {}) {
  return ir::threadOperation(Code.Make, What, Code.TypeOf.nothing(), From);
}

/// The name of a class of the standard library, or else empty.
static StringRef stdName(QualType T) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  return Class && isInStd(Class) ? identifierOf(Class) : "";
}

/// Whether destroying a `T` may join a thread.
static bool joinsAtEnd(QualType T) {
  T = QualType(T->getBaseElementTypeUnsafe(), 0);
  const StringRef Name = stdName(T);
  if (Name == "jthread" || Name.ends_with("future"))
    return true;
  const QualType Held = Name.empty() ? QualType() : typeArgument(T, 0);
  return !Held.isNull() && joinsAtEnd(Held);
}

void lowerThreadOwners(Body &Code, const DeclStmt *Declarations, Steps &Out,
                       Steps &AtEnd) {
  for (const Decl *Each : Declarations->decls()) {
    const auto *Var = dyn_cast<VarDecl>(Each);
    if (!Var || Var->getType()->isReferenceType())
      continue;
    if (joinsAtEnd(Var->getType()))
      AtEnd.push_back(operation(Code, Does::Join));
    if (!llvm::is_contained(
            {"lock_guard", "unique_lock", "scoped_lock", "shared_lock"},
            stdName(Var->getType())))
      continue;
    const auto *Made =
        Var->getInit()
            ? dyn_cast<CXXConstructExpr>(Var->getInit()->IgnoreImplicit())
            : nullptr;
    const Expr *Mutex =
        Made && Made->getNumArgs() == 1 ? Made->getArg(0) : nullptr;
    const Saved Lock = Code.Make.save(
        Mutex && stdName(Mutex->getType()).ends_with("mutex") &&
                !Mutex->HasSideEffects(Code.Context)
            ? Code.Places.address(Mutex)
            : Code.Make.unknown(Code.TypeOf.pointerTo(Code.Context.VoidTy)),
        Out);
    Out.push_back(operation(Code, Does::Lock, {Lock()}));
    AtEnd.push_back(operation(Code, Does::Unlock, {Lock()}));
  }
}

void joinIfDiscarded(Body &Code, const Expr *E, Steps &Out) {
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E->IgnoreImplicit());
      Cast && Cast->getCastKind() == CK_ToVoid)
    E = Cast->getSubExpr();
  if (E->isPRValue() && joinsAtEnd(E->getType()))
    Out.push_back(operation(Code, Does::Join));
}

/// The function that calling `E` runs, if that is plain to see.
static const FunctionDecl *functionIn(const Expr *E) {
  const Expr *Bare = E->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Bare);
      Address && Address->getOpcode() == UO_AddrOf)
    Bare = Address->getSubExpr()->IgnoreParens();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Bare))
    if (const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl()))
      return Function;
  const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || isInStd(Class))
    return nullptr;
  const DeclContext::lookup_result Calls = Class->lookup(
      Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
  return Calls.isSingleResult() ? dyn_cast<CXXMethodDecl>(Calls.front())
                                : nullptr;
}

/// The `x` of `std::ref(x)`, or null.
static const Expr *referredBy(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E->IgnoreImplicit());
  return Call && Call->getNumArgs() == 1 &&
                 stdName(E->getType()) == "reference_wrapper" &&
                 stdName(Call->getArg(0)->getType()) != "reference_wrapper"
             ? Call->getArg(0)
             : nullptr;
}

/// Whether `pass` can give `E` to a parameter of that type.
static bool suits(const Expr *E, QualType Wanted) {
  const Expr *Referred = referredBy(E);
  const QualType T = (Referred ? Referred : E)->getType();
  const QualType Bare = Wanted.getNonReferenceType();
  return isSameType(T, Bare) ||
         (!Referred && isScalar(Bare) && (isScalar(T) || T->isArrayType()));
}

/// A thread gets a copy of each argument, unless that is a `std::ref`.
static Node *pass(Body &Code, const Expr *E, QualType Wanted, Steps &Before) {
  const QualType Bare = Wanted.getNonReferenceType();
  const Expr *Referred = referredBy(E);
  if (Referred && Wanted->isReferenceType())
    return Code.Make.save(Code.Places.address(Referred), Before)();
  if (Referred)
    E = Referred;
  if (isScalar(Bare) && !Wanted->isReferenceType())
    return Code.Make.save(
        Code.Make.adapt(Code.Values.value(E), Code.TypeOf.lower(Bare)),
        Before)();
  if (!isScalar(Bare) && !E->isLValue())
    return Code.Make.save(Code.Places.address(E), Before)();
  const Saved Copy = Code.Temporaries.declare(Bare, Before);
  Before.push_back(Code.Objects.emplace(Copy, Bare, E));
  return Copy();
}

/// The call that a thread makes of the first of `From` with the rest. Returns
/// null, having lowered nothing, if that is not understood.
static Node *threadCall(Body &Code, Arguments From, Steps &Before) {
  const FunctionDecl *Callee = functionIn(From.front());
  if (!Callee || Callee->isVariadic() ||
      !(Callee->getReturnType()->isVoidType() ||
        isScalar(Callee->getReturnType())))
    return nullptr;
  llvm::SmallVector<QualType> Wanted;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (!From.front()->getType()->isRecordType())
    From = From.drop_front();
  if (Method && Method->isImplicitObjectMemberFunction()) {
    if (Method->isVirtual() || From.empty())
      return nullptr;
    const QualType Self = Method->getThisType();
    Wanted.push_back(
        From.front()->getType()->isPointerType()
            ? Self
            : Code.Context.getLValueReferenceType(Self->getPointeeType()));
  }
  for (const ParmVarDecl *Each : Callee->parameters())
    Wanted.push_back(Each->getType());
  if (Wanted.size() != From.size() || !llvm::equal(From, Wanted, suits))
    return nullptr;
  Steps Passed;
  for (const auto [E, T] : llvm::zip_equal(From, Wanted))
    Passed.push_back(pass(Code, E, T, Before));
  return Code.Make.call(Code.TheUnit.function(Callee), Code.TypeOf.nothing(),
                        Passed);
}

/// Whether `From` is a pointer to a function of one pointer, and that argument.
static bool isPointerToUnaryFunction(Arguments From) {
  const QualType T = From.front()->getType();
  const auto *Prototype = T->isFunctionPointerType()
                              ? T->getPointeeType()->getAs<FunctionProtoType>()
                              : nullptr;
  return Prototype && From.size() == 2 && Prototype->getNumParams() == 1 &&
         Prototype->getParamType(0)->isPointerType() &&
         From[1]->getType()->isPointerType() &&
         !Prototype->getReturnType()->isRecordType();
}

/// The condition keeps analyses that know nothing of threads from relying on
/// the call.
static void spawn(Body &Code, Does What, Arguments From, Steps &Out) {
  Builder &Make = Code.Make;
  Node *Call = threadCall(Code, From, Out);
  llvm::SmallVector<const Node *, 1> Function;
  if (Call) {
    Node *Address = Make.make(ir::NodeKind::FunctionAddress,
                              Code.TypeOf.pointerTo(Code.Context.VoidTy));
    Address->Callee = Call->Callee;
    Function.push_back(Address);
  } else if (isPointerToUnaryFunction(From)) {
    const Saved Pointer = Make.save(Code.Values.value(From[0]), Out);
    Function.push_back(Pointer());
    Call =
        Make.action(ir::NodeKind::IndirectCall,
                    {Pointer(), Make.save(Code.Values.value(From[1]), Out)()});
  } else {
    Steps Reached;
    for (const Expr *E : From)
      Reached.push_back(Make.save(Code.Values.argument(E), Out)());
    Call = Make.opaque(Code.TypeOf.nothing(), Reached);
  }
  Out.push_back(
      Make.block({operation(Code, What, Function),
                  Make.when(Make.unknown(Code.TypeOf.boolean()), Call)}));
}

Node *constructThread(Body &Code, Saved Place, QualType T, Arguments From) {
  const StringRef Name = stdName(T);
  if (Name != "thread" && Name != "jthread" && Name != "future")
    return nullptr;
  Steps All;
  if (From.size() == 1 && isSameType(From.front()->getType(), T))
    All.push_back(Code.Values.effect(From.front()));
  else if (Name == "future" && !From.empty())
    return nullptr;
  else if (!From.empty())
    spawn(Code, Name == "thread" ? Does::Spawn : Does::ScopedSpawn, From, All);
  return Code.Make.then(All, Code.Memory.makeUnknown(Place, T));
}

static Node *callAsync(Body &Code, const Invocation &Call) {
  Arguments From = Call.Given;
  if (From.size() > 1 && From.front()->getType()->isEnumeralType()) {
    // A deferred function runs in the thread that waits for it.
    const auto *Policy = dyn_cast<DeclRefExpr>(From.front()->IgnoreImplicit());
    if (!Policy || identifierOf(Policy->getDecl()) != "async")
      return nullptr;
    From = From.drop_front();
  }
  Steps All;
  spawn(Code, Does::ScopedSpawn, From, All);
  return Code.Calls.unknownResult(Call, All);
}

static Node *createPthread(Body &Code, const Invocation &Call) {
  Steps All{Code.Make.builtin(ir::Builtin::Overwrite,
                              {Code.Values.argument(Call.Given.front())})};
  spawn(Code, Does::Spawn, Call.Given.take_back(2), All);
  return Code.Make.then(All, Code.Make.zero(Code.Values.resultType(Call.Site)));
}

static std::optional<Does> operationOfC(StringRef Name) {
  if (Name.starts_with("__sync_") || Name.starts_with("__atomic_") ||
      Name.starts_with("sem_") || Name.starts_with("pthread_cond_") ||
      Name.starts_with("cnd_"))
    return Does::Signal;
  return llvm::StringSwitch<std::optional<Does>>(Name)
      .Case("omp_get_thread_num", Does::ThreadNumber)
      .Case("omp_set_num_threads", Does::SetTeamSize)
      .Cases({"omp_set_lock", "omp_set_nest_lock", "omp_test_lock",
              "omp_test_nest_lock", "pthread_mutex_lock",
              "pthread_mutex_trylock", "pthread_mutex_timedlock",
              "pthread_spin_lock", "pthread_spin_trylock",
              "pthread_rwlock_rdlock", "pthread_rwlock_wrlock", "mtx_lock"},
             Does::Lock)
      .Cases({"omp_unset_lock", "pthread_mutex_unlock", "pthread_spin_unlock",
              "pthread_rwlock_unlock", "mtx_unlock"},
             Does::Unlock)
      .Cases({"pthread_barrier_wait", "pthread_once", "omp_fulfill_event"},
             Does::Signal)
      .Cases({"pthread_join", "thrd_join"}, Does::Join)
      .Default(std::nullopt);
}

static std::optional<Does> operationOfStd(const Invocation &Call) {
  const StringRef Name = Call.name();
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Method)
    return Name.starts_with("atomic_") || Name == "call_once"
               ? std::optional(Does::Signal)
               : std::nullopt;
  const StringRef Class = identifierOf(Method->getParent());
  if (Class == "mutex" && Name == "unlock")
    return Does::Unlock;
  if ((Class.ends_with("mutex") || Class == "unique_lock") &&
      (Name.starts_with("lock") || Name.starts_with("try_lock")))
    return Does::Lock;
  if ((Class.ends_with("thread") && Name == "join") ||
      (Class.ends_with("future") &&
       (Name == "get" || Name.starts_with("wait"))))
    return Does::Join;
  if (Class.contains("atomic") || Class.starts_with("condition_variable") ||
      llvm::is_contained({"barrier", "latch", "counting_semaphore", "promise"},
                         Class))
    return Does::Signal;
  return std::nullopt;
}

/// A call that waits is also one of a library, during which other threads may
/// write.
static Node *waitingCall(Body &Code, const Invocation &Call, Does What) {
  Steps Before;
  Steps Passed;
  if (Call.Result)
    Passed.push_back(Call.Result());
  // Making the object may start the thread.
  if (Call.Object)
    Passed.push_back(Code.Make.save(Code.Calls.object(Call), Before)());
  for (const Expr *E : Call.Given)
    Passed.push_back(Code.Values.argument(E));
  Before.push_back(operation(Code, What));
  return Code.Make.then(
      Before,
      spelled(Code.Make.call(Code.TheUnit.function(Call.Callee),
                             Code.Values.resultType(Call.Site), Passed)));
}

Node *callThreads(Body &Code, const Invocation &Call) {
  const bool IsStd = isInStd(Call.Callee);
  const StringRef Name = Call.name();
  if (IsStd && Name == "async" && !Call.Object && !Call.Given.empty())
    return callAsync(Code, Call);
  if (!IsStd && ((Name == "pthread_create" && Call.Given.size() == 4) ||
                 (Name == "thrd_create" && Call.Given.size() == 3)))
    return createPthread(Code, Call);
  if (Name == "pthread_detach")
    return changeArguments(Code, Call);
  if (IsStd && stdName(Call.objectType()) == "thread" &&
      (Call.op() == OO_Equal || Name == "joinable" || Name == "detach"))
    return changeArguments(Code, Call);
  const std::optional<Does> What =
      IsStd ? operationOfStd(Call) : operationOfC(Name);
  if (!What)
    return nullptr;
  Steps All;
  if (*What == Does::ThreadNumber)
    return spelled(ir::threadOperation(Code.Make, *What,
                                       Code.Values.resultType(Call.Site)));
  if (*What == Does::Join || Name.contains("wait") || Name.contains("once") ||
      Name == "acquire")
    return waitingCall(Code, Call, *What);
  if (*What == Does::Signal) {
    All.push_back(operation(Code, *What));
    return Code.Make.then(All, changeArguments(Code, Call));
  }
  if (!Call.Object && Call.Given.empty())
    return nullptr;
  Node *Given = Call.Object ? Code.Calls.object(Call)
                            : Code.Values.argument(Call.Given.front());
  // A guard's mutex may be any.
  if (stdName(Call.objectType()) == "unique_lock")
    Given = Code.Make.unknown(Given->Ty);
  All.push_back(operation(Code, *What, {Given}));
  return Code.Calls.unknownResult(Call, All);
}

} // namespace mpitidy::frontend::library
