#include "tool/fixes/FixVerifier.h"

#include "tool/bridge/CheckOptions.h"
#include "tool/fixes/ProjectText.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/PythonFiles.h"
#include "tool/lint/Linter.h"
#include "tool/support/Paths.h"
#include "tool/support/Reading.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::Applicability;
using checks::Objection;

static std::vector<DiagnosticKey> keysOf(const LintResult &Linted) {
  std::vector<DiagnosticKey> All;
  All.reserve(Linted.Diagnostics.size());
  for (const Diagnostic &Each : Linted.Diagnostics)
    All.push_back({Each.isFinding() ? Each.DiagnosticName : "",
                   Each.Message.FilePath, Each.Message.FileOffset});
  return All;
}

/// A check that the user has turned off still shows that a fix does harm.
FixVerifier::LintedUnit FixVerifier::withoutFilters(const Unit &Source) {
  auto [Known, IsNew] = Unfiltered.try_emplace(Source.Options, *Source.Options);
  if (FileOptions &Options = Known->second; IsNew) {
    Options.Tidy.Checks = Options.Tidy.Checks.value_or("") + ",mpi-*";
    Options.Tidy.HeaderFilterRegex = ".*";
    Options.Tidy.ExcludeHeaderFilterRegex = "";
    Options.Analysis = withDefaultChecks(Options.Analysis);
  }
  LintedUnit Made{Source};
  Made.Source.Options = &Known->second;
  return Made;
}

FixVerifier::FixVerifier(const Project &Sources, ArrayRef<Unit> Units,
                         ArrayRef<LintResult> Results, Linter &Lint,
                         const CommandLine &Args)
    : Sources(Sources), Lint(Lint), Args(Args) {
  for (auto [Source, Linted] : zip(Units, Results)) {
    LintedUnit &Made = LintedUnits.emplace_back(withoutFilters(Source));
    Made.Read = Linted.Read;
    Made.LinkedWith = Linted.LinkedWith;
    Made.Before = keysOf(Linted);
  }
}

bool FixVerifier::LintedUnit::reads(StringRef File) const {
  return std::ranges::binary_search(Read, File.str());
}

bool FixVerifier::areLintedTogether(StringRef One, StringRef Other) const {
  return any_of(LintedUnits, [&](const LintedUnit &Each) {
    return Each.reads(One) && Each.reads(Other);
  });
}

void FixVerifier::reviewPartners(Diagnostic &Found,
                                 const ProjectText &Text) const {
  const std::string &Own = Found.Message.FilePath;
  auto IsSeen = [&](StringRef Source) {
    return is_contained(Found.SourcesInView, Source);
  };
  // A header counts as analysed only if no other source includes it, since that
  // one may expand its macros or call its functions. A unit sees only the
  // procedures that it calls in a Fortran or Python module, so reading such a
  // file does not count.
  auto HasSameReaders = [&](StringRef File) {
    return all_of(LintedUnits, [&](const LintedUnit &Each) {
      return Each.reads(Own) == Each.reads(File);
    });
  };
  auto HasOnlySeenReaders = [&](StringRef File) {
    auto Readers = make_filter_range(
        LintedUnits, [&](const LintedUnit &Each) { return Each.reads(File); });
    return !Readers.empty() && all_of(Readers, [&](const LintedUnit &Each) {
      return IsSeen(realPath(Each.Source.File));
    });
  };
  auto IsInView = [&](const std::string &File) {
    return File == Own || IsSeen(File) ||
           (!isFortran(File) && !isPython(File) &&
            (HasSameReaders(File) || HasOnlySeenReaders(File)) &&
            all_of(Text.sourcesIncluding(File), [&](StringRef Source) {
              return IsSeen(Source) || areLintedTogether(Source, Own);
            }));
  };
  for (const std::string &Name : Found.Premises.NamesElsewhere) {
    if (!Text.isComplete()) {
      Found.withhold({Found.Premises.ifUnproven(),
                      "the other files, which are too many to search"});
      return;
    }
    for (const std::string &File : Text.filesNaming(Name))
      if (!IsInView(File)) {
        Found.withhold(
            {Found.Premises.ifUnproven(),
             formatv("'{0}', which names {1}", shortPath(File), Name)});
        return;
      }
  }
}

