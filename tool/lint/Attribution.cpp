#include "tool/lint/Attribution.h"

#include "tool/support/Paths.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::Finding;
using clang::tooling::DiagnosticMessage;

/// Each live unit holds a syntax tree, so those that only serve notes and fixes
/// are limited.
constexpr size_t MostOptional = 6;

std::vector<unsigned> unitsToQuote(const checks::AnalysisResult &Found,
                                   const CheckedUnits &Units) {
  const link::Linker &Link = Units.Link;
  SetVector<unsigned> Wanted;
  if (!Found.Trace.empty())
    Wanted.insert(Link.View.home());
  for (const Finding &Each : Found.Findings) {
    Wanted.insert(Link.unitAt(Each.Where.Begin));
    // Baselines know a finding by the text of its callers.
    for (const checks::Note &Said : Each.Notes)
      if (Said.IsAtCaller && Said.Where)
        Wanted.insert(Link.unitAt(Said.Where.Begin));
  }
  const size_t Most = Wanted.size() + MostOptional;
  Wanted.insert_range(make_first_range(Units.Live));
  for (const Finding &Each : Found.Findings)
    for (const checks::Note &Said : Each.Notes)
      if (Said.Where && Wanted.size() < Most)
        Wanted.insert(Link.unitAt(Said.Where.Begin));
  for (const Finding &Each : Found.Findings)
    for (unsigned Unit : unitsBehindFix(Each, Link))
      if (Wanted.size() < Most)
        Wanted.insert(Unit);
  Wanted.remove_if([&](unsigned Each) { return Units.Live.contains(Each); });
  return {Wanted.begin(), Wanted.end()};
}

/// Gives the finding the positions that its own unit knows.
static void localize(Finding &Found, const CheckedUnits &Units) {
  const link::Linker &Link = Units.Link;
  const unsigned Part = link::partOf(Found.Where.Begin);
  bool EditsOtherUnits = false;
  auto Localize = [&](ir::Edits &Fix) {
    for (ir::Edit &Each : Fix) {
      EditsOtherUnits |= link::partOf(Each.Where.Begin) != Part;
      Each.Where = link::localTo(Each.Where);
    }
  };
  Found.Where = link::localTo(Found.Where);
  Localize(Found.Fix);
  for (checks::Note &Each : Found.Notes) {
    Localize(Each.Fix);
    const ir::Range Linked =
        std::exchange(Each.Where, link::localTo(Each.Where));
    if (!Linked || link::partOf(Linked.Begin) == Part)
      continue;
    Each.Where = {};
    if (const auto At = Link.module().Syntax->locate(Linked.Begin))
      Each.Elsewhere.emplace(
          realPath(At->Path, Units.Sources[Link.unitAt(Linked.Begin)]->Folder),
          At->Offset);
  }
  // An alternative that was left alone would pass for the only repair.
  if (EditsOtherUnits) {
    Found.Fix.clear();
    for (checks::Note &Each : Found.Notes)
      Each.Fix.clear();
  }
}

/// Whether more than the finding's own unit has a say in how it is shown.
static bool spansUnits(const Finding &Found, const link::Linker &Link) {
  const unsigned Owner = Link.unitAt(Found.Where.Begin);
  if (!Found.onlyRepair().empty() &&
      (unitsBehindFix(Found, Link).size() > 1 ||
       any_of(Link.loaded(),
              [&](const ir::Function *Each) { return Each->Unit != Owner; })))
    return true;
  return any_of(Found.Notes, [&](const checks::Note &Each) {
    return Each.Where && Link.unitAt(Each.Where.Begin) != Owner;
  });
}

static void underlineNotes(Diagnostic &Shown, const Finding &Found,
                           const CheckedUnits &Units) {
  for (const checks::Note &Each : Found.Notes) {
    const auto Parsed = Units.Live.find(Units.Link.unitAt(Each.Where.Begin));
    if (!Each.Where || Parsed == Units.Live.end())
      continue;
    if (const auto Bytes = Parsed->second->locate(link::localTo(Each.Where)))
      for (DiagnosticMessage &Note : Shown.Notes)
        if (Note.Ranges.empty() && Note.Message == Each.Message &&
            Note.FilePath == Bytes->FilePath &&
            Note.FileOffset == Bytes->FileOffset)
          Note.Ranges.push_back(*Bytes);
  }
}

