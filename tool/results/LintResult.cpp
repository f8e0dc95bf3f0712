#include "tool/results/LintResult.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace mpitidy::tool {

using Callers = std::vector<std::pair<std::string, unsigned>>;
using Place = std::tuple<std::string, unsigned, std::string, Callers>;

std::vector<const clang::tooling::DiagnosticMessage *>
Diagnostic::callers() const {
  std::vector<const clang::tooling::DiagnosticMessage *> Found;
  for (unsigned Index : CallerNotes)
    if (Index < Notes.size())
      Found.push_back(&Notes[Index]);
  return Found;
}

EditSet Diagnostic::onlyRepair() const {
  EditSet Edits;
  if (const auto *Fix = clang::tidy::getFixIt(*this, /*AnyFix=*/true))
    for (const auto &File : *Fix)
      Edits.insert(File.second.begin(), File.second.end());
  return Edits;
}

bool Diagnostic::isFixable(bool WithNotes) const {
  return clang::tidy::getFixIt(*this, WithNotes) &&
         Trust <= checks::Applicability::Suggested;
}

void Diagnostic::withhold(const checks::Objection &Against) {
  EditSet Edits = onlyRepair();
  if (Against.Left <= Trust || Edits.empty())
    return;
  Trust = Against.Left;
  if (!Message.Fix.empty()) {
    clang::tooling::DiagnosticMessage &Note = Notes.emplace_back(Advice);
    // A fix may also edit the matching calls of other ranks, so the note goes
    // to the edit nearest the warning.
    const clang::tooling::Replacement &Nearest =
        std::ranges::min(Edits, {}, [&](const auto &Edit) {
          return std::pair(
              Edit.getFilePath() != Message.FilePath,
              AbsoluteDifference(Edit.getOffset(), Message.FileOffset));
        });
    Note.FilePath = Nearest.getFilePath();
    Note.FileOffset = Nearest.getOffset();
    Note.Fix = std::exchange(Message.Fix, {});
  }
  auto *Offer =
      find_if(Notes, [](const auto &Each) { return !Each.Fix.empty(); });
  Offer->Message = Against.note(Offer->Message);
  if (Trust == checks::Applicability::None)
    Notes.erase(Offer);
}

static Place placeOf(const Diagnostic &Found) {
  Callers Through;
  for (const auto *Caller : Found.callers())
    Through.emplace_back(Caller->FilePath, Caller->FileOffset);
  // An error with no file can be told from another only by its message.
  const clang::tooling::DiagnosticMessage &At = Found.Message;
  return {At.FilePath, At.FileOffset,
          At.FilePath.empty() ? At.Message : Found.DiagnosticName, Through};
}

/// Withholds the fix of `Kept` unless another unit's findings at the same place
/// agree with it. A header may need different fixes under different units'
/// macros.
static void reconcile(Diagnostic &Kept, const std::vector<Diagnostic> &Others) {
  auto Agrees = [&](const Diagnostic &Other) {
    return Other.onlyRepair() == Kept.onlyRepair();
  };
  auto Same = find_if(Others, Agrees);
  Kept.withhold(
      {Same == Others.end() ? checks::Applicability::Manual : Same->Trust,
       "the other files and flags with which it is compiled"});
  if (Same != Others.end()) {
    append_range(Kept.Premises.NamesElsewhere, Same->Premises.NamesElsewhere);
    Kept.Premises.ChangesMessages |= Same->Premises.ChangesMessages;
    erase_if(Kept.SourcesInView, [&](const std::string &File) {
      return !is_contained(Same->SourcesInView, File);
    });
  }
  // One program may repeat a leak that another does not.
  Kept.IsAdvice &= all_of(Others, std::mem_fn(&Diagnostic::IsAdvice));
  Kept.InBrokenUnit = Kept.InBrokenUnit && Others.front().InBrokenUnit;
}

bool LintResult::isBroken() const {
  return !Failures.empty() ||
         !all_of(Diagnostics, std::mem_fn(&Diagnostic::isFinding));
}

