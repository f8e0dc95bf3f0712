#include "tool/lsp/Job.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

[[noreturn]] static void runChild(function_ref<void(raw_ostream &)> Work,
                                  int Pipe, pid_t Parent) {
  // The parent may have been killed even before this line.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  setpgid(0, 0);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Work(Out);
  _exit(0);
}

Expected<std::unique_ptr<Job>>
Job::start(function_ref<void(raw_ostream &)> Work) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return errorCodeToError(errnoAsErrorCode());
  const pid_t Parent = getpid();
  const pid_t Process = fork();
  const std::error_code Failure = errnoAsErrorCode();
  if (Process == 0)
    runChild(Work, Ends[1], Parent);
  close(Ends[1]);
  if (Process < 0) {
    close(Ends[0]);
    return errorCodeToError(Failure);
  }
  // Both processes make the group, since either may run first.
  setpgid(Process, Process);
  return std::make_unique<Job>(Process, Ends[0]);
}

Job::~Job() {
  kill(-Process, SIGKILL);
  sys::RetryAfterSignal(-1, waitpid, Process, nullptr, 0);
  close(Pipe);
}

bool Job::read(function_ref<void(StringRef)> OnLine) {
  constexpr size_t PipeBytes = 65536;
  std::array<char, PipeBytes> Bytes;
  const ssize_t Count =
      sys::RetryAfterSignal(-1, ::read, Pipe, Bytes.data(), Bytes.size());
  if (Count <= 0)
    return false;
  for (const char Byte : StringRef(Bytes.data(), Count))
    if (Byte == '\n')
      OnLine(std::exchange(Unfinished, {}));
    else
      Unfinished += Byte;
  return true;
}

} // namespace mpitidy::tool
