// Lowers OpenMP's directives to regions. A combined directive becomes one
// region for each construct, and an implied barrier is spelled out.

#include "lib/frontend/clang/ast/Uses.h"
#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Memory.h"
#include "lib/frontend/clang/lowering/Places.h"
#include "lib/frontend/clang/lowering/Scopes.h"
#include "lib/frontend/clang/lowering/Statements.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/lowering/Variables.h"
#include "lib/ir/Search.h"
#include "lib/ir/Worksharing.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Node;
using Does = ir::ThreadOperation;
using llvm::omp::Directive;

namespace {

class DirectiveLowering : BodyPart {
public:
  DirectiveLowering(Body &Code, const OMPExecutableDirective *Source)
      : BodyPart(Code), Source(Source) {}

  void lower(Steps &Out);

private:
  Node *operation(Does What, llvm::ArrayRef<const Node *> From = {}) {
    return ir::threadOperation(Make, What, TypeOf.nothing(), From);
  }
  Node *region(Does What, llvm::ArrayRef<const Node *> From, Operands Inside) {
    Steps All{operation(What, From)};
    llvm::append_range(All, Inside);
    return Make.block(All);
  }
  template <typename Clause>
  Node *valueOf(Expr *(Clause::*Get)() const, std::int64_t Otherwise);
  Node *condition(Directive For);
  Node *addressOf(const Expr *Item);
  Steps privateCopies();
  Steps dependences();
  Steps body();
  Steps sections();
  Node *loop(Does As);
  [[nodiscard]] std::int64_t schedule() const;
  void lowerConstructs(ArrayRef<Directive> Nest, Steps Copies, Steps &Out);
  void lowerStandalone(Steps &Out);
  void forgetResults(Steps &Out, Steps &Combined);

  const OMPExecutableDirective *Source;
};

} // namespace

/// Clang keeps some expressions of clauses in variables of its own.
static const Expr *asWritten(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  const auto *Kept =
      Name ? dyn_cast<OMPCapturedExprDecl>(Name->getDecl()) : nullptr;
  return Kept && Kept->getInit() ? Kept->getInit() : E;
}

template <typename Clause>
Node *DirectiveLowering::valueOf(Expr *(Clause::*Get)() const,
                                 std::int64_t Otherwise) {
  for (const Clause *Each : Source->getClausesOfKind<Clause>())
    return Code.Temporaries.fullExpression(
        [&] { return Code.Values.value(asWritten((Each->*Get)())); },
        /*KeepValue=*/true);
  return Make.integer(Otherwise);
}

Node *DirectiveLowering::condition(Directive For) {
  for (const OMPIfClause *Each : Source->getClausesOfKind<OMPIfClause>())
    if (Each->getNameModifier() == For ||
        Each->getNameModifier() == Directive::OMPD_unknown)
      return Code.Temporaries.fullExpression(
          [&] { return Code.Values.value(asWritten(Each->getCondition())); },
          /*KeepValue=*/true);
  return Make.integer(1);
}

/// The address of an item of a clause, or of its first element.
Node *DirectiveLowering::addressOf(const Expr *Item) {
  Item = asWritten(Item)->IgnoreParenImpCasts();
  const auto *Section = dyn_cast<ArraySectionExpr>(Item);
  if (Section && !Section->getBase()->hasPlaceholderType()) {
    Node *First = Code.Values.argument(Section->getBase());
    if (!Section->getLowerBound())
      return First;
    return Code.Memory.advance(First,
                               Code.Values.value(Section->getLowerBound()),
                               elementOf(Section->getBase()->getType()));
  }
  if (Item->hasPlaceholderType() || !Item->isGLValue())
    return Make.unknown(TypeOf.pointerTo(Context.VoidTy));
  return Code.Places.address(Item);
}

static bool makesCopies(const OMPClause *Clause) {
  return isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
             OMPReductionClause, OMPInReductionClause, OMPLinearClause>(Clause);
}

static llvm::SmallVector<const Expr *> itemsOf(const OMPClause *Clause) {
  llvm::SmallVector<const Expr *> Items;
  for (const Stmt *Each : Clause->children())
    if (const auto *E = dyn_cast_or_null<Expr>(Each))
      Items.push_back(E->IgnoreParenImpCasts());
  return Items;
}

