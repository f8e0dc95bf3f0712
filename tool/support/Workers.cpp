#include "tool/support/Workers.h"

#include "tool/support/ChildProcess.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Threading.h"

#include <csignal>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

/// The parser, the front end and the engine all recurse as deep as the source.
static constexpr unsigned StackBytes = 64U << 20U;
static constexpr size_t GuardBytes = 1U << 20U;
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

/// `Work` must not return. A thread would serve too, but `malloc` takes locks
/// from the moment that there is a second one.
static void onLargeStack(function_ref<void()> Work) {
  static function_ref<void()> Pending;
  Pending = Work;
  void *Stack = mmap(nullptr, StackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (Stack == MAP_FAILED)
    report_bad_alloc_error("no memory for a stack");
  mprotect(Stack, GuardBytes, PROT_NONE);
  ucontext_t Own;
  getcontext(&Own);
  Own.uc_stack.ss_sp = Stack;
  Own.uc_stack.ss_size = StackBytes;
  Own.uc_link = nullptr;
  makecontext(&Own, [] { Pending(); }, 0);
  setcontext(&Own);
}

/// Makes `malloc` keep the memory that one task frees for the next.
static void keepFreedMemory() {
  constexpr int Step = 4 << 20;
  mallopt(M_TOP_PAD, Step);
  mallopt(M_MMAP_THRESHOLD, Step);
  mallopt(M_TRIM_THRESHOLD, 16 * Step);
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
  keepFreedMemory();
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
  onLargeStack([&] { withSignalStack(Work); });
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

/// The tasks that have not begun.
class Backlog {
public:
  Backlog(const Tasks &All, size_t Workers)
      : KeepsNeighbours(All.KeepsNeighbours),
        Left(KeepsNeighbours ? (Workers + 1) / 2 : 1) {
    Left.front().End = All.Count;
  }

  /// Two workers share a range, from its two ends. When that is used up, they
  /// take the second half of the longest.
  std::optional<size_t> take(size_t Worker) {
    Range &Own = Left[KeepsNeighbours ? Worker / 2 : 0];
    if (Own.size() == 0) {
      Range &Longest = *std::ranges::max_element(Left, {}, &Range::size);
      const size_t Middle = Longest.Next + Longest.size() / 2;
      Own = {Middle, std::exchange(Longest.End, Middle)};
    }
    if (Own.size() == 0)
      return std::nullopt;
    return KeepsNeighbours && Worker % 2 != 0 ? --Own.End : Own.Next++;
  }

private:
  struct Range {
    size_t Next = 0;
    size_t End = 0;

    [[nodiscard]] size_t size() const { return End - Next; }
  };

  bool KeepsNeighbours;
  std::vector<Range> Left;
};

} // namespace

Error runIsolated(const Tasks &All) {
  if (All.Count == 0)
    return Error::success();
  std::vector<Worker> Workers(std::min<size_t>(
      All.Count, hardware_concurrency(All.Jobs).compute_thread_count()));
  Backlog Waiting(All, Workers.size());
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
