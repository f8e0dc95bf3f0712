#include "tool/support/Workers.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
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

/// Calls `Move`, which is `send` or `recv`, until all the bytes are
/// transferred. Returns false if the socket fails or is closed.
template <typename Mover>
static bool transfer(Mover Move, int Socket, void *Bytes, size_t Count) {
  for (size_t Done = 0; Done < Count;) {
    ssize_t Moved = sys::RetryAfterSignal(-1, Move, Socket,
                                          static_cast<char *>(Bytes) + Done,
                                          Count - Done, MSG_NOSIGNAL);
    if (Moved <= 0)
      return false;
    Done += Moved;
  }
  return true;
}

/// Makes a failed allocation end the process as the kernel's out-of-memory
/// killer would, so that it is not reported as a crash.
static void dieWhenOutOfMemory() {
  std::set_new_handler([] { std::raise(SIGKILL); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { std::raise(SIGKILL); });
}

[[noreturn]] static void serve(const Tasks &All, int Socket, pid_t Parent) {
  // A hung worker must not outlive its parent, which may have been killed even
  // before this line.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  dieWhenOutOfMemory();
  std::signal(SIGALRM, SIG_DFL);
  // The Fortran front end goes on without a module that Flang crashes on.
  CrashRecoveryContext::Enable();
  handleOverflowOnSignalStack();
  auto Work = [&] {
    for (size_t Index = 0; transfer(recv, Socket, &Index, sizeof Index);) {
      alarm(All.Seconds);
      std::string Result = All.Run(Index);
      alarm(0);
      size_t Size = Result.size();
      transfer(send, Socket, &Size, sizeof Size);
      transfer(send, Socket, Result.data(), Size);
    }
    alarm(All.Seconds);
    All.CleanUp();
    _exit(0);
  };
  llvm::thread(std::optional(StackBytes), [&] {
    withSignalStack(Work);
  }).join();
  _exit(1);
}

namespace {

/// A process that runs one task after another.
class Worker {
public:
  Worker() = default;
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;

  ~Worker() {
    if (Task)
      kill(Process, SIGKILL);
    if (Socket >= 0)
      stop();
  }

  Error start(const Tasks &All) {
    int Ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
      return errorCodeToError(errnoAsErrorCode());
    outs().flush();
    pid_t Parent = getpid();
    Process = fork();
    std::error_code Failure = errnoAsErrorCode();
    if (Process == 0)
      serve(All, Ends[1], Parent);
    close(Ends[1]);
    if (Process < 0) {
      close(Ends[0]);
      return errorCodeToError(Failure);
    }
    Socket = Ends[0];
    return Error::success();
  }

  void give(size_t Index) {
    Task = Index;
    transfer(send, Socket, &Index, sizeof Index);
  }

  void collect(const Tasks &All) {
    size_t Index = *std::exchange(Task, std::nullopt);
    size_t Size = 0;
    if (transfer(recv, Socket, &Size, sizeof Size))
      if (std::string Result(Size, '\0');
          transfer(recv, Socket, Result.data(), Size)) {
        All.OnResult(Index, Result);
        return;
      }
    int Signal = stop();
    if (Signal == SIGALRM)
      All.OnFailure(Index, WorkerFailure::TimedOut);
    else
      All.OnFailure(Index, Signal == SIGKILL ? WorkerFailure::Killed
                                             : WorkerFailure::Crashed);
  }

  /// Tells the process to exit and waits for it. Returns the signal that ended
  /// it, or 0.
  int stop() {
    // Later workers hold copies of the socket, so closing it would not be seen.
    shutdown(Socket, SHUT_RDWR);
    close(std::exchange(Socket, -1));
    int Status = 0;
    sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
    return WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
  }

  /// The socket is negative while no process is running.
  int Socket = -1;
  std::optional<size_t> Task;

private:
  pid_t Process = 0;
};

} // namespace

Error runIsolated(const Tasks &All) {
  std::vector<Worker> Workers(std::min<size_t>(
      All.Count, hardware_concurrency(All.Jobs).compute_thread_count()));
  for (size_t Next = 0, Finished = 0; Finished < All.Count;) {
    std::vector<pollfd> Awaited;
    for (Worker &Each : Workers) {
      if (!Each.Task && Next < All.Count) {
        if (Each.Socket < 0)
          if (Error Failure = Each.start(All))
            return Failure;
        All.OnStart(Next);
        Each.give(Next++);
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
