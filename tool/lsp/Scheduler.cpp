#include "tool/lsp/Scheduler.h"

#include "tool/languages/FileKinds.h"
#include "tool/lsp/Analysis.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"

#include <poll.h>

using namespace llvm;

namespace mpitidy::tool {

/// With two at a time, one that hangs does not hold up the other documents.
static constexpr unsigned MostJobs = 2;
/// After this long, a document says that it is still being checked, and a
/// request for fixes no longer waits for their review.
static constexpr std::chrono::seconds Patience{5};
/// If the callers are checked this soon, their findings do not flicker.
static constexpr std::chrono::milliseconds TimeForCallers{50};

void Scheduler::outdate(Entry &Each) {
  Each = {.File = Each.File, .Deadline = Clock::now() + Patience};
}

/// A file that was looked for and not found is not in view. It may be the cause
/// of a notice, though.
static bool mayRestOn(const Answer &Given, const std::string &File) {
  return binary_search(Given.InView, File) ||
         any_of(Given.Marks,
                [](const Mark &Each) { return Each.Check.empty(); });
}

void Scheduler::textChanged(const std::string &File) {
  std::erase_if(Entries, [&](const Entry &Each) { return Each.File == File; });
  for (Entry &Each : Entries)
    if (!Each.IsDone || mayRestOn(*Each.Given, File))
      outdate(Each);
  if (Open.contains(File))
    outdate(*Entries.insert(Entries.begin(), {File}));
}

void Scheduler::diskChanged(const std::string &File) {
  const bool IsOfProject = kindOfFile(File) != FileKind::Other ||
                           Open.contains(File) ||
                           sys::path::filename(File) == "compile_commands.json";
  for (Entry &Each : Entries)
    if (IsOfProject || (Each.Given && binary_search(Each.Given->InView, File)))
      outdate(Each);
}

const Answer *Scheduler::answerFor(const std::string &File) const {
  const auto Found = std::ranges::find(Entries, File, &Entry::File);
  return Found != Entries.end() && Found->Given ? &*Found->Given : nullptr;
}

void Scheduler::give(Entry &Each, Answer Given, bool IsDone) {
  Each.IsDone = IsDone;
  Each.Early.reset();
  Each.Deadline.reset();
  if (Given.AwaitsReview)
    Each.Deadline = Clock::now() + Patience;
  Each.Given = std::move(Given);
  OnAnswer(Each.File);
}

void Scheduler::start(Entry &Each) {
  auto Work = [&](raw_ostream &Pipe) {
    analyseDocument(Each.File, Open, Args,
                    [&](const Answer &Given) { Pipe << encode(Given) + '\n'; });
  };
  if (Error Failure = Job::start(Work).moveInto(Each.Running))
    give(Each,
         {{failureOn(Each.File, "cannot start a process: " +
                                    toString(std::move(Failure)))}},
         /*IsDone=*/true);
}

void Scheduler::startJobs() {
  unsigned Jobs = 0;
  for (Entry &Each : Entries)
    if (!Each.IsDone && ++Jobs <= MostJobs && !Each.Running)
      start(Each);
}

void Scheduler::receive(Entry &Each) {
  if (Each.Running->read([&](StringRef Line) {
        Expected<Answer> Given = decodeAnswer(Line);
        if (!Given) {
          consumeError(Given.takeError());
          return;
        }
        if (Given->AwaitsCallers) {
          Each.Early = std::move(*Given);
          Each.Deadline = Clock::now() + TimeForCallers;
          return;
        }
        const bool IsDone = !Given->AwaitsReview;
        give(Each, std::move(*Given), IsDone);
      }))
    return;
  Each.Running.reset();
  if (!Each.IsDone)
    give(Each,
         {{failureOn(Each.File,
                     "the analysis crashed or was killed; edit the file to try "
                     "again")}},
         /*IsDone=*/true);
}

void Scheduler::giveOverdue(Entry &Each) {
  if (Each.Early) {
    Each.Early->Marks.push_back(noticeOn(
        Each.File, "the callers in other files are still being checked",
        lsp::DiagnosticSeverity::Hint));
    give(Each, std::move(*Each.Early), /*IsDone=*/false);
    return;
  }
  Answer SoFar = Each.Given.value_or(Answer{
      {noticeOn(Each.File,
                "MPI calls are still being checked; the first check in a "
                "project reads all its files",
                lsp::DiagnosticSeverity::Information)}});
  SoFar.AwaitsReview = false;
  give(Each, std::move(SoFar), /*IsDone=*/false);
}

/// The time to the next deadline, or -1 if there is none.
int Scheduler::millisecondsLeft() const {
  std::optional<Clock::time_point> Next;
  for (const Entry &Each : Entries)
    if (Each.Deadline && (!Next || Each.Deadline < Next))
      Next = Each.Deadline;
  if (!Next)
    return -1;
  const auto Left =
      std::chrono::ceil<std::chrono::milliseconds>(*Next - Clock::now());
  return std::max(0, static_cast<int>(Left.count()));
}

void Scheduler::workUntilInput(int Descriptor) {
  // The first round starts nothing, so that a burst of edits costs one
  // analysis.
  for (int Timeout = 0;; Timeout = millisecondsLeft()) {
    std::vector<pollfd> Awaited{{Descriptor, POLLIN, 0}};
    for (const Entry &Each : Entries)
      Awaited.push_back(
          {Each.Running ? Each.Running->descriptor() : -1, POLLIN, 0});
    sys::RetryAfterSignal(-1, poll, Awaited.data(), Awaited.size(), Timeout);
    if (Awaited.front().revents)
      return;
    for (auto [Each, Event] : zip_equal(Entries, drop_begin(Awaited)))
      if (Event.revents)
        receive(Each);
      else if (Each.Deadline && Each.Deadline <= Clock::now())
        giveOverdue(Each);
    startJobs();
  }
}

} // namespace mpitidy::tool
