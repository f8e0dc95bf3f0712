// Keeps an answer for each open document, and decides what to analyse when.

#ifndef MPITIDY_TOOL_LSP_SCHEDULER_H
#define MPITIDY_TOOL_LSP_SCHEDULER_H

#include "tool/lsp/Answer.h"
#include "tool/lsp/Document.h"
#include "tool/lsp/Job.h"
#include "tool/options/CommandLine.h"

#include <chrono>

namespace mpitidy::tool {

/// An answer is dropped, and its analysis stopped, as soon as a text that it
/// may rest on changes. So every answer that is kept is current. All paths are
/// real paths.
class Scheduler {
public:
  /// `OnAnswer` is told the document whose answer has come or changed.
  Scheduler(const Documents &Open, const CommandLine &Args,
            std::function<void(const std::string &)> OnAnswer)
      : Open(Open), Args(Args), OnAnswer(std::move(OnAnswer)) {}

  /// The file was opened, edited or closed.
  void textChanged(const std::string &File);
  /// The file was written, made or removed.
  void diskChanged(const std::string &File);

  /// Runs analyses until the descriptor can be read. What arrives there comes
  /// first, as it may outdate an answer.
  void workUntilInput(int Descriptor);

  /// Null while the document awaits its analysis.
  const Answer *answerFor(const std::string &File) const;

private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    std::string File;
    std::optional<Answer> Given;
    /// An answer that lacks the callers, and is held back until the deadline.
    std::optional<Answer> Early;
    /// Whether the analysis has given its last answer.
    bool IsDone = false;
    std::unique_ptr<Job> Running;
    /// When the user is to be kept waiting no longer.
    std::optional<Clock::time_point> Deadline;
  };

  static void outdate(Entry &Each);
  void startJobs();
  void start(Entry &Each);
  void receive(Entry &Each);
  void give(Entry &Each, Answer Given, bool IsDone);
  void giveOverdue(Entry &Each);
  int millisecondsLeft() const;

  const Documents &Open;
  const CommandLine &Args;
  std::function<void(const std::string &)> OnAnswer;
  /// The document that was last edited comes first.
  std::vector<Entry> Entries;
};

} // namespace mpitidy::tool

#endif
