// Runs tasks that begin with the same steps, and takes each step once.
//
// A step changes the state of the process for good, as parsing a header does.
// So it is taken in a forked process, which then waits, and forks again for
// each task that has come the same way.

#ifndef MPITIDY_TOOL_SUPPORT_CHECKPOINTS_H
#define MPITIDY_TOOL_SUPPORT_CHECKPOINTS_H

#include "tool/support/ChildProcess.h"

#include <deque>
#include <set>

namespace mpitidy::tool {

/// The parts with these numbers. If they fail together, each is tried alone.
struct Step {
  unsigned Begin = 0;
  unsigned End = 0;

  auto operator<=>(const Step &) const = default;
};

class Checkpoints {
public:
  Checkpoints() = default;
  Checkpoints(const Checkpoints &) = delete;
  Checkpoints &operator=(const Checkpoints &) = delete;
  virtual ~Checkpoints() = default;

  /// Returns what `finish` gives after those steps of the path that succeed.
  /// Returns nothing if none does, or if `finish` refuses or crashes.
  std::optional<std::string> run(size_t Task, std::deque<Step> Path);
  /// Ends the processes that wait.
  void close() { Child.stop(); }

protected:
  // These run in forked processes.

  /// Returns false if the task cannot go on from there.
  virtual bool take(Step Next, size_t Task) = 0;
  /// Whether the steps that were taken for another task serve this one.
  virtual bool suits(size_t Task) = 0;
  /// Returns an empty string to refuse.
  virtual std::string finish(size_t Task) = 0;

private:
  bool enter(Step Next, size_t Task);
  void serve(const Channel &Parent);
  std::string route(size_t Task, std::deque<Step> Path);

  /// Whether this process has taken a step.
  bool HasBegun = false;
  /// The process that has taken `ChildsStep` from here.
  ChildProcess Child;
  Step ChildsStep;
  std::set<Step> Failed;
};

} // namespace mpitidy::tool

#endif
