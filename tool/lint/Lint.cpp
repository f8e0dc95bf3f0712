#include "tool/lint/Lint.h"

#include "lib/frontend/clang/Frontend.h"
#include "lib/ir/Printer.h"
#include "lib/ir/Verifier.h"
#include "tool/bridge/RemovedMpi.h"
#include "tool/bridge/fixes/TextReview.h"
#include "tool/commands/Invocation.h"
#include "tool/lint/IrSelfTest.h"
#include "tool/parse/Collector.h"
#include "tool/parse/MissingHeaders.h"
#include "tool/parse/RarePrototypes.h"
#include "tool/parse/ReadFiles.h"
#include "tool/parse/Screening.h"
#include "tool/parse/SystemBodies.h"
#include "tool/preprocessed/Relocation.h"
#include "tool/results/Cutoffs.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

using namespace clang;

namespace mpitidy::tool {
namespace {

class Stopwatch {
public:
  /// The time since the last lap.
  Seconds lap() {
    auto Previous = std::exchange(Last, std::chrono::steady_clock::now());
    return Last - Previous;
  }

private:
  std::chrono::steady_clock::time_point Last = std::chrono::steady_clock::now();
};

} // namespace

/// Prints the IR or runs the checks on it.
static checks::AnalysisResult examine(const ir::Module &Module,
                                      const Unit &Source,
                                      const Inspection &Inspect,
                                      LintResult &Result) {
  Stopwatch Clock;
  Result.UnitsAnalysed = 1;
  Result.UnitsWithMpi =
      llvm::any_of(Module.Functions, std::mem_fn(&ir::Function::ReachesMpi));
  checks::AnalysisResult Analysis;
  if (Inspect.VerifyIr) {
    if (llvm::Error Fault = testIr(Module, Source.Options->Analysis)) {
      Result.Failures.push_back(("cannot analyse '" +
                                 shortPath(realPath(Source.File)) +
                                 "': " + toString(std::move(Fault)))
                                    .str());
      return Analysis;
    }
  }
#ifndef NDEBUG
  llvm::cantFail(ir::verify(Module));
#endif
  const std::string Heading =
      Inspect ? ("// " + printable(shortPath(realPath(Source.File))) + "\n")
              : "";
  if (Inspect.DumpIr) {
    llvm::raw_string_ostream Out(Result.Listing);
    Out << Heading;
    ir::print(Module, Out);
  } else {
    checks::AnalysisOptions Options = Source.Options->Analysis;
    Options.Traced = Inspect.Traced;
    Analysis = checks::analyze(Module, Options);
    if (!Analysis.Trace.empty())
      Result.Listing = Heading + Analysis.Trace;
  }
  Result.Checking = Clock.lap();
  Result.Stats = std::move(Analysis.Stats);
  return Analysis;
}

namespace {

class LintAction : public ASTFrontendAction {
public:
  /// `Hidden` is null if the parser sees all of mpi.h.
  LintAction(const Unit &Source, const Inspection &Inspect,
             RarePrototypes *Hidden, Collector &Diagnostics, LintResult &Result)
      : Source(Source), Inspect(Inspect), Hidden(Hidden),
        Diagnostics(Diagnostics), Result(Result) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    // After a fatal error, Clang instantiates no template, not even a vector.
    Compiler.getDiagnostics().setSeverity(diag::err_pp_file_not_found,
                                          diag::Severity::Error, {});
    declareRemovedMpi(Compiler.getPreprocessor());
    watchConditionalMpi(Compiler.getPreprocessor(), Conditional);
    if (Hidden)
      Hidden->watch(Compiler.getPreprocessor());
    return skipSystemBodies(Compiler);
  }

  void ExecuteAction() override {
    Stopwatch Clock;
    ASTFrontendAction::ExecuteAction();
    Result.Parsing = Clock.lap();

    CompilerInstance &Compiler = getCompilerInstance();
    if (Hidden && Hidden->wereNeeded())
      return;
    std::unique_ptr<ir::Module> Module = frontend::lowerClang(
        Compiler.getASTContext(), Compiler.getPreprocessor(),
        Source.Options->Declared, Diagnostics.errors());
    Result.Lowering = Clock.lap();
    checks::AnalysisResult Analysis = examine(*Module, Source, Inspect, Result);
    describeCutoffs(Analysis.Cutoffs, Compiler.getSourceManager(),
                    Result.Remarks);
    reviewText(Analysis.Findings, Compiler.getPreprocessor(),
               !Source.HasNoFlags);
    Diagnostics.add(Analysis.Findings, Compiler.getASTContext());
  }

  void EndSourceFileAction() override { Result.Omissions = Conditional.Arms; }

private:
  const Unit &Source;
  const Inspection &Inspect;
  RarePrototypes *Hidden;
  Collector &Diagnostics;
  LintResult &Result;
  ConditionalMpi Conditional;
};

} // namespace

