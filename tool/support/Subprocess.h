// Runs another program and keeps what it prints.

#ifndef MPITIDY_TOOL_SUPPORT_SUBPROCESS_H
#define MPITIDY_TOOL_SUPPORT_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace mpitidy::tool {

struct Subprocess {
  struct Result {
    /// The exit status. It is negative if the program could not start, was
    /// killed or ran out of time.
    int Status = 0;
    std::string Output;
    std::string Errors;
  };

  /// The path of the program, followed by its arguments.
  std::vector<llvm::StringRef> Words;
  /// If this is unset, the program inherits our environment.
  std::optional<std::vector<llvm::StringRef>> Environment;
  llvm::StringRef Input;
  /// The time limit, or 0 for none.
  unsigned Seconds = 0;

  /// Runs the program and waits for it. This works without a usable `TMPDIR`.
  llvm::Expected<Result> run() const;
};

} // namespace mpitidy::tool

#endif
