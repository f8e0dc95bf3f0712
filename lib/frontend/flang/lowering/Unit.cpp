#include "lib/frontend/flang/lowering/Unit.h"

#include "lib/frontend/flang/lowering/Body.h"
#include "lib/frontend/flang/signatures/BindingErrors.h"
#include "lib/ir/CallGraph.h"

#include "llvm/ADT/SetVector.h"

namespace mpitidy::fortran {

/// Procedures are copied only from this many calls away, or a lone file would
/// cost as much as its whole project.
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

static const Procedure *definitionIn(const ParsedFile &File,
                                     llvm::StringRef Symbol) {
  const auto Found = llvm::find_if(File.Procedures, [&](const Procedure *Each) {
    return Each->Linked.Name == Symbol;
  });
  return Found == File.Procedures.end() ? nullptr : *Found;
}

void Unit::lower() {
  // An error inside an include file cannot be placed among the statements.
  Module.HasErrors = llvm::any_of(File.Errors, [&](const auto &Each) {
    return !File.Texts.front()->holds(Each.Where.Begin);
  });
  ReachMpi = findMpiUsers(File.Procedures);
  for (const ParsedFile *Each : Used.Nearby)
    Importable.insert_range(Each->Procedures);
  for (const Procedure *Each : File.Procedures)
    define(*Each, /*IsImported=*/false);
  // The file that defines such a procedure does not know that it is bound.
  for (const Implementation &Each : File.Implementations)
    if (!Each.IsSeparate && !definitionIn(File, Each.Target))
      defineOpaqueImplementation(Each.Virtual);
  for (; !Queue.empty(); Queue.pop_front()) {
    Pending Next = Queue.front();
    Distance = Next.Distance;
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

void Unit::define(const Procedure &Source, bool IsImported) {
  ir::Function &Made = Module.Functions.emplace_back();
  Functions[&Source] = &Made;
  if (Source.Linked.Links != ir::Linkage::Internal)
    BySymbol.try_emplace(Source.Linked.Name, &Made);
  Made.Name = Source.Name;
  Made.Linked = Source.Linked;
  Made.Where = Source.Where;
  Made.IsEntry = Source.IsMain;
  Made.IsStartup = Source.IsBlockData;
  Made.IsModuleProcedure = Source.IsInModule;
  Made.ReachesMpi = ReachMpi.contains(&Source);
  Made.IsImported = IsImported;
  for (const ParsedFile *Each : Used.All)
    for (const Implementation &Bound : Each->Implementations)
      if (Bound.Target == Source.Linked.Name &&
          !llvm::is_contained(Made.Implements, Bound.Virtual))
        Made.Implements.push_back(Bound.Virtual);
  markGaps(Made, Source, File);
  Queue.push_back({&Source, &Made, IsImported ? Distance + 1 : 0});
  for (const ExternalProcedure &Each : Source.EntryPoints)
    makeOpaque(*declare(Each));
}

/// A function with no body would be taken for a library's.
void Unit::makeOpaque(ir::Function &Made) {
  Made.Body = Emitter(Module, Layouts.Types, &Made).finish();
  Made.IsOpaqueToCallers = true;
}

void Unit::defineOpaqueImplementation(const std::string &Virtual) {
  ir::Function &Made = Module.Functions.emplace_back();
  Made.Name = Virtual;
  Made.Implements = {Virtual};
  makeOpaque(Made);
}

void Unit::importImplementations(const std::string &Virtual) {
  for (const ParsedFile *Each : Used.Nearby)
    for (const Implementation &Bound : Each->Implementations)
      if (const Procedure *Target = definitionIn(*Each, Bound.Target);
          Bound.Virtual == Virtual && !(Target && declare(*Target)))
        defineOpaqueImplementation(Virtual);
}

ir::Function *Unit::declare(const Procedure &Callee) {
  if (ir::Function *Known = Functions.lookup(&Callee))
    return Known;
  if (!Callee.HasBody)
    return nullptr;
  if (Importable.contains(&Callee)) {
    if (Distance < FarthestImport)
      define(Callee, /*IsImported=*/true);
    return Functions.lookup(&Callee);
  }
  ir::Function *Made =
      declare(ExternalProcedure{.Name = Callee.Name,
                                .Linked = Callee.Linked,
                                .IsInModule = Callee.IsInModule});
  Made->ReachesMpi |= ReachMpi.contains(&Callee);
  return Made;
}

/// The compilers' own libraries, beyond what Flang takes for intrinsic.
static bool isCompilerExtension(llvm::StringRef Name) {
  return llvm::is_contained(
      {"access", "backtrace", "chdir",  "chmod",  "ctime",  "date",   "drand",
       "dtime",  "fseek",     "fstat",  "ftell",  "gerror", "getcwd", "getlog",
       "getpid", "gmtime",    "idate",  "ierrno", "isatty", "itime",  "lnblnk",
       "ltime",  "mclock",    "perror", "ran",    "rename", "secnds", "second",
       "stat",   "system",    "time",   "unlink"},
      Name);
}

ir::Function *Unit::declare(const ExternalProcedure &Callee) {
  auto [Known, IsNew] = BySymbol.try_emplace(Callee.Linked.Name);
  if (!IsNew)
    return Known->second;
  ir::Function &Made = Module.Functions.emplace_back();
  Known->second = &Made;
  Made.Name = Callee.Name;
  Made.Linked = Callee.Linked;
  Made.IsModuleProcedure = Callee.IsInModule;
  Made.IsVirtual = Callee.IsVirtual;
  Made.IsSystem = !Callee.IsInModule && isCompilerExtension(Callee.Name);
  if (Callee.IsVirtual)
    importImplementations(Callee.Linked.Name);
  return &Made;
}

const ir::Function *Unit::function(const Expr &Reference) {
  if (Reference.Callee)
    return declare(*Reference.Callee);
  const ExternalProcedure *Named = Reference.External;
  return Named && !(Named->MayBeImported && Used.LacksOwnModule)
             ? declare(*Named)
             : nullptr;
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