Steps DirectiveLowering::privateCopies() {
  Steps Copies;
  for (const OMPClause *Clause : Source->clauses())
    if (makesCopies(Clause))
      for (const Expr *Item : itemsOf(Clause))
        Copies.push_back(operation(
            isa<OMPPrivateClause>(Clause) ? Does::Private : Does::FirstPrivate,
            {addressOf(Item)}));
  return Copies;
}

Steps DirectiveLowering::dependences() {
  Steps All;
  for (const auto *Clause : Source->getClausesOfKind<OMPDependClause>()) {
    const OpenMPDependClauseKind Kind = Clause->getDependencyKind();
    const Does What =
        Kind == OMPC_DEPEND_in ? Does::DependsIn : Does::DependsOut;
    // An iterator, a dependence object or all memory may name any place.
    if (Clause->getModifier() || Kind == OMPC_DEPEND_depobj ||
        Kind == OMPC_DEPEND_outallmemory || Kind == OMPC_DEPEND_inoutallmemory)
      All.push_back(
          operation(What, {Make.unknown(TypeOf.pointerTo(Context.VoidTy))}));
    else
      for (const Expr *Item : Clause->varlist())
        All.push_back(operation(What, {addressOf(Item)}));
  }
  return All;
}

Steps DirectiveLowering::body() {
  Steps All;
  Code.Statements.lower(Source->getRawStmt(), All);
  return All;
}

/// The first section needs no directive.
Steps DirectiveLowering::sections() {
  const Steps Written = body();
  const auto *Second = llvm::find_if(Written, [](const Node *Each) {
    return ir::isRegion(*Each) && ir::is(Each->operand(0), Does::Section);
  });
  Steps All;
  if (Second != Written.begin())
    All.push_back(region(Does::Section, {}, {Written.begin(), Second}));
  All.append(Second, Written.end());
  return All;
}

Node *DirectiveLowering::loop(Does As) {
  const Steps Loop = body();
  return ir::shareIterations(
      Make, As, TypeOf.nothing(),
      llvm::SmallVector<const Node *>(Loop.begin(), Loop.end()));
}

/// Every compiler's default is static.
std::int64_t DirectiveLowering::schedule() const {
  if (!isOpenMPLoopDirective(Source->getDirectiveKind()))
    return ir::DynamicSchedule;
  const auto *Clause = Source->getSingleClause<OMPScheduleClause>();
  if (!Clause || Clause->getScheduleKind() == OMPC_SCHEDULE_auto)
    return ir::BlockSchedule;
  if (Clause->getScheduleKind() != OMPC_SCHEDULE_static)
    return ir::DynamicSchedule;
  const Expr *Chunk = Clause->getChunkSize();
  Expr::EvalResult Size;
  return Chunk && !Chunk->isValueDependent() &&
                 Chunk->EvaluateAsInt(Size, Context)
             ? Size.Val.getInt().tryExtValue().value_or(ir::BlockSchedule)
             : ir::BlockSchedule;
}

