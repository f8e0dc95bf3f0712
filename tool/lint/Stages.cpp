#include "tool/lint/Stages.h"

#include "lib/ir/Printer.h"
#include "lib/ir/Verifier.h"
#include "lib/ir/storage/Storage.h"
#include "tool/lint/Attribution.h"
#include "tool/lint/IrSelfTest.h"
#include "tool/results/Cutoffs.h"
#include "tool/support/Digest.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"
#include "tool/support/Stopwatch.h"

using namespace llvm;

namespace mpitidy::tool {

std::string nameOf(const Unit &Source) {
  return digest({Source.File, Source.Folder, digestAll(Source.Flags)});
}

static std::string headingOf(const Unit &Source) {
  return "// " + printable(shortPath(realPath(Source.File))) + "\n";
}

static bool reachesMpi(const ir::Module &Unit) {
  return any_of(Unit.Functions, std::mem_fn(&ir::Function::ReachesMpi));
}

/// Returns nothing if the unit has no module that is fit to be checked.
static std::optional<link::Member> summarize(ir::Module *Module,
                                             LintResult &Result,
                                             const Unit &Source,
                                             const Inspection &Inspect) {
  if (!Module)
    return std::nullopt;

  Result.UnitsWithMpi = reachesMpi(*Module);
#ifndef NDEBUG
  if (!Inspect.VerifyIr)
    cantFail(ir::verify(*Module));
#endif
  if (Inspect.DumpIr) {
    raw_string_ostream Out(Result.Listing);
    Out << headingOf(Source);
    ir::print(*Module, Out);
  }
  Stopwatch Clock;
  link::Member Summarized = link::describe(*Module, nameOf(Source));
  Result.Lowering += Clock.lap();
  if (Error Fault = Inspect.VerifyIr
                        ? testIr(*Module, Summarized, Source.Options->Analysis)
                        : Error::success()) {
    Result.Failures.push_back(("cannot analyse '" +
                               shortPath(realPath(Source.File)) +
                               "': " + toString(std::move(Fault)))
                                  .str());
    return std::nullopt;
  }
  return Summarized;
}

TaskResult indexModule(ir::Module *Module, LintResult Parsed,
                       const Unit &Source, const Inspection &Inspect) {
  TaskResult Result{.Linted = std::move(Parsed),
                    .Parses = 1,
                    .WasScreened = Source.IsScreened};
  if (std::optional Summarized =
          summarize(Module, Result.Linted, Source, Inspect)) {
    Stopwatch Clock;
    Result.Summary = link::encode(Summarized->Summary);
    Result.Module = ir::write(*Module, Source.Folder);
    Result.Linted.Lowering += Clock.lap();
  }
  return Result;
}

TaskResult indexUnit(ParsedUnit &Live, const Unit &Source,
                     const Inspection &Inspect) {
  TaskResult Result = indexModule(Live.module(), Live.Parsed, Source, Inspect);
  Result.IsBroken = Live.IsBroken;
  return Result;
}

TaskResult lintAlone(const Unit &Source, link::Extent Known,
                     const OverlaidFiles &Disk, const Inspection &Inspect,
                     InputLog *Inputs) {
  std::unique_ptr<ParsedUnit> Live = parse(Source, Disk, Inputs);
  std::optional Summarized =
      summarize(Live->module(), Live->Parsed, Source, Inspect);
  TaskResult Result{.Linted = Live->Parsed, .Parses = 1};
  if (!Summarized || Inspect.DumpIr)
    return Result;

  std::vector<link::Member> Only;
  Only.push_back(std::move(*Summarized));
  const link::Project Whole(std::move(Only),
                            Live->IsBroken ? link::Extent::Damaged : Known);
  const Unit *Sources[] = {&Source};
  ProjectChecker Checker(Whole, Sources, Disk, Inspect);
  Checker.keep(0, std::move(Live));
  Result.Linted.add(Checker.check(0, Inputs).Linted);
  return Result;
}

void ProjectChecker::keep(unsigned Unit, std::unique_ptr<ParsedUnit> Parsed) {
  Store.setLive(Unit, *Parsed->module());
  Live[Unit] = std::move(Parsed);
}

/// Returns false if a unit has been broken since it was indexed.
bool ProjectChecker::parseAgain(ArrayRef<unsigned> Units, InputLog *Inputs,
                                LintResult &Cost) {
  for (unsigned Each : Units) {
    std::unique_ptr<ParsedUnit> Again = parse(*Sources[Each], Disk, Inputs);
    Cost.Parsing += Again->Parsed.Parsing;
    Cost.Lowering += Again->Parsed.Lowering;
    if (!Again->module()) {
      Cost.Failures.push_back(("'" + shortPath(realPath(Sources[Each]->File)) +
                               "' has changed during the run; lint it again")
                                  .str());
      return false;
    }
    link::assignIds(*Again->module(), Whole.units()[Each].Name);
    keep(Each, std::move(Again));
  }
  return true;
}

/// Stored IR has no text. So the units in which a check of it finds something
/// are parsed again, and the check is repeated to word what it found.
TaskResult ProjectChecker::check(unsigned Home, InputLog *Inputs,
                                 ArrayRef<ir::SymbolId> LeftToOthers) {
  const Unit &Source = *Sources[Home];
  checks::AnalysisOptions Options = Source.Options->Analysis;
  Options.Traced = Inspect.Traced;
  TaskResult Result{.Linted = {.UnitsAnalysed = 1}};
  LintResult &Linted = Result.Linted;

  std::vector<unsigned> Wanted;
  do {
    Result.Parses += Wanted.size();
    if (!parseAgain(std::exchange(Wanted, {}), Inputs, Linted))
      break;
    Stopwatch Clock;
    link::Linker Link(Whole, Home, Store, LeftToOthers);
    checks::AnalysisResult Found = checks::analyze(Link, Options);
    Linted.Checking += Clock.lap();
    const CheckedUnits Units{Whole, Link, Sources, Live};
    Wanted = unitsToQuote(Found, Units);
    if (!Wanted.empty())
      continue;

    Linted.UnitsWithMpi = reachesMpi(Link.module());
    Linted.Stats = std::move(Found.Stats);
    Linted.Calls = locateCalls(Found, Units);
    Linted.Remarks =
        describeCutoffs(Found.Cutoffs, *Link.module().Syntax, Source.Folder);
    if (!Found.Trace.empty())
      Linted.Listing = headingOf(Source) + Found.Trace;
    LintResult Shown = reportInOwners(std::move(Found.Findings), Units);
    for (unsigned Each : Link.openedUnits())
      if (Each != Home)
        Shown.LinkedWith.push_back(realPath(Sources[Each]->File));
    Linted.add(std::move(Shown));
    Result.Asked = Link.View.dependencies();
    Result.Implicated = std::move(Found.Implicated);
  } while (!Wanted.empty());

  Store.release();
  Live.clear();
  return Result;
}

} // namespace mpitidy::tool
