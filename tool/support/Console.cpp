#include "tool/support/Console.h"

#include "tool/support/Escaping.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace mpitidy::tool {

static constexpr StringLiteral EraseLine = "\r\033[K";

void Console::error(const Twine &Message) {
  outs().flush();
  std::string Line = printable(Message.str());
  if (is_contained(Errors, Line))
    return;
  WithColor::error(errs(), "mpi-tidy") << Line << '\n';
  Errors.push_back(std::move(Line));
}

void Console::remark(const Twine &Message) const {
  outs().flush();
  if (!Quiet)
    errs() << "mpi-tidy: " << printable(Message.str()) << '\n';
}

bool Console::showsProgress() const { return !Quiet && errs().has_colors(); }

void Console::showProgress(StringRef File, size_t Begun, size_t Total) const {
  // A line that wraps cannot be erased, so it is kept short.
  if (showsProgress())
    errs() << EraseLine << '[' << Begun << '/' << Total << "] "
           << printable(sys::path::filename(File)).substr(0, 60);
}

void Console::clearProgress() const {
  if (showsProgress())
    errs() << EraseLine;
}

std::string countOf(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace mpitidy::tool
