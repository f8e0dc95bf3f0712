// Runs another program and keeps what it prints.

#ifndef MPITIDY_TOOL_SUPPORT_SUBPROCESS_H
#define MPITIDY_TOOL_SUPPORT_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace mpitidy::tool {

struct Subprocess {
  struct Result {
    /// Negative if it could not start, was killed or ran out of time.
    int Status = 0;
    std::string Output;
    std::string Errors;
  };

  /// The first is the path of the program.
  std::vector<llvm::StringRef> Words;
  /// Ours, if there is none.
  std::optional<std::vector<llvm::StringRef>> Environment;
  llvm::StringRef Input;
  /// 0 is no limit.
  unsigned Seconds = 0;

  /// Needs no folder for temporary files.
  llvm::Expected<Result> run() const;
};

} // namespace mpitidy::tool

#endif
