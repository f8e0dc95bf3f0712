#include "tool/since/Git.h"

#include "tool/support/Paths.h"
#include "tool/support/Subprocess.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

Expected<Git> Git::find(const LintedTree &Tree) {
  std::string Folders = sys::Process::GetEnv("PATH").value_or("");
  for (StringRef Folder : split(Folders, ':')) {
    std::string Program = (Folder + "/git").str();
    if (sys::path::is_absolute(Folder) && sys::fs::can_execute(Program) &&
        !Tree.contains(Program))
      return Git(Program, projectFolder());
  }
  return createStringError("git is not on the PATH, outside the linted tree");
}

static std::vector<StringRef> environment(bool IsSubmodule) {
  // A partial clone would fetch missing objects, with commands that its
  // configuration chooses.
  std::vector<StringRef> All = {"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"};
  SmallVector<StringRef> Dropped = {"GIT_ALLOW_PROTOCOL", "GIT_NO_LAZY_FETCH"};
  // In a hook, these are set for the outer checkout.
  if (IsSubmodule)
    Dropped.append({"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"});
  for (char **Inherited = environ; *Inherited; ++Inherited)
    if (!is_contained(Dropped, StringRef(*Inherited).split('=').first))
      All.emplace_back(*Inherited);
  return All;
}

Expected<std::string> Git::ask(ArrayRef<StringRef> Words,
                               StringRef Input) const {
  Subprocess Command{
      {Program, "-C", Top, "-c", "core.fsmonitor=", "--literal-pathspecs"},
      environment(Top != projectFolder()),
      Input};
  append_range(Command.Words, Words);
  Expected<Subprocess::Result> Done = Command.run();
  if (!Done)
    return Done.takeError();
  if (Done->Status == 0)
    return std::move(Done->Output);
  SmallVector<StringRef> Parts;
  SplitString(Done->Errors, Parts);
  return createStringError("git failed (" + join(Parts, " ") + ")");
}

Expected<std::vector<std::string>>
Git::blobs(ArrayRef<StringRef> Objects) const {
  std::vector<std::string> All;
  if (Objects.empty())
    return All;
  Expected<std::string> Answer =
      ask({"cat-file", "--batch"}, join(Objects, "\n") + "\n");
  if (!Answer)
    return Answer.takeError();
  StringRef Rest = *Answer;
  for (StringRef Object : Objects) {
    size_t Size = 0;
    if (!Rest.consume_front(Object) || !Rest.consume_front(" blob ") ||
        Rest.consumeInteger(10, Size) || Rest.size() < Size + 2)
      return createStringError("the clone lacks the object " + Object);
    All.push_back(Rest.substr(1, Size).str());
    Rest = Rest.drop_front(Size + 2);
  }
  return All;
}

} // namespace mpitidy::tool
