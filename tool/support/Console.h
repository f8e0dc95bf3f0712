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

  /// Something could not be done. The same words are said once.
  void error(const llvm::Twine &Message);
  void error(llvm::Error Failure) { error(toString(std::move(Failure))); }
  bool hasErrors() const { return !Errors.empty(); }
  llvm::ArrayRef<std::string> errors() const { return Errors; }

  /// Left out with `--quiet`.
  void remark(const llvm::Twine &Message) const;

  /// On a terminal, counts one more of `Total` files as begun.
  void showProgress(llvm::StringRef File, size_t Total);
  void clearProgress() const;

private:
  bool showsProgress() const;

  bool Quiet;
  std::vector<std::string> Errors;

  size_t Begun = 0;
};

/// "1 file", "2 files".
std::string countOf(size_t Count, llvm::StringRef Noun);

} // namespace mpitidy::tool

#endif
