#include "tool/support/ChildProcess.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

/// Calls `Move`, which is `send` or `recv`, until all the bytes are
/// transferred. Returns false if the socket fails or is closed.
template <typename Mover, typename Byte>
static bool transfer(Mover Move, int Socket, Byte *Bytes, size_t Count) {
  for (size_t Done = 0; Done < Count;) {
    const ssize_t Moved = sys::RetryAfterSignal(-1, Move, Socket, Bytes + Done,
                                                Count - Done, MSG_NOSIGNAL);
    if (Moved <= 0)
      return false;
    Done += Moved;
  }
  return true;
}

using Length = std::array<char, sizeof(size_t)>;

void Channel::send(StringRef Message) const {
  const auto Size = std::bit_cast<Length>(Message.size());
  transfer(::send, Socket, Size.data(), Size.size());
  transfer(::send, Socket, Message.begin(), Message.size());
}

std::optional<std::string> Channel::receive() const {
  Length Size;
  if (!transfer(recv, Socket, Size.data(), Size.size()))
    return std::nullopt;
  std::string Message(std::bit_cast<size_t>(Size), '\0');
  if (!transfer(recv, Socket, Message.data(), Message.size()))
    return std::nullopt;
  return Message;
}

Error ChildProcess::start(function_ref<void(const Channel &)> Main) {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  outs().flush();
  const pid_t Parent = getpid();
  Process = fork();
  const std::error_code Failure = errnoAsErrorCode();
  if (Process == 0) {
    // A hung process must not outlive its parent, which may have been killed
    // even before this line.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == Parent)
      Main({Ends[1]});
    _exit(0);
  }
  close(Ends[1]);
  if (Process < 0) {
    close(Ends[0]);
    return errorCodeToError(Failure);
  }
  Socket = Ends[0];
  return Error::success();
}

void ChildProcess::kill() const {
  if (isRunning())
    ::kill(Process, SIGKILL);
}

int ChildProcess::stop() {
  if (!isRunning())
    return 0;
  // Later children hold copies of the socket, so closing it would not be seen.
  shutdown(Socket, SHUT_RDWR);
  close(std::exchange(Socket, -1));
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  return WIFSIGNALED(Status) ? WTERMSIG(Status) : 0;
}

} // namespace mpitidy::tool
