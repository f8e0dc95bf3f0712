#include "tool/fixes/FixVerifier.h"

#include "tool/bridge/CheckOptions.h"
#include "tool/fixes/ProjectText.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/PythonFiles.h"
#include "tool/lint/Linter.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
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
static FileOptions withoutFilters(FileOptions Options) {
  Options.Tidy.Checks = Options.Tidy.Checks.value_or("") + ",mpi-*";
  Options.Tidy.HeaderFilterRegex = ".*";
  Options.Tidy.ExcludeHeaderFilterRegex = "";
  Options.Analysis = withDefaultChecks(Options.Analysis);
  return Options;
}

FixVerifier::FixVerifier(const Project &Sources, ArrayRef<Unit> Units,
                         ArrayRef<LintResult> Results, Linter &Lint,
                         const CommandLine &Args)
    : Sources(Sources), Lint(Lint), Args(Args) {
  for (auto [Source, Linted] : zip(Units, Results)) {
    auto [Options, IsNew] = Unfiltered.try_emplace(Source.Options);
    if (IsNew)
      Options->second = withoutFilters(*Source.Options);
    LintedUnits.push_back(
        {Source, Linted.Read, Linted.LinkedWith, keysOf(Linted)});
    LintedUnits.back().Source.Options = &Options->second;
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
  // A header counts as analysed only if no other source includes it, since that
  // one may expand its macros or call its functions. A unit sees only the
  // procedures that it calls in a Fortran or Python module, so another such
  // file never counts.
  auto HasSameReaders = [&](StringRef File) {
    return all_of(LintedUnits, [&](const LintedUnit &Each) {
      return Each.reads(Own) == Each.reads(File);
    });
  };
  auto IsInView = [&](const std::string &File) {
    return File == Own ||
           (!isFortran(File) && !isPython(File) && HasSameReaders(File) &&
            all_of(Text.sourcesIncluding(File), [&](StringRef Source) {
              return areLintedTogether(Source, Own);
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

/// Applies `All` the edits in memory, lints the units that read a file which
/// the `New` ones change or that call into one, and returns the worst
/// objection.
Objection FixVerifier::lintWith(const EditSet &All, const EditSet &New) {
  frontend::Overlay Texts;
  for (const clang::tooling::Replacement &Edit : All)
    if (std::string File = Edit.getFilePath().str(); !Texts.contains(File))
      if (auto Old = MemoryBuffer::getFile(File))
        Texts[File] = applyEdits(File, (*Old)->getBuffer(), All);
  std::vector<LintedUnit *> Affected;
  std::vector<Unit> Units;
  for (LintedUnit &Each : LintedUnits)
    if (any_of(New, [&](const auto &Edit) {
          return Each.reads(Edit.getFilePath()) ||
                 any_of(Each.LinkedWith, [&](StringRef Other) {
                   return Lint.reads(Other, Edit.getFilePath());
                 });
        })) {
      Affected.push_back(&Each);
      Units.push_back(Each.Source);
    }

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
static bool isStale(const EditSet &Edits, const LintResult &Linted) {
  return any_of(Edits, [&](const clang::tooling::Replacement &Edit) {
    auto Text = MemoryBuffer::getFile(Edit.getFilePath());
    auto Parsed = Linted.FileHashes.find(Edit.getFilePath().str());
    return !Text || Parsed == Linted.FileHashes.end() ||
           Parsed->second != xxh3_64bits((*Text)->getBuffer());
  });
}

void FixVerifier::verify(LintResult &Linted) {
  std::vector<Diagnostic *> Open;
  auto IsSettled = [&](const Diagnostic *Found) {
    return !Found->isFixable(Args.FixNotes);
  };
  std::map<EditSet, unsigned> Sharers;
  for (Diagnostic &Found : Linted.Diagnostics)
    if (!IsSettled(&Found) && !isStale(Found.onlyRepair(), Linted)) {
      Open.push_back(&Found);
      ++Sharers[Found.onlyRepair()];
    }

  std::set<std::string> Edited;
  std::set<std::string> Names;
  for (Diagnostic *Found : Open) {
    const checks::FixPremises &Premises = Found->Premises;
    if (Sharers[Found->onlyRepair()] < Premises.SharedBy)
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
    for (const LintedUnit &Each : LintedUnits)
      append_range(Listed, Each.Read);
    ProjectText Text(Listed, Edited, Names, any_of(Edited, [&](StringRef File) {
                       return isShared(File);
                     }));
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
}

} // namespace mpitidy::tool
