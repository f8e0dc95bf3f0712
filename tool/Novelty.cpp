#include "tool/Novelty.h"

#include "tool/LintedTree.h"
#include "tool/Paths.h"

using namespace llvm;

namespace mpitidy::tool {

Expected<Novelty> Novelty::prepare(const CommandLine &Call,
                                   const Project &Linted) {
  Novelty Result;
  Result.NewBaseline = Call.WriteBaseline;
  if (Call.Baseline)
    if (Error Failure = Baseline::load(*Call.Baseline).moveInto(Result.Known))
      return Failure;
  if (Call.Since)
    if (Error Failure = Changes::since(*Call.Since, LintedTree(Linted.Files))
                            .moveInto(Result.Changed))
      return createStringError("cannot use --since='" + *Call.Since +
                               "': " + toString(std::move(Failure)));
  // Otherwise nothing would count as changed, and every run would pass.
  if (Call.Since && !Linted.Files.empty() &&
      none_of(Linted.Files, [](StringRef File) {
        return isWithin(realPath(File), projectFolder());
      }))
    return createStringError(
        "cannot use --since: no file to lint is in the working folder's "
        "checkout; run from the sources' own");
  return Result;
}

OldFindings Novelty::removeOld(Outcome &Linted, SourceFiles &Sources,
                               Console &Out) {
  OldFindings Old;
  std::vector<Diagnostic> &All = Linted.Diagnostics;
  // A run that could analyse nothing must not empty a good baseline.
  if (NewBaseline && Linted.UnitsAnalysed) {
    if (Error Failure = Baseline::write(*NewBaseline, All, Sources))
      Out.error("cannot write the baseline " + toString(std::move(Failure)));
    else
      Old.InBaseline = std::erase_if(All, std::mem_fn(&Diagnostic::isFinding));
  }
  // First, so that an entry is spent on its old finding and not on a new twin.
  if (Known)
    Old.InBaseline = Known->removeKnown(All, Sources);
  if (Changed)
    Old.OnUnchangedLines = std::erase_if(All, [&](const Diagnostic &Found) {
      bool IsNew = true;
      if (Found.isFinding())
        if (Error Failure = Changed->touch(Found, Sources).moveInto(IsNew))
          Out.error("cannot tell what changed: " +
                    toString(std::move(Failure)));
      return !IsNew;
    });
  return Old;
}

} // namespace mpitidy::tool