static LintResult lintWithFrontend(const Unit &Source,
                                   const OverlaidFiles &Disk,
                                   const Inspection &Inspect,
                                   InputLog *Inputs) {
  LintResult Result;
  frontend::LoweredFile Lowered =
      Source.Frontend->lower({Source.File, Source.Flags});
  Result.Parsing = Lowered.Parsing;
  Result.Lowering = Lowered.Lowering;
  Result.Remarks = Lowered.Remarks;
  if (Inputs)
    Inputs->note(Lowered, *Disk.open());
  checks::AnalysisResult Analysis;
  if (Lowered.Module) {
    Analysis = examine(*Lowered.Module, Source, Inspect, Result);
    describeCutoffs(Analysis.Cutoffs, *Lowered.Map, Result.Remarks);
    reviewText(Analysis.Findings, Lowered, Source.Flags, !Source.HasNoFlags);
  }
  Collector Diagnostics(Source);
  Diagnostics.moveInto(Result, &Diagnostics.add(Analysis.Findings, Lowered));
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files = Disk.open();
  if (Inputs)
    Files = Inputs->watch(Files);
  if (Source.IsPreprocessed) {
    PreprocessedCopy Copy(Source, Files);
    Copy.matchFortran();
    relocate(Result, Source, Copy);
  } else if (mayHaveConditionalFortran(Source, Lowered)) {
    llvm::append_range(Result.Omissions,
                       findConditionalMpi(Source, Files).Arms);
  }
  noteMissingHeaders(Source, Result);
  std::set<std::string> Read;
  for (const frontend::File &Each : Lowered.Read)
    if (!Each.IsSystem)
      Read.insert(realPath(Each.Path));
  Result.Read.assign(Read.begin(), Read.end());
  return Result;
}

/// Returns nothing if the unit needs a prototype that `Hidden` has removed.
static std::optional<LintResult>
lintWithClang(const Unit &Source, const Inspection &Inspect,
              const CompilerInvocation &Invocation,
              const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files,
              RarePrototypes *Hidden) {
  LintResult Result;
  Collector Diagnostics(Source);
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Invocation));
  Compiler.createVirtualFileSystem(Files);
  Compiler.createDiagnostics(&Diagnostics.consumer(),
                             /*ShouldOwnClient=*/false);
  Compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  LintAction Action(Source, Inspect, Hidden, Diagnostics, Result);
  Compiler.ExecuteAction(Action);
  if (Hidden && Hidden->wereNeeded())
    return std::nullopt;
  Diagnostics.moveInto(Result, Compiler.hasSourceManager()
                                   ? &Compiler.getSourceManager()
                                   : nullptr);
  return Result;
}

static LintResult
screenAndLint(const Unit &Source, const Inspection &Inspect,
              const CompilerInvocation &Invocation,
              const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files) {
  Stopwatch Clock;
  if (ConditionalMpi Conditional;
      Source.IsScreened && !mayUseMpi(Source, Invocation, Files, Conditional))
    return {.Omissions = std::move(Conditional.Arms),
            .UnitsAnalysed = 1,
            .Stats = {{"files not parsed, as they have no MPI", 1}},
            .Parsing = Clock.lap()};

  // A project that needs the rare prototypes once is likely to need them again.
  static bool HidesPrototypes = true;
  if (HidesPrototypes) {
    auto Trimmed = llvm::makeIntrusiveRefCnt<RarePrototypes>(Files);
    if (std::optional<LintResult> Done =
            lintWithClang(Source, Inspect, Invocation, Trimmed, Trimmed.get()))
      return std::move(*Done);
    HidesPrototypes = false;
  }
  return *lintWithClang(Source, Inspect, Invocation, Files, nullptr);
}

LintResult lint(const Unit &Source, const OverlaidFiles &Disk,
                const Inspection &Inspect, InputLog *Inputs) {
  if (Source.Frontend)
    return lintWithFrontend(Source, Disk, Inspect, Inputs);
  LintResult Result;
  // The process has one working folder; this gives each unit its own.
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files = Disk.open();
  llvm::Expected<std::unique_ptr<CompilerInvocation>> Invocation =
      makeInvocation(Source, Files);
  if (!Invocation) {
    Result.Failures.push_back(("cannot analyse '" +
                               shortPath(realPath(Source.File)) +
                               "': " + toString(Invocation.takeError()))
                                  .str());
    return Result;
  }

  if (Inputs)
    Files = Inputs->watch(Files);
  auto Noted = llvm::makeIntrusiveRefCnt<ReadFiles>(Files);
  std::optional<PreprocessedCopy> Copy;
  if (Source.IsPreprocessed)
    Copy.emplace(Source, Noted).restoreC(**Invocation);
  Result = screenAndLint(Source, Inspect, **Invocation, Noted);
  if (Copy)
    relocate(Result, Source, *Copy);
  noteMissingHeaders(Source, Result);
  Result.Read = Noted->userPaths(Source, (*Invocation)->getHeaderSearchOpts());
  return Result;
}

} // namespace mpitidy::tool
