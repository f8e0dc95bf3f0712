// Work in a process of its own, which may be stopped at any moment.

#ifndef MPITIDY_TOOL_LSP_JOB_H
#define MPITIDY_TOOL_LSP_JOB_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

#include <sys/types.h>

namespace mpitidy::tool {

class Job {
public:
  /// Forks, and runs `Work` in the child. That has no access to the standard
  /// input and output, and writes lines to the stream that it is given.
  static llvm::Expected<std::unique_ptr<Job>>
  start(llvm::function_ref<void(llvm::raw_ostream &)> Work);

  Job(pid_t Process, int Pipe) : Process(Process), Pipe(Pipe) {}
  Job(const Job &) = delete;
  Job &operator=(const Job &) = delete;
  /// Kills the process and those that it has started.
  ~Job();

  /// `read` does not wait if `poll` reports an event on this.
  int descriptor() const { return Pipe; }
  /// Passes on the lines that have become complete. Returns false once the
  /// process has ended.
  bool read(llvm::function_ref<void(llvm::StringRef)> OnLine);

private:
  pid_t Process;
  int Pipe;
  llvm::SmallString<0> Unfinished;
};

} // namespace mpitidy::tool

#endif
