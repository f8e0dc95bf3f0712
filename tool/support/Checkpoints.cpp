#include "tool/support/Checkpoints.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

// A request is the task and the ends of its steps, as words. The last byte of
// an answer is one of these.
constexpr char Finished = 'f';
constexpr char Refused = 'r';
constexpr char Unsuited = 'u';

/// Returns false if the step fails.
bool Checkpoints::enter(Step Next, size_t Task) {
  if (Child.isRunning() && ChildsStep == Next)
    return true;
  if (Failed.contains(Next))
    return false;
  Child.stop();
  ChildsStep = Next;
  auto Main = [&](const Channel &Parent) {
    HasBegun = true;
    Failed.clear();
    if (take(Next, Task))
      serve(Parent);
  };
  if (!errorToBool(Child.start(Main)) && Child.receive())
    return true;
  Child.stop();
  Failed.insert(Next);
  return false;
}

void Checkpoints::serve(const Channel &Parent) {
  Parent.send("");
  while (const std::optional<std::string> Request = Parent.receive()) {
    StringRef Rest = *Request;
    auto Next = [&] {
      unsigned Number = 0;
      Rest = Rest.ltrim();
      Rest.consumeInteger(10, Number);
      return Number;
    };
    const size_t Task = Next();
    std::deque<Step> Path;
    while (!Rest.empty())
      Path.push_back({Next(), Next()});
    Parent.send(suits(Task) ? route(Task, Path) : std::string{Unsuited});
  }
  close();
}

std::string Checkpoints::route(size_t Task, std::deque<Step> Path) {
  while (!Path.empty()) {
    const Step Next = Path.front();
    Path.pop_front();
    if (!enter(Next, Task)) {
      for (unsigned End = Next.End;
           Next.End - Next.Begin > 1 && End > Next.Begin; --End)
        Path.push_front({End - 1, End});
      continue;
    }
    std::string Request = std::to_string(Task);
    for (const Step &Each : Path)
      Request += formatv(" {0} {1}", Each.Begin, Each.End);
    Child.send(Request);
    std::optional<std::string> Answer = Child.receive();
    if (Answer && Answer->back() != Unsuited)
      return std::move(*Answer);
    if (!Answer)
      Child.stop();
    break;
  }
  ChildProcess Last;
  if (!HasBegun || errorToBool(Last.start([&](const Channel &Parent) {
        std::string Result = finish(Task);
        Result += Result.empty() ? Refused : Finished;
        Parent.send(Result);
      })))
    return {Refused};
  return Last.receive().value_or(std::string{Refused});
}

std::optional<std::string> Checkpoints::run(size_t Task,
                                            std::deque<Step> Path) {
  std::string Answer = route(Task, std::move(Path));
  if (Answer.back() != Finished)
    return std::nullopt;
  Answer.pop_back();
  return Answer;
}

} // namespace mpitidy::tool
