#include "tool/Console.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace mpitidy::tool {

static constexpr StringLiteral EraseLine = "\r\033[K";

void Console::error(const Twine &Message) {
  outs().flush();
  if (Errors.insert(Message.str()).second)
    WithColor::error(errs(), "mpi-tidy") << Message << '\n';
}

void Console::remark(const Twine &Message) const {
  outs().flush();
  if (!Quiet)
    errs() << "mpi-tidy: " << Message << '\n';
}

bool Console::showsProgress() const { return !Quiet && errs().has_colors(); }

void Console::showProgress(StringRef File, size_t Total) {
  std::scoped_lock Guard(ProgressLock);
  // A line that wraps cannot be erased, so it is kept short.
  if (showsProgress())
    errs() << EraseLine << '[' << ++Begun << '/' << Total << "] "
           << sys::path::filename(File).take_front(60);
}

void Console::clearProgress() const {
  if (showsProgress())
    errs() << EraseLine;
}

std::string countOf(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace mpitidy::tool