void FixVerifier::reviewIncluders(Diagnostic &Found,
                                  const ProjectText &Text) const {
  for (const clang::tooling::Replacement &Edit : Found.onlyRepair()) {
    StringRef Header = Edit.getFilePath();
    if (isShared(Header) && !Text.isComplete()) {
      Found.withhold(
          {Found.Premises.ifUnproven(), "the files that include it"});
      return;
    }
    for (const std::string &File : Text.sourcesIncluding(Header))
      if (!areLintedTogether(File, Header)) {
        Found.withhold(
            {Found.Premises.ifUnproven(),
             formatv("'{0}', which may include it and was not linted with it",
                     shortPath(File))});
        return;
      }
  }
}

static void reviewStubs(Diagnostic &Found, const ProjectText &Text) {
  for (const clang::tooling::Replacement &Edit : Found.onlyRepair())
    if (std::string Stubs = Text.findStubsLacking(
            Edit.getReplacementText(), isFortran(Edit.getFilePath()));
        !Stubs.empty()) {
      Found.withhold({Applicability::Suggested,
                      formatv("'{0}', which lacks a name that this needs",
                              shortPath(Stubs))});
      return;
    }
}

/// Whether the file is a header, or is read by a unit with another main file.
bool FixVerifier::isShared(StringRef File) const {
  bool IsHeader = sys::path::extension(File).starts_with_insensitive(".h");
  return IsHeader || any_of(LintedUnits, [&](const LintedUnit &Each) {
           return Each.reads(File) && realPath(Each.Source.File) != File;
         });
}

/// The units, linted or not, that read an edited file or call into one.
std::vector<FixVerifier::LintedUnit *>
FixVerifier::affectedBy(const EditSet &Edits) {
  std::set<std::string> Files;
  for (const clang::tooling::Replacement &Edit : Edits)
    Files.insert(Edit.getFilePath().str());
  SetVector<LintedUnit *, std::vector<LintedUnit *>> Affected;
  for (LintedUnit &Each : LintedUnits)
    if (any_of(Files, [&](StringRef File) {
          return Each.reads(File) ||
                 any_of(Each.LinkedWith, [&](StringRef Other) {
                   return Lint.reads(Other, File);
                 });
        }))
      Affected.insert(&Each);
  const std::vector<Unit> &Planned = Lint.Planned.Units;
  for (const Unit *Each : Lint.dependentsOf(Files)) {
    const auto Linted =
        find_if(Planned, [&](const Unit &Own) { return &Own == Each; });
    Affected.insert(Linted != Planned.end()
                        ? &LintedUnits[Linted - Planned.begin()]
                        : &OtherUnits.try_emplace(Each, withoutFilters(*Each))
                               .first->second);
  }
  return Affected.takeVector();
}

/// Applies `All` the edits in memory, lints the units that the `New` ones
/// affect, and returns the worst objection.
Objection FixVerifier::lintWith(const EditSet &All, const EditSet &New) {
  frontend::Overlay Texts;
  for (const clang::tooling::Replacement &Edit : All)
    if (std::string File = Edit.getFilePath().str(); !Texts.contains(File))
      if (auto Old = readFile(File, Lint.Unsaved))
        Texts[File] = applyEdits(File, (*Old)->getBuffer(), All);
  const std::vector<LintedUnit *> Affected = affectedBy(New);
  std::vector<Unit> Units;
  Units.reserve(Affected.size());
  for (const LintedUnit *Each : Affected)
    Units.push_back(Each->Source);

  Objection Worst;
  for (auto [Each, After] : zip(Affected, Lint.lint(Units, Texts))) {
    auto Compare = [&] { return compare(Each->Before, keysOf(After), All); };
    if (!After.Failures.empty())
      return {Applicability::Manual,
              formatv("'{0}', which could not be analysed with it",
                      shortPath(realPath(Each->Source.File)))};
    if (Compare().Left != Applicability::Safe &&
        !std::exchange(Each->IsUnfiltered, true))
      Each->Before = keysOf(Lint.lint(Each->Source, {}).front());
    if (Objection Found = Compare(); Found.Left > Worst.Left)
      Worst = std::move(Found);
  }
  return Worst;
}