/// Adds what needs no more than appending or summing.
static void addTotals(LintResult &All, LintResult &More) {
  append_range(All.Omissions, More.Omissions);
  for (const auto &[At, Site] : More.Calls)
    All.Calls[At].add(Site);
  append_range(All.Silenced, More.Silenced);
  All.LacksFiles |= More.LacksFiles;
  for (std::string &Each : More.Remarks)
    if (!is_contained(All.Remarks, Each))
      All.Remarks.push_back(std::move(Each));
  // If a file changed between two parses, no fix of it can be trusted.
  for (const auto &[File, Hash] : More.FileHashes)
    if (All.FileHashes.emplace(File, Hash).first->second != Hash)
      All.FileHashes[File] = 0;
  All.Listing += More.Listing;
  All.SuppressedByNolint += More.SuppressedByNolint;
  for (const auto &[Counter, Count] : More.Stats)
    All.Stats[Counter] += Count;
  All.Parsing += More.Parsing;
  All.Lowering += More.Lowering;
  All.Checking += More.Checking;
}

static void unite(std::vector<std::string> &Sorted,
                  ArrayRef<std::string> More) {
  append_range(Sorted, More);
  sort(Sorted);
  Sorted.erase(llvm::unique(Sorted), Sorted.end());
}

void LintResult::add(LintResult More) {
  std::ranges::move(More.Diagnostics, std::back_inserter(Diagnostics));
  append_range(Failures, More.Failures);
  unite(Read, More.Read);
  unite(LinkedWith, More.LinkedWith);
  IsPreprocessed |= More.IsPreprocessed;
  UnitsWithMpi |= More.UnitsWithMpi;
  addTotals(*this, More);
}

LintResult combine(std::vector<LintResult> Units) {
  LintResult All;
  std::map<Place, std::vector<Diagnostic>> ByPlace;
  StringMap<size_t> UnitsLost;
  StringSet<> UserFiles;
  // A finding from an original source takes precedence over one from its
  // preprocessed copy.
  std::ranges::stable_partition(Units,
                                std::not_fn(&LintResult::IsPreprocessed));
  for (LintResult &Unit : Units) {
    // A preprocessed copy reads its original, whose calls may be counted.
    if (Unit.IsPreprocessed && any_of(Unit.Read, [&](const std::string &File) {
          const auto First = All.Calls.lower_bound({File});
          return First != All.Calls.end() && First->first.File == File;
        }))
      Unit.Calls.clear();
    UserFiles.insert_range(Unit.Read);
    // One unit may have several faults at a place: the calls in one macro.
    std::map<Place, std::vector<Diagnostic>> Own;
    for (Diagnostic &Found : Unit.Diagnostics)
      Own[placeOf(Found)].push_back(std::move(Found));
    ByPlace.merge(Own);
    if (Unit.IsPreprocessed)
      Own.clear();
    for (const auto &[At, Repeats] : Own)
      for (Diagnostic &Kept : ByPlace[At])
        reconcile(Kept, Repeats);

    for (const std::string &Each : Unit.Failures)
      if (++UnitsLost[Each] == 1)
        All.Failures.push_back(Each);
    All.UnitsAnalysed += Unit.UnitsAnalysed;
    All.UnitsWithMpi += Unit.UnitsWithMpi;
    All.UnitsFromCache += Unit.UnitsFromCache;
    addTotals(All, Unit);
  }
  for (std::string &Each : All.Failures)
    if (size_t Count = UnitsLost[Each]; Count > 1)
      Each += " (" + std::to_string(Count) + " files were not checked)";
  std::erase_if(All.Calls, [&](const auto &Each) {
    return !Each.second.IsOwn || !UserFiles.contains(Each.first.File);
  });
  for (auto &[At, Found] : ByPlace)
    std::ranges::move(Found, std::back_inserter(All.Diagnostics));
  return All;
}

} // namespace mpitidy::tool
