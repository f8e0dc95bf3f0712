#include "lib/frontend/flang/lowering/Unit.h"

#include "lib/frontend/flang/lowering/Body.h"
#include "lib/frontend/flang/signatures/BindingErrors.h"
#include "lib/ir/CallGraph.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace mpitidy::fortran {

/// Calls are followed only this deep into other files, or each file of a
/// project would cost as much as the whole project.
constexpr unsigned FarthestImport = 4;

static llvm::DenseSet<const Procedure *>
findMpiUsers(llvm::ArrayRef<const Procedure *> Roots) {
  llvm::SetVector<const Procedure *> All(llvm::from_range, Roots);
  ir::CallGraph<Procedure> Calls;
  llvm::SmallVector<const Procedure *> Users;
  for (std::size_t Next = 0; Next < All.size(); ++Next) {
    const Procedure *Each = All[Next];
    if (!Each->MpiCalls.empty())
      Users.push_back(Each);
    for (const Procedure *Callee : Each->Callees) {
      All.insert(Callee);
      Calls.addCall(Each, Callee);
    }
  }
  return Calls.withCallers(Users);
}

static bool isGlobal(const Expr *Named) {
  return Named && Named->is(ExprKind::Variable) &&
         (Named->Var->Kept == Storage::Static ||
          Named->Var->Kept == Storage::Common);
}

/// The globals, by name, in which some procedure asks for its rank. Each
/// procedure has its own entities for the members of a common block.
static llvm::StringSet<>
findRankCommunicators(llvm::ArrayRef<const Procedure *> All) {
  llvm::StringSet<> Names;
  for (const Procedure *Each : All)
    for (const Expr *Call : Each->MpiCalls)
      if (const mpi::Procedure *Called = mpi::findProcedure(Call->Name);
          Called && Called->Does == mpi::Effect::CommRank)
        for (const Expr *Given : Call->Operands)
          if (isGlobal(Given) &&
              (Given->Keyword.empty() ? Given == Call->Operands.front()
                                      : Given->Keyword == "comm"))
            Names.insert(Given->Var->Name);
  return Names;
}

static bool assignsAny(const Block &Code, const llvm::StringSet<> &Globals) {
  return llvm::any_of(Code, [&](const Stmt &Each) {
    return (Each.Kind == StmtKind::Assign && isGlobal(&Each.operand(0)) &&
            Globals.contains(Each.operand(0).Var->Name)) ||
           assignsAny(Each.Body, Globals) ||
           assignsAny(Each.Otherwise, Globals);
  });
}

/// The errors in a procedure that could be parsed are missing include files.
static void markGaps(ir::Function &Made, const Procedure &Source,
                     const ParsedFile &File) {
  for (const ParsedFile::Error &Each : File.Errors) {
    ir::Position At = Each.Where.Begin & ~InMacro;
    if (At < Source.Whole.Begin || At > Source.Whole.End)
      continue;
    Made.HasGaps = true;
    if (!Source.Body.empty() && At > Source.Body.front().Where.Begin)
      Made.MayLackJumps = Made.IsOpaqueToCallers = true;
  }
}

void Unit::lower() {
  // An error inside an include file cannot be placed among the statements.
  Module.HasErrors = llvm::any_of(File.Errors, [&](const auto &Each) {
    return !File.Texts.front()->holds(Each.Where.Begin);
  });
  ReachMpi = findMpiUsers(File.Procedures);
  // A stored rank no longer fits a communicator that has been given a new
  // value.
  const llvm::StringSet<> Communicators =
      findRankCommunicators(File.Procedures);
  for (const Procedure *Each : File.Procedures)
    if (ReachMpi.contains(Each) || assignsAny(Each->Body, Communicators))
      function(*Each);
  for (; !Queue.empty(); Queue.pop_front()) {
    Pending Next = Queue.front();
    Distance = Next.Target->IsImported ? Next.Distance : 0;
    if (Distance <= FarthestImport)
      lowerProcedure(*this, *Next.Target, *Next.Source);
  }
  for (const Procedure *Each : File.Procedures) {
    // A procedure that lacks MPI's names gets one finding, preferably at a
    // call.
    bool IsShown =
        llvm::any_of(Module.BindingErrors, [&](const ir::BindingError &Known) {
          ir::Position At = Known.Where.Begin & ~InMacro;
          return Known.Is == ir::BindingError::Kind::UndeclaredConstant &&
                 At >= Each->Whole.Begin && At <= Each->Whole.End;
        });
    if (auto Found = IsShown ? std::nullopt : findUndeclaredRead(*Each, Syntax))
      Module.BindingErrors.push_back(*Found);
  }
}

const ir::Function *Unit::function(const Procedure &Callee) {
  ir::Function *&Known = Functions[&Callee];
  if (!Known) {
    Known = &Module.Functions.emplace_back();
    Known->Name = Callee.Name;
    Known->Linked = Callee.Linked;
    Known->Where = Callee.Where;
    Known->IsEntry = Callee.IsMain;
    Known->ReachesMpi = ReachMpi.contains(&Callee);
    Known->IsImported = !llvm::is_contained(File.Procedures, &Callee);
    markGaps(*Known, Callee, File);
    Queue.push_back({&Callee, Known, Distance + 1});
  }
  return Known;
}

const ir::Function *Unit::external(const ExternalProcedure &Callee) {
  ir::Function *&Known = Externals[Callee.Linked.Name];
  if (!Known) {
    Known = &Module.Functions.emplace_back();
    Known->Name = Callee.Name;
    Known->Linked = Callee.Linked;
  }
  return Known;
}

const ir::Function *Unit::inert() {
  if (!Inert) {
    Inert = &Module.Functions.emplace_back();
    Inert->Name = "unfollowed";
    Inert->IsInert = true;
  }
  return Inert;
}

ir::Variable *Unit::global(const ir::Type *Ty) {
  ir::Variable &Made = Module.Variables.emplace_back();
  Made.Ty = Ty;
  Made.IsGlobal = true;
  return &Made;
}

static bool isSameLayout(const ir::Type &A, const ir::Type &B) {
  return A.Size == B.Size &&
         llvm::equal(A.Fields, B.Fields, [](const auto &X, const auto &Y) {
           return X.Offset == Y.Offset &&
                  X.Ty->CanonicalName == Y.Ty->CanonicalName;
         });
}

const ir::Variable *Unit::commonBlock(const Record &Common) {
  ir::Variable *&Known = CommonBlocks[Common.Name];
  const ir::Type *Ty = Layouts.record(Common);
  if (!Known) {
    Known = global(Ty);
    Known->Name = Common.Name;
    Known->Linked = Common.Linked;
    Known->Where = Common.Members.front()->Where;
  }
  // Each procedure may divide a common block differently. It may see only part
  // of the blank one, and of one that ends in an array like `work(1)`.
  const std::vector<Bounds> &Last = Common.Members.back()->Shape;
  bool IsOpenEnded =
      Common.Name == "//" ||
      (!Last.empty() && Last.back().Upper && Last.back().Upper->Folded == 1);
  if (IsOpenEnded || !isSameLayout(*Known->Ty, *Ty))
    Known->Ty = Layouts.Types.Nothing;
  return Known;
}

} // namespace mpitidy::fortran
