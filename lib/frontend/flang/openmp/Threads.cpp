// Lowers OpenMP's regions and the calls of its runtime library.

#include "lib/frontend/flang/lowering/Statements.h"

#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Values.h"
#include "lib/frontend/flang/lowering/Variables.h"

#include "llvm/Support/SaveAndRestore.h"

namespace mpitidy::fortran {

using Does = ir::ThreadOperation;

static void forEachStatement(const Block &All,
                             llvm::function_ref<void(const Stmt &)> Visit) {
  for (const Stmt &Each : All) {
    Visit(Each);
    forEachStatement(Each.Body, Visit);
    forEachStatement(Each.Otherwise, Visit);
  }
}

static void forEachVariable(const Block &All,
                            llvm::function_ref<void(const Entity &)> Visit) {
  llvm::SmallVector<const Expr *> Work;
  forEachStatement(All, [&](const Stmt &Each) {
    for (llvm::append_range(Work, Each.Operands); !Work.empty();) {
      const Expr *Next = Work.pop_back_val();
      if (!Next)
        continue;
      if (Next->is(ExprKind::Variable))
        Visit(*Next->Var);
      llvm::append_range(Work, Next->Operands);
    }
  });
}

/// Its life may begin only inside the region.
static bool isOfBlock(const Entity &Var) {
  return Var.IsInBlock && Var.Kept == Storage::Local;
}

/// Unknown for a variable that has no storage of its own.
Value ThreadLowering::addressOf(const Entity *Var) {
  if (!Var || !Code.Variables.isFollowed(*Var) || isOfBlock(*Var) ||
      Var->Kept == Storage::Associated || Var->Kept == Storage::Constant)
    return Make.unknown(Types.pointerTo(Types.Nothing));
  Code.Variables.placeOf(*Var);
  return Code.Variables.addressOf(*Var);
}

void ThreadLowering::noteThreadLocals(const Block &All) {
  Variables Own;
  forEachVariable(All, [&](const Entity &Var) {
    if (Var.IsThreadLocal && Own.insert(&Var))
      Make.emit(operation(Does::ThreadLocal, {addressOf(&Var)}));
  });
}

static bool makesCopy(const Stmt &Clause) {
  return Clause.Kind == StmtKind::Thread &&
         (Clause.Does == Does::Private || Clause.Does == Does::FirstPrivate);
}

/// The counters of all loops in a team or a task are private. So is, in a task,
/// whatever its creator does not share with the whole team.
void ThreadLowering::makeImpliedCopies(const Stmt &Region) {
  Variables Listed(Region.Entities.begin(), Region.Entities.end());
  for (const Stmt &Each : Region.Body)
    if (makesCopy(Each))
      Listed.insert(Each.operand(0).Var);
  auto Copy = [&](const Entity *Var, Does How) {
    if (!Var || isOfBlock(*Var) || Var->IsThreadLocal ||
        Var->Kept == Storage::Constant || !Listed.insert(Var))
      return;
    Make.emit(operation(How, {addressOf(Var)}));
    Copied.insert(Var);
  };
  forEachStatement(Region.Body, [&](const Stmt &Each) {
    if (Each.Kind == StmtKind::Do)
      Copy(Each.operand(0).whole(), Does::FirstPrivate);
  });
  if (Region.Name == "shared")
    return;
  const bool CopiesAll = llvm::StringRef(Region.Name).ends_with("private");
  forEachVariable(Region.Body, [&](const Entity &Var) {
    const bool IsOwn =
        Var.Owner == Code.Definition &&
        (Var.Kept == Storage::Local || Var.Kept == Storage::Dummy);
    if (CopiesAll || (Region.Does == Does::Task &&
                      (Copied.contains(&Var) || (IsOwn && !IsInTeam))))
      Copy(&Var, Does::FirstPrivate);
  });
}

void ThreadLowering::lower(const Stmt &Next,
                           llvm::function_ref<void()> LowerBody) {
  if (Next.Kind == StmtKind::SharedLoop) {
    Value Loop = Make.block(LowerBody);
    Make.emit(
        ir::shareIterations(Make, Next.Does, Types.Nothing, Loop->Operands));
    return;
  }
  if (makesCopy(Next))
    Copied.insert(Next.operand(0).Var);
  const bool IsRegion = Next.Does < Does::Private;
  llvm::SmallVector<Value, 2> Given;
  for (const Expr *Each : Next.Operands)
    Given.push_back(IsRegion ? Code.Values.value(*Each)
                             : addressOf(Each->whole()));
  if (Next.Does == Does::Critical)
    Given.push_back(
        ir::criticalName(Make, Types.pointerTo(Types.Nothing), Next.Name));
  if (!IsRegion) {
    Make.emit(operation(Next.Does, Given));
    return;
  }
  const llvm::SaveAndRestore Outside(Copied);
  const llvm::SaveAndRestore Team(IsInTeam,
                                  IsInTeam || Next.Does == Does::Parallel);
  Make.emit(Make.block([&] {
    Make.emit(operation(Next.Does, Given));
    if (Next.Does == Does::Parallel || Next.Does == Does::Task)
      makeImpliedCopies(Next);
    LowerBody();
  }));
}

bool ThreadLowering::lowerCall(const Expr &Call) {
  if (Call.Operands.size() != 1)
    return false;
  if (Call.Name == "omp_set_num_threads") {
    Make.emit(
        operation(Does::SetTeamSize, {Code.Values.value(Call.operand(0))}));
    return true;
  }
  const bool Locks = Call.Name == "omp_set_lock" ||
                     Call.Name == "omp_set_nest_lock" ||
                     Call.Name == "omp_test_lock";
  if (!Locks && Call.Name != "omp_unset_lock")
    return false;
  Value Lock = Call.operand(0).isDesignator()
                   ? Code.Places.place(Call.operand(0)).Address
                   : nullptr;
  Make.emit(operation(Locks ? Does::Lock : Does::Unlock,
                      {Lock ? Lock : addressOf(nullptr)}));
  return true;
}

} // namespace mpitidy::fortran
