#include "tool/lsp/Analysis.h"

#include "tool/fixes/FixVerifier.h"
#include "tool/lint/Excluded.h"
#include "tool/lint/Linter.h"
#include "tool/lint/Unrelated.h"
#include "tool/lsp/Translator.h"
#include "tool/output/Summary.h"
#include "tool/support/Paths.h"

using namespace llvm;

namespace mpitidy::tool {

/// A document that is saved is left out, so that its results in the cache are
/// those of the command line.
static frontend::Overlay unsavedTexts(const Documents &Open) {
  frontend::Overlay Texts;
  for (const auto &[File, Each] : Open) {
    if (sys::fs::is_regular_file(File))
      if (auto Saved = MemoryBuffer::getFile(File);
          Saved && (*Saved)->getBuffer() == Each.Text)
        continue;
    Texts[File] = Each.Text;
  }
  return Texts;
}

/// Says what the check of a file with MPI has left out. Of its compile errors
/// only the first is told, since the user's other server shows them all.
static void addLimits(const std::string &File, const LintResult &Linted,
                      Translator &Words, std::vector<Mark> &Marks) {
  const auto Error =
      find_if_not(Linted.Diagnostics, std::mem_fn(&Diagnostic::isFinding));
  if (Error != Linted.Diagnostics.end())
    Marks.push_back(Words.translateError(*Error));
  std::vector<Omission> Own;
  copy_if(Linted.Omissions, std::back_inserter(Own),
          [&](const Omission &Each) { return realPath(Each.Path) == File; });
  std::vector<std::string> Limits = describeOmissions(Own, /*InFull=*/false);
  append_range(Limits, Linted.Remarks);
  for (const std::string &Each : Limits)
    Marks.push_back(noticeOn(File, Each, lsp::DiagnosticSeverity::Information));
}

static std::vector<Mark> marksOf(const std::string &File, const Documents &Open,
                                 const LintResult &Linted, bool ShowsMpi,
                                 bool IsReviewed, const Console &Out) {
  std::vector<Mark> Marks;
  Translator Words(Open, File, Linted);
  for (const Diagnostic &Found : Linted.Diagnostics)
    if (Found.isFinding())
      Marks.push_back(Words.translate(Found, IsReviewed));
  for (const std::string &Why :
       concat<const std::string>(Out.errors(), Linted.Failures))
    Marks.push_back(failureOn(File, Why));
  if (ShowsMpi)
    addLimits(File, Linted, Words, Marks);
  return Marks;
}

/// Whether any unit has a sign of MPI, even if it does not compile.
static bool anyShowsMpi(const Linter &Lint, ArrayRef<LintResult> Results) {
  return any_of(zip_equal(Lint.Planned.Units, Results), [&](const auto &Each) {
    const auto &[Source, Linted] = Each;
    return Linted.UnitsWithMpi || showsMpi(Source, Linted.Read, Lint.Unsaved);
  });
}

/// An answer with the files that it rests on, and no marks yet.
static Answer startAnswer(const Project &Sources, const Linter &Lint,
                          ArrayRef<LintResult> Results) {
  std::set<std::string> Read;
  for (const LintResult &Each : Results)
    Read.insert(Each.Read.begin(), Each.Read.end());
  std::set<std::string> InView = Lint.filesRead();
  InView.insert(Read.begin(), Read.end());
  InView.insert(Sources.Files.begin(), Sources.Files.end());
  return {.Read = {Read.begin(), Read.end()},
          .InView = {InView.begin(), InView.end()}};
}

static void lintPlanned(const std::string &File, const Documents &Open,
                        const Project &Sources, Plan &Planned,
                        Exclusions &Excluded, const CommandLine &Args,
                        Console &Out, function_ref<void(const Answer &)> Give) {
  Linter Lint(Planned, Args, Out, unsavedTexts(Open));
  auto AnswerFor = [&](ArrayRef<LintResult> Results, LintResult Linted,
                       bool IsReviewed) {
    dropExcluded(Linted, Planned, Excluded);
    Answer Made = startAnswer(Sources, Lint, Results);
    Made.Marks = marksOf(File, Open, Linted, anyShowsMpi(Lint, Results),
                         IsReviewed, Out);
    Made.AwaitsReview = !IsReviewed;
    return Made;
  };
  Lint.BeforeCallers = [&](ArrayRef<LintResult> Own) {
    Answer Early = AnswerFor(Own, combine(Own), /*IsReviewed=*/false);
    Early.AwaitsCallers = true;
    Give(Early);
  };
  const std::vector<LintResult> Results = Lint.lint(Planned.Units, {});
  LintResult Linted = combine(Results);
  if (any_of(Linted.Diagnostics, [](const Diagnostic &Found) {
        return Found.isFixable(/*WithNotes=*/false);
      })) {
    Give(AnswerFor(Results, Linted, /*IsReviewed=*/false));
    FixVerifier(Sources, Planned.Units, Results, Lint, Args).verify(Linted);
  }
  Give(AnswerFor(Results, Linted, /*IsReviewed=*/true));
}

/// Returns why the file could not be linted.
static Error lintDocument(const std::string &File, const Documents &Open,
                          const CommandLine &Args,
                          function_ref<void(const Answer &)> Give) {
  if (!sys::fs::exists(File))
    return createStringError("the file is not on disk; save it once");
  Console Out(Args.Quiet);
  Expected<Configuration> Config = Configuration::load(Args);
  if (!Config)
    return Config.takeError();
  Expected<Project> Sources = loadProject(Args);
  if (!Sources)
    return Sources.takeError();
  Exclusions Excluded;
  if (Error Failure = Excluded.load(Args))
    return Failure;
  Expected<size_t> SetAside = setAsideExcluded(*Sources, Excluded);
  if (!SetAside)
    return SetAside.takeError();
  Expected<Plan> Planned = makePlan(*Sources, *Config, Args, Out);
  if (!Planned)
    return Planned.takeError();

  if (!Planned->Units.empty()) {
    // A file that is built in several ways keeps the preamble of the first.
    if (Unit &First = Planned->Units.front(); !First.Frontend)
      First.Preamble = &Open.at(File).Preamble;
    lintPlanned(File, Open, *Sources, *Planned, Excluded, Args, Out, Give);
  } else if (Out.hasErrors()) {
    return createStringError(Out.errors().front());
  } else if (!Planned->Omissions.empty()) {
    return createStringError(
        describeOmissions(Planned->Omissions, /*InFull=*/false).front());
  } else if (*SetAside || needsNoCheck(*Sources, *Config, Args)) {
    Give({});
  } else {
    return createStringError(describeSkipped(*Planned));
  }
  return Error::success();
}

void analyseDocument(const std::string &File, const Documents &Open,
                     CommandLine Args,
                     function_ref<void(const Answer &)> Give) {
  Args.Paths = {File};
  if (Error Failure = lintDocument(File, Open, Args, Give))
    Give({.Marks = {failureOn(File, toString(std::move(Failure)))}});
}

} // namespace mpitidy::tool
