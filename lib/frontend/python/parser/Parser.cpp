#include "lib/frontend/python/parser/Parser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mpitidy::frontend::python {

constexpr const char *Script =
#include "DumpTree.inc"
    ;

// LLVM can redirect a child only to files, and not to pipes. Starting one
// interpreter for each source would cost more than the analysis.
std::unique_ptr<Parser> Parser::start(const std::string &Program) {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return nullptr;
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Files, Ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Files, STDERR_FILENO, "/dev/null", O_WRONLY,
                                   0);
  // With -I and -S, it imports nothing of the user's.
  const char *Words[] = {Program.c_str(), "-I", "-S", "-c", Script, nullptr};
  pid_t Process = 0;
  int Failure = posix_spawn(&Process, Program.c_str(), &Files, nullptr,
                            const_cast<char **>(Words), environ);
  posix_spawn_file_actions_destroy(&Files);
  close(Ends[1]);
  if (Failure) {
    close(Ends[0]);
    return nullptr;
  }
  auto Started = std::make_unique<Parser>(Process, Ends[0]);
  std::string Greeting = Started->receive().value_or("");
  std::tie(Started->Version, Started->Executable) =
      llvm::StringRef(Greeting).split(' ');
  return Started->Version.empty() ? nullptr : std::move(Started);
}

Parser::~Parser() {
  close(Socket);
  kill(Process, SIGKILL);
  llvm::sys::RetryAfterSignal(-1, waitpid, Process, nullptr, 0);
}

bool Parser::send(llvm::StringRef Bytes) const {
  while (!Bytes.empty()) {
    ssize_t Sent = llvm::sys::RetryAfterSignal(-1, ::send, Socket, Bytes.data(),
                                               Bytes.size(), MSG_NOSIGNAL);
    if (Sent <= 0)
      return false;
    Bytes = Bytes.drop_front(Sent);
  }
  return true;
}

std::optional<std::string> Parser::receive() const {
  auto Read = [&](char *Into, std::size_t Count) {
    return llvm::sys::RetryAfterSignal(-1, recv, Socket, Into, Count, 0);
  };
  std::string Header;
  char Next = 0;
  while (Read(&Next, 1) == 1 && llvm::isDigit(Next))
    Header += Next;
  unsigned Length = 0;
  if (Next != '\n' || !llvm::to_integer(Header, Length, 10))
    return std::nullopt;
  std::string Message(Length, '\0');
  for (std::size_t Done = 0; Done < Length;) {
    ssize_t Came = Read(&Message[Done], Length - Done);
    if (Came <= 0)
      return std::nullopt;
    Done += Came;
  }
  return Message;
}

std::optional<Tree> Parser::parse(llvm::StringRef Source, bool WantsTree) {
  if (!send(std::to_string(Source.size()) + (WantsTree ? " tree\n" : "\n")) ||
      !send(Source))
    return std::nullopt;
  return readTree(receive().value_or(""));
}

} // namespace mpitidy::frontend::python