/// `Nest` has the constructs of the directive, outermost first. The first one
/// gets the private `Copies`.
void DirectiveLowering::lowerConstructs(ArrayRef<Directive> Nest, Steps Copies,
                                        Steps &Out) {
  if (Nest.empty()) {
    llvm::append_range(Out, body());
    return;
  }
  auto Inner = [&] {
    Steps All = std::move(Copies);
    lowerConstructs(Nest.drop_front(), {}, All);
    return All;
  };
  const bool Waits = !Source->hasClausesOfKind<OMPNowaitClause>();
  auto ShareOut = [&](Operands Work) {
    llvm::append_range(Copies, Work);
    Node *Meets = Make.integer(Waits);
    for (const auto *Each : Source->getClausesOfKind<OMPNowaitClause>())
      Meets->Where = rangeOf(Each->getBeginLoc());
    Out.push_back(
        region(Does::Scope, {Meets, Make.integer(schedule())}, Copies));
    if (Waits && !isOpenMPParallelDirective(Source->getDirectiveKind()))
      Out.push_back(operation(Does::Barrier));
  };
  auto Open = [&](Does What, llvm::ArrayRef<const Node *> From = {}) {
    Out.push_back(region(What, From, Inner()));
  };
  switch (Nest.front()) {
  case Directive::OMPD_parallel:
    Open(Does::Parallel, {valueOf(&OMPNumThreadsClause::getNumThreads, 0),
                          condition(Directive::OMPD_parallel)});
    break;
  case Directive::OMPD_master:
  case Directive::OMPD_masked:
    Open(Does::Masked, {valueOf(&OMPFilterClause::getThreadID, 0)});
    break;
  case Directive::OMPD_single:
    ShareOut(region(Does::Single, {Make.integer(Waits)}, body()));
    break;
  case Directive::OMPD_sections:
    ShareOut(sections());
    break;
  case Directive::OMPD_section:
    Open(Does::Section);
    break;
  case Directive::OMPD_for:
  case Directive::OMPD_loop:
    ShareOut(loop(Does::Iteration));
    break;
  case Directive::OMPD_taskloop:
    Copies.push_back(loop(Does::Task));
    Out.push_back(region(Source->hasClausesOfKind<OMPNogroupClause>()
                             ? Does::Scope
                             : Does::TaskGroup,
                         {}, Copies));
    break;
  case Directive::OMPD_task: {
    // A dependence names the original, and not its private copy.
    const Steps Awaited = dependences();
    Copies.insert(Copies.begin(), Awaited.begin(), Awaited.end());
    Open(Does::Task, {condition(Directive::OMPD_task)});
    break;
  }
  case Directive::OMPD_taskgroup:
    Open(Does::TaskGroup);
    break;
  case Directive::OMPD_critical:
    Open(Does::Critical,
         {ir::criticalName(Make, TypeOf.pointerTo(Context.CharTy.withConst()),
                           cast<OMPCriticalDirective>(Source)
                               ->getDirectiveName()
                               .getAsString())});
    break;
  case Directive::OMPD_atomic:
    Open(Does::Atomic);
    break;
  case Directive::OMPD_ordered:
    Open(Does::Ordered);
    break;
  default:
    lowerConstructs(Nest.drop_front(), std::move(Copies), Out);
  }
}

void DirectiveLowering::lowerStandalone(Steps &Out) {
  if (isa<OMPBarrierDirective>(Source))
    Out.push_back(operation(Does::Barrier));
  else if (isa<OMPTaskwaitDirective>(Source))
    Out.push_back(operation(Does::TaskWait));
  else if (isa<OMPFlushDirective, OMPOrderedDirective>(Source))
    Out.push_back(operation(Does::Signal));
}

/// The run goes through the code once, but an unknown number of threads add to
/// a reduction, or pass through an atomic or a critical region.
/// `Combined` gets what threads store as they leave a construct with `nowait`.
void DirectiveLowering::forgetResults(Steps &Out, Steps &Combined) {
  const bool TakesTurns = isa<OMPAtomicDirective, OMPCriticalDirective>(Source);
  llvm::SmallSetVector<const VarDecl *, 8> Changed;
  forEachUse(Source->getRawStmt(), [&](const VarDecl *Var, Use How) {
    const QualType T = Var->getType().getNonReferenceType();
    if (How < Use::Write || T.isConstQualified() ||
        !Code.Variables.isVisible(Var))
      return;
    Changed.insert(Var);
    if (TakesTurns && How == Use::Write && T->isArithmeticType())
      Out.push_back(Code.Memory.forget(Code.Variables.named(Var), T));
  });
  for (const OMPClause *Clause : Source->clauses()) {
    if (!makesCopies(Clause))
      continue;
    Steps &Into =
        Source->hasClausesOfKind<OMPNowaitClause>() &&
                isOpenMPWorksharingDirective(Source->getDirectiveKind()) &&
                !isa<OMPPrivateClause, OMPFirstprivateClause>(Clause)
            ? Combined
            : Out;
    for (const Expr *Item : itemsOf(Clause)) {
      const auto *Section = dyn_cast<ArraySectionExpr>(Item);
      const auto *Name = dyn_cast<DeclRefExpr>(Item);
      const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (Section && !Section->getBase()->hasPlaceholderType())
        Into.push_back(
            Make.builtin(ir::Builtin::Overwrite,
                         {Code.Values.argument(Section->getBase())}));
      else if (Var && Changed.contains(Var->getCanonicalDecl()))
        Into.push_back(
            Code.Memory.forget(Code.Variables.named(Var), Item->getType()));
    }
  }
}