/// The offsets of a fix mean nothing in a file that was saved during the run.
static bool isStale(const EditSet &Edits, const LintResult &Linted,
                    const frontend::Overlay &Unsaved) {
  return any_of(Edits, [&](const clang::tooling::Replacement &Edit) {
    auto Text = readFile(Edit.getFilePath(), Unsaved);
    auto Parsed = Linted.FileHashes.find(Edit.getFilePath().str());
    return !Text || Parsed == Linted.FileHashes.end() ||
           Parsed->second != xxh3_64bits((*Text)->getBuffer());
  });
}

/// The findings in other files whose own edits are a part of this one's fix.
/// Their checks did not have both sides of the message in view.
static std::vector<Diagnostic *> sidesOf(const Diagnostic &Whole,
                                         LintResult &Linted) {
  const EditSet Edits = Whole.onlyRepair();
  std::vector<Diagnostic *> Sides;
  if (Whole.Premises.SharedBy > 1)
    for (Diagnostic &Each : Linted.Diagnostics)
      if (const EditSet Own = Each.onlyRepair();
          !Own.empty() && Own != Edits && Each.CallerNotes.empty() &&
          Each.Message.FilePath != Whole.Message.FilePath &&
          std::ranges::includes(Edits, Own, std::less()))
        Sides.push_back(&Each);
  return Sides;
}

static void adoptFix(const Diagnostic &Whole, Diagnostic &Side) {
  auto Offers = [](const clang::tooling::DiagnosticMessage &Note) {
    return !Note.Fix.empty();
  };
  erase_if(Side.Notes, Offers);
  copy_if(Whole.Notes, std::back_inserter(Side.Notes), Offers);
  Side.Message.Fix = Whole.Message.Fix;
  Side.Trust = Whole.Trust;
  Side.InBrokenUnit = Whole.InBrokenUnit;
}

void FixVerifier::verify(LintResult &Linted) {
  std::vector<Diagnostic *> Open;
  auto IsSettled = [&](const Diagnostic *Found) {
    return !Found->isFixable(Args.FixNotes);
  };
  std::map<EditSet, unsigned> Sharers;
  for (Diagnostic &Found : Linted.Diagnostics)
    if (!IsSettled(&Found) &&
        !isStale(Found.onlyRepair(), Linted, Lint.Unsaved)) {
      Open.push_back(&Found);
      ++Sharers[Found.onlyRepair()];
    }

  std::set<std::string> Edited;
  std::set<std::string> Names;
  for (Diagnostic *Found : Open) {
    const checks::FixPremises &Premises = Found->Premises;
    if (Sharers[Found->onlyRepair()] + sidesOf(*Found, Linted).size() <
        Premises.SharedBy)
      Found->withhold(
          {Applicability::Manual,
           "its partner, which changes with it and is not reported"});
    Names.insert(Premises.NamesElsewhere.begin(),
                 Premises.NamesElsewhere.end());
    for (const clang::tooling::Replacement &Edit : Found->onlyRepair())
      Edited.insert(Edit.getFilePath().str());
  }
  if (!Edited.empty()) {
    std::vector<std::string> Listed = Sources.Files;
    // A database names files, which may be named like functions.
    erase_if(Listed, [](StringRef File) { return File.ends_with(".json"); });
    for (const LintedUnit &Each : LintedUnits)
      append_range(Listed, Each.Read);
    ProjectText Text(
        Listed, Edited, Names,
        any_of(Edited, [&](StringRef File) { return isShared(File); }),
        Lint.Unsaved);
    for (Diagnostic *Found : Open) {
      reviewPartners(*Found, Text);
      reviewIncluders(*Found, Text);
      reviewStubs(*Found, Text);
    }
  }
  erase_if(Open, IsSettled);

  std::vector<EditSet> Fixes;
  Fixes.reserve(Open.size());
  for (const Diagnostic *Found : Open)
    Fixes.push_back(Found->onlyRepair());
  for (auto [Found, Against] :
       zip(Open, tryFixes(Fixes, [&](const EditSet &All, const EditSet &New) {
             return lintWith(All, New);
           })))
    Found->withhold(Against);

  erase_if(Open, IsSettled);
  for (const Diagnostic *Found : Open)
    for (Diagnostic *Side : sidesOf(*Found, Linted))
      adoptFix(*Found, *Side);
}

} // namespace mpitidy::tool
