#include "tool/support/Workers.h"

#include "tool/support/ChildProcess.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

/// The parser, the front end and the engine all recurse as deep as the source.
static constexpr unsigned StackBytes = 64U << 20U;
static constexpr size_t SignalStackBytes = 256U << 10U;

/// LLVM's handler would itself crash on a stack that has overflowed.
static void handleOverflowOnSignalStack() {
  struct sigaction Action = {};
  sigaction(SIGSEGV, nullptr, &Action);
  Action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &Action, nullptr);
}

static void withSignalStack(function_ref<void()> Work) {
  std::vector<char> Memory(SignalStackBytes);
  stack_t Own = {};
  Own.ss_sp = Memory.data();
  Own.ss_size = Memory.size();
  stack_t Previous = {};
  sigaltstack(&Own, &Previous);
  Work();
  sigaltstack(&Previous, nullptr);
}

/// Makes a failed allocation end the process as the kernel's out-of-memory
/// killer would, so that it is not reported as a crash.
static void dieWhenOutOfMemory() {
  std::set_new_handler([] { std::raise(SIGKILL); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { std::raise(SIGKILL); });
}

static void serve(const Tasks &All, const Channel &Parent) {
  dieWhenOutOfMemory();
  std::signal(SIGALRM, SIG_DFL);
  // The Fortran front end goes on without a module that Flang crashes on.
  CrashRecoveryContext::Enable();
  handleOverflowOnSignalStack();
  auto Work = [&] {
    while (const std::optional<std::string> Index = Parent.receive()) {
      alarm(All.Seconds);
      const std::string Result = All.Run(std::stoull(*Index));
      alarm(0);
      Parent.send(Result);
    }
    alarm(All.Seconds);
    All.CleanUp();
    _exit(0);
  };
  llvm::thread(std::optional(StackBytes), [&] {
    withSignalStack(Work);
  }).join();
}

namespace {

/// A process that runs one task after another.
struct Worker : ChildProcess {
  Worker() = default;
  ~Worker() {
    if (Task)
      kill();
  }

  void collect(const Tasks &All) {
    const size_t Index = *std::exchange(Task, std::nullopt);
    if (const std::optional<std::string> Result = receive())
      All.OnResult(Index, *Result);
    else if (const int Signal = stop(); Signal == SIGALRM)
      All.OnFailure(Index, WorkerFailure::TimedOut);
    else
      All.OnFailure(Index, Signal == SIGKILL ? WorkerFailure::Killed
                                             : WorkerFailure::Crashed);
  }

  std::optional<size_t> Task;
};

/// The tasks that have not begun, in one range or in one for each worker.
class Backlog {
public:
  Backlog(size_t Count, size_t Ranges) : Left(Ranges) {
    Left.front().End = Count;
  }

  /// A worker whose range is used up takes the second half of the longest.
  std::optional<size_t> take(size_t Worker) {
    Range &Own = Left[Worker % Left.size()];
    if (Own.size() == 0) {
      Range &Longest = *std::ranges::max_element(Left, {}, &Range::size);
      const size_t Middle = Longest.Next + Longest.size() / 2;
      Own = {Middle, std::exchange(Longest.End, Middle)};
    }
    return Own.size() ? std::optional(Own.Next++) : std::nullopt;
  }

private:
  struct Range {
    size_t Next = 0;
    size_t End = 0;

    [[nodiscard]] size_t size() const { return End - Next; }
  };

  std::vector<Range> Left;
};

} // namespace

Error runIsolated(const Tasks &All) {
  if (All.Count == 0)
    return Error::success();
  std::vector<Worker> Workers(std::min<size_t>(
      All.Count, hardware_concurrency(All.Jobs).compute_thread_count()));
  Backlog Waiting(All.Count, All.KeepsNeighbours ? Workers.size() : 1);
  for (size_t Finished = 0; Finished < All.Count;) {
    std::vector<pollfd> Awaited;
    for (auto [Number, Each] : enumerate(Workers)) {
      if (const auto Next = Each.Task ? std::nullopt : Waiting.take(Number)) {
        if (!Each.isRunning())
          if (Error Failure = Each.start(
                  [&](const Channel &Parent) { serve(All, Parent); }))
            return Failure;
        All.OnStart(*Next);
        Each.Task = Next;
        Each.send(std::to_string(*Next));
      }
      Awaited.push_back({Each.Task ? Each.Socket : -1, POLLIN, 0});
    }
    sys::RetryAfterSignal(-1, poll, Awaited.data(), Awaited.size(), -1);
    for (auto [Each, Event] : zip_equal(Workers, Awaited)) {
      if (Event.revents) {
        Each.collect(All);
        ++Finished;
      }
    }
  }
  return Error::success();
}

} // namespace mpitidy::tool