/// `Offer` is the note that has the repair, or null if the warning has it.
static void attach(const SpanningFix &Fix, const checks::Note *Offer,
                   Diagnostic &Shown) {
  DiagnosticMessage *Carrier = &Shown.Message;
  if (Offer) {
    Carrier = find_if(Shown.Notes, [&](const DiagnosticMessage &Each) {
      return Each.Message == Offer->Message;
    });
    if (Carrier == Shown.Notes.end())
      return;
  }
  for (const clang::tooling::Replacement &Edit : Fix.Edits)
    if (errorToBool(Carrier->Fix[Edit.getFilePath()].add(Edit))) {
      Carrier->Fix.clear();
      return;
    }
  Shown.Premises = Fix.Premises;
  Shown.SourcesInView = Fix.SourcesInView;
  Shown.InBrokenUnit |= Fix.InBrokenUnit;
  for (const checks::Objection &Each : Fix.Against)
    Shown.withhold(Each);
}

static LintResult reportIn(ParsedUnit &Owner, std::vector<Finding> Findings) {
  LintResult Result = Owner.report(std::move(Findings));
  for (Diagnostic &Each : Result.Diagnostics)
    Each.InBrokenUnit = Owner.IsBroken;
  return Result;
}

/// The owner reports the finding without its repair. What it cannot know is
/// added afterwards.
static LintResult reportSpanning(const Finding &Found, ParsedUnit &Owner,
                                 const CheckedUnits &Units) {
  const ir::Edits &Repair = Found.onlyRepair();
  Finding Bare = Found;
  Bare.onlyRepair().clear();
  localize(Bare, Units);
  LintResult Result = reportIn(Owner, {std::move(Bare)});
  if (Result.Diagnostics.empty())
    return Result;
  underlineNotes(Result.Diagnostics.front(), Found, Units);
  if (Repair.empty())
    return Result;
  const SpanningFix Fix = reviewInEachUnit(Found, Units, Result);
  const auto Offer = find_if(Found.Notes, [&](const checks::Note &Each) {
    return &Each.Fix == &Repair;
  });
  attach(Fix, Offer == Found.Notes.end() ? nullptr : &*Offer,
         Result.Diagnostics.front());
  return Result;
}

LintResult reportInOwners(std::vector<Finding> Findings,
                          const CheckedUnits &Units) {
  link::Linker &Link = Units.Link;
  const unsigned Home = Link.View.home();
  LintResult All;
  auto Add = [&](unsigned Owner, LintResult Shown) {
    if (Owner != Home)
      Shown.Read.clear();
    All.add(std::move(Shown));
  };
  std::map<unsigned, std::vector<Finding>> ByOwner;
  for (Finding &Each : Findings) {
    const unsigned Owner = Link.unitAt(Each.Where.Begin);
    if (!is_contained(Units.Sources[Owner]->Options->Analysis.Enabled,
                      Each.Check))
      continue;
    if (Each.Premises.ChangesMessages && Link.View.hasPartnerProgram(Home))
      append_range(Each.Premises.NamesElsewhere, Each.Premises.Names);
    if (spansUnits(Each, Link)) {
      Add(Owner, reportSpanning(Each, *Units.Live.at(Owner), Units));
      continue;
    }
    localize(Each, Units);
    ByOwner[Owner].push_back(std::move(Each));
  }
  for (auto &[Owner, Own] : ByOwner)
    Add(Owner, reportIn(*Units.Live.at(Owner), std::move(Own)));
  return All;
}

std::map<CallPlace, checks::CallSite>
locateCalls(const checks::AnalysisResult &Found, const CheckedUnits &Units) {
  const link::Linker &Link = Units.Link;
  std::map<std::pair<unsigned, StringRef>, std::string> RealPaths;
  std::map<std::pair<unsigned, CallPlace>, unsigned> Repeats;
  std::map<CallPlace, checks::CallSite> Located;
  for (const auto &[Key, Site] : Found.Calls) {
    const auto &[Position, Procedure] = Key;
    const std::optional<ir::Location> At =
        Link.module().Syntax->locate(Position);
    if (!At)
      continue;
    const unsigned Unit = Link.unitAt(Position);
    std::string &File = RealPaths[{Unit, At->Path}];
    if (File.empty())
      File = realPath(At->Path, Units.Sources[Unit]->Folder);
    CallPlace Place{File, At->Offset, Procedure};
    Place.Repeat = Repeats[{Unit, Place}]++;
    Located[Place].add(Site);
  }
  return Located;
}

} // namespace mpitidy::tool
