// What the program says about its run, on standard error.

#ifndef MPITIDY_TOOL_SUPPORT_CONSOLE_H
#define MPITIDY_TOOL_SUPPORT_CONSOLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mpitidy::tool {

class Console {
public:
  explicit Console(bool Quiet) : Quiet(Quiet) {}

  /// Prints an error, unless the same text has been printed already.
  void error(const llvm::Twine &Message);
  void error(llvm::Error Failure) { error(toString(std::move(Failure))); }
  bool hasErrors() const { return !Errors.empty(); }
  llvm::ArrayRef<std::string> errors() const { return Errors; }

  /// Prints a line of information, except with `--quiet`.
  void remark(const llvm::Twine &Message) const;

  /// Shows on a terminal that `Begun` of `Total` files have been started.
  void showProgress(llvm::StringRef File, size_t Begun, size_t Total) const;
  void clearProgress() const;

private:
  bool showsProgress() const;

  bool Quiet;
  std::vector<std::string> Errors;
};

/// Spells a count with its noun: "1 file", "2 files".
std::string countOf(size_t Count, llvm::StringRef Noun);

} // namespace mpitidy::tool

#endif