void DirectiveLowering::lower(Steps &Out) {
  if (!Source->hasAssociatedStmt() || Source->isStandaloneDirective()) {
    lowerStandalone(Out);
    return;
  }
  const Directive Kind = Source->getDirectiveKind();
  // The threads of a device make no MPI calls.
  if (isOpenMPTargetExecutionDirective(Kind) || isOpenMPTeamsDirective(Kind) ||
      isOpenMPDistributeDirective(Kind) || Kind == Directive::OMPD_simd) {
    Out.push_back(
        region(Does::Parallel, {Make.integer(1), Make.integer(0)}, body()));
  } else {
    lowerConstructs(llvm::omp::getLeafConstructsOrSelf(Kind), privateCopies(),
                    Out);
  }
  Steps Results;
  Steps Combined;
  forgetResults(Results, Combined);
  if (!Combined.empty())
    Out.push_back(region(Does::Results, {Make.integer(1)}, Combined));
  if (!Results.empty())
    Out.push_back(region(Does::Results, {}, Results));
}

void lowerOpenMp(Body &Code, const OMPExecutableDirective *Directive,
                 Steps &Out) {
  DirectiveLowering(Code, Directive).lower(Out);
}

/// Without `-fopenmp` the parser drops the directives, though the code was
/// written to run side by side and is likely to be built so.
static bool hasLostTasks(const FunctionDecl *Function) {
  const ASTContext &Context = Function->getASTContext();
  if (Context.getLangOpts().OpenMP)
    return false;
  const SourceManager &Sources = Context.getSourceManager();
  const StringRef Text = Lexer::getSourceText(
      Sources.getExpansionRange(Function->getSourceRange()), Sources,
      Context.getLangOpts());
  return Text.contains("omp ") &&
         llvm::Regex("omp +(parallel +)?(section|task)").match(Text);
}

static bool isThreadLocal(const VarDecl *Var) {
  return Var->getTLSKind() != VarDecl::TLS_None ||
         llvm::any_of(Var->redecls(), [](const VarDecl *Each) {
           return Each->hasAttr<OMPThreadPrivateDeclAttr>();
         });
}

void noteThreadsIn(Unit &TheUnit, ir::Function &Target,
                   const FunctionDecl *Definition) {
  llvm::SmallSetVector<const VarDecl *, 2> Own;
  if (Definition->getBody() && ir::anyNode(*Target.Body, [](const Node &Each) {
        return Each.Var && Each.Var->IsGlobal && !Each.Var->NeverChanges;
      }))
    forEachUse(Definition->getBody(), [&](const VarDecl *Var, Use /*How*/) {
      if (isThreadLocal(Var))
        Own.insert(Var);
    });
  const bool IsUnordered = Target.ReachesMpi && hasLostTasks(Definition);
  if (Own.empty() && !IsUnordered)
    return;
  Builder Make(TheUnit.Module, TheUnit.TypeOf, &Target);
  Make.Here = Target.Body->Where;
  const ir::Type *Nothing = TheUnit.TypeOf.nothing();
  llvm::SmallVector<const Node *> All;
  if (IsUnordered)
    All.push_back(ir::threadOperation(Make, Does::Unordered, Nothing));
  for (const VarDecl *Var : Own)
    All.push_back(ir::threadOperation(Make, Does::ThreadLocal, Nothing,
                                      {Make.address(TheUnit.global(Var))}));
  llvm::append_range(All, Target.Body->Operands);
  Target.Body = Make.action(ir::NodeKind::Block, All);
}

} // namespace mpitidy::frontend::library
