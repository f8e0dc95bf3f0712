// A forked process that exchanges messages with its parent.

#ifndef MPITIDY_TOOL_SUPPORT_CHILDPROCESS_H
#define MPITIDY_TOOL_SUPPORT_CHILDPROCESS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <sys/types.h>

namespace mpitidy::tool {

/// One end of the socket between the two.
struct Channel {
  void send(llvm::StringRef Message) const;
  /// Returns nothing once the other end is closed.
  [[nodiscard]] std::optional<std::string> receive() const;

  /// Negative while no process is running.
  int Socket = -1;
};

class ChildProcess : public Channel {
public:
  ChildProcess() = default;
  ChildProcess(const ChildProcess &) = delete;
  ChildProcess &operator=(const ChildProcess &) = delete;
  ~ChildProcess() { stop(); }

  /// The process exits when `Main` returns, or when the calling thread ends.
  llvm::Error start(llvm::function_ref<void(const Channel &)> Main);
  [[nodiscard]] bool isRunning() const { return Socket >= 0; }
  void kill() const;
  /// Closes the channel and waits for the process. Returns the signal that
  /// ended it, or 0.
  int stop();

private:
  pid_t Process = 0;
};

} // namespace mpitidy::tool

#endif
