#include "tool/plugin/HostedFixes.h"

#include "tool/bridge/TidyBridge.h"
#include "tool/bridge/fixes/TextReview.h"
#include "tool/bridge/fixes/Trial.h"
#include "tool/plugin/Reparse.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace mpitidy::tool {

using checks::Applicability;
using checks::Finding;
using checks::Objection;

static DiagnosticKey keyAt(SourceLocation At, StringRef Check,
                           const SourceManager &Sources) {
  At = Sources.getFileLoc(At);
  if (At.isInvalid())
    return {Check.str()};
  return {Check.str(),
          Sources.isWrittenInMainFile(At) ? "" : Sources.getFilename(At).str(),
          Sources.getFileOffset(At)};
}

static std::vector<DiagnosticKey> keysOf(ArrayRef<Finding> Findings,
                                         const SourceManager &Sources) {
  std::vector<DiagnosticKey> All;
  for (const Finding &Each : Findings)
    All.push_back(keyAt(SourceLocation::getFromRawEncoding(Each.Where.Begin),
                        Each.Check, Sources));
  return All;
}

/// Parses and analyses the unit with `Text` as its main file. Returns nothing
/// if the text cannot be parsed at all.
static std::optional<std::vector<DiagnosticKey>>
diagnose(StringRef Text, Preprocessor &Host, Analyser Analyse) {
  std::optional<std::vector<DiagnosticKey>> All;
  reparse(Host, Text,
          [&](ASTContext &Ast, Preprocessor &Macros,
              ArrayRef<SourceLocation> Errors) {
            const SourceManager &Sources = Macros.getSourceManager();
            All = keysOf(Analyse(Ast, Macros), Sources);
            for (SourceLocation At : Errors)
              All->push_back(keyAt(At, "", Sources));
          });
  return All;
}

/// Returns the edits of a finding's fix, with an empty name for the main file.
/// Returns nothing if another file is edited.
static std::optional<EditSet> editsOf(const Finding &Found,
                                      const Preprocessor &Host) {
  const SourceManager &Sources = Host.getSourceManager();
  // clang-tidy may be run on a header, whose includers are out of view.
  if (Host.getLangOpts().IsHeaderFile)
    return std::nullopt;
  EditSet Edits;
  for (const FixItHint &Hint :
       hintsFor(Found.onlyRepair(), Sources, Host.getLangOpts())) {
    if (!Sources.isWrittenInMainFile(Hint.RemoveRange.getBegin()))
      return std::nullopt;
    unsigned Begin = Sources.getFileOffset(Hint.RemoveRange.getBegin());
    Edits.emplace("", Begin,
                  Sources.getFileOffset(Hint.RemoveRange.getEnd()) - Begin,
                  Hint.CodeToInsert);
  }
  return Edits;
}

void verifyFixes(MutableArrayRef<Finding> Findings, Preprocessor &Host,
                 Analyser Analyse) {
  reviewText(Findings, Host);
  std::vector<Finding *> Open;
  std::vector<EditSet> Fixes;
  Applicability Applied =
      HostIsEditor ? Applicability::Safe : Applicability::Suggested;
  for (Finding &Found : Findings) {
    if (Found.onlyRepair().empty())
      continue;
    std::optional<EditSet> Edits = editsOf(Found, Host);
    if (!Edits || !Found.Premises.NamesElsewhere.empty())
      Found.withhold(
          {Found.Premises.ifUnproven(), "the project's other files"});
    if (Edits && Found.Trust <= Applied) {
      Open.push_back(&Found);
      Fixes.push_back(std::move(*Edits));
    }
  }

  const SourceManager &Sources = Host.getSourceManager();
  StringRef Text = Sources.getBufferData(Sources.getMainFileID());
  std::vector<DiagnosticKey> Before = keysOf(Findings, Sources);
  bool HasAllBefore = false;
  auto Try = [&](const EditSet &All, const EditSet &) -> Objection {
    auto After = diagnose(applyEdits("", Text, All), Host, Analyse);
    if (!After)
      return {Applicability::Manual, "that the file still compiles"};
    // `Before` lacks the compile errors and the findings of disabled checks, so
    // it is computed in full when a fix first seems to do harm.
    if (compare(Before, *After, All).Left != Applicability::Safe &&
        !std::exchange(HasAllBefore, true))
      Before = diagnose(Text, Host, Analyse).value_or(Before);
    return compare(Before, *After, All);
  };
  for (auto [Found, Against] : llvm::zip(Open, tryFixes(Fixes, Try)))
    Found->withhold(Against);

  for (Finding &Found : Findings)
    if (!HostIsEditor && Found.Trust == Applicability::Manual)
      Found.onlyRepair().clear();
}

} // namespace mpitidy::tool
