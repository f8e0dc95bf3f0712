#include "tool/since/NewFindings.h"

#include "tool/since/FormerLint.h"
#include "tool/support/LintedTree.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace mpitidy::tool {

Expected<NewFindings> NewFindings::prepare(const CommandLine &Args,
                                           const Project &Sources) {
  NewFindings Result;
  Result.NewBaseline = Args.WriteBaseline;
  if (Args.Baseline)
    if (Error Failure = Baseline::load(*Args.Baseline).moveInto(Result.Known))
      return Failure;
  if (Args.Since)
    if (Error Failure = Revision::find(*Args.Since, LintedTree(Sources.Files))
                            .moveInto(Result.Then))
      return createStringError("cannot use --since='" + *Args.Since +
                               "': " + toString(std::move(Failure)));
  // Otherwise nothing would count as changed, and every run would pass.
  if (Args.Since && !Sources.Files.empty() &&
      none_of(Sources.Files, [](StringRef File) {
        return isWithin(realPath(File), projectFolder());
      }))
    return createStringError(
        "cannot use --since: no file to lint is in the working folder's "
        "checkout; run from the sources' own");
  return Result;
}

NewFindings::Identity NewFindings::identify(const Diagnostic &Found) {
  std::vector<std::pair<std::string, unsigned>> Places = {
      {Found.Message.FilePath, Found.Message.FileOffset}};
  for (const auto *Caller : Found.callers())
    Places.emplace_back(Caller->FilePath, Caller->FileOffset);
  return {Found.DiagnosticName, Found.Message.Message, Places};
}

void NewFindings::compare(ArrayRef<Unit> Units, ArrayRef<LintResult> Results,
                          Linter &Lint, const CommandLine &Args, Console &Out) {
  if (!Then)
    return;
  Expected<std::vector<Diagnostic>> Old =
      findOldFindings(*Then, Units, Results, Lint, Args, Out);
  if (!Old) {
    Out.error("cannot tell what changed: " + toString(Old.takeError()));
    return;
  }
  for (const Diagnostic &Found : *Old)
    AtRevision.insert(identify(Found));
}

OldFindings NewFindings::removeOld(LintResult &Linted, SourceFiles &Sources,
                                   Baseline::StaleTest IsStale, Console &Out) {
  OldFindings Old;
  std::vector<Diagnostic> &All = Linted.Diagnostics;
  // A run that could analyse nothing must not empty a good baseline.
  if (NewBaseline && Linted.UnitsAnalysed) {
    if (Error Failure = Baseline::write(*NewBaseline, All, Sources, IsStale))
      Out.error("cannot write the baseline " + toString(std::move(Failure)));
    else
      Old.InBaseline = std::erase_if(All, std::mem_fn(&Diagnostic::isFinding));
  }
  // The baseline comes first, so that an entry is used up by its old finding
  // and not by an identical new one.
  if (Known)
    Old.InBaseline = Known->removeKnown(All, Sources);
  Old.AtRevision = std::erase_if(All, [&](const Diagnostic &Found) {
    return !AtRevision.extract(identify(Found)).empty();
  });
  return Old;
}

} // namespace mpitidy::tool
