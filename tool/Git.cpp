#include "tool/Git.h"

#include "tool/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace mpitidy::tool {

namespace {

class ScratchFile {
public:
  Error create() {
    if (std::error_code Failure =
            sys::fs::createTemporaryFile("mpi-tidy", "txt", Path))
      return createStringError("cannot make a temporary file: " +
                               Failure.message());
    Remover.setFile(Path);
    return Error::success();
  }

  StringRef path() const { return Path; }

  Expected<std::string> read() const {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
    if (!Text)
      return errorCodeToError(Text.getError());
    return (*Text)->getBuffer().str();
  }

private:
  SmallString<128> Path;
  FileRemover Remover;
};

} // namespace

Expected<Git> Git::find(const LintedTree &Tree) {
  std::string Folders = sys::Process::GetEnv("PATH").value_or("");
  for (StringRef Folder : split(Folders, ':')) {
    std::string Program = (Folder + "/git").str();
    if (sys::path::is_absolute(Folder) && sys::fs::can_execute(Program) &&
        !Tree.contains(Program))
      return Git(Program);
  }
  return createStringError("git is not on the PATH, outside the linted tree");
}

static std::vector<StringRef> environmentWith(ArrayRef<StringRef> Settings) {
  std::vector<StringRef> All = Settings;
  for (char **Inherited = environ; *Inherited; ++Inherited) {
    StringRef Name = StringRef(*Inherited).split('=').first;
    if (none_of(Settings,
                [&](StringRef Own) { return Own.split('=').first == Name; }))
      All.emplace_back(*Inherited);
  }
  return All;
}

Expected<std::string> Git::run(ArrayRef<StringRef> Words,
                               ArrayRef<StringRef> Settings,
                               int WorstStatus) const {
  ScratchFile Output;
  ScratchFile Complaint;
  if (Error Failure = joinErrors(Output.create(), Complaint.create()))
    return Failure;
  std::vector<StringRef> Command = {Program};
  append_range(Command, Words);
  int Status = sys::ExecuteAndWait(Program, Command, environmentWith(Settings),
                                   {"", Output.path(), Complaint.path()});
  if (Status >= 0 && Status <= WorstStatus)
    return Output.read();
  Expected<std::string> Said = Complaint.read();
  if (!Said)
    return Said.takeError();
  SmallVector<StringRef> Parts;
  SplitString(*Said, Parts);
  return createStringError("git failed (" + join(Parts, " ") + ")");
}

Expected<std::string> Git::ask(ArrayRef<StringRef> Words) const {
  std::vector<StringRef> Command = {"-C", projectFolder(), "-c",
                                    "core.fsmonitor=", "--literal-pathspecs"};
  append_range(Command, Words);
  // A partial clone would fetch what it lacks, with the commands of its choice.
  return run(Command, {"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1"},
             /*WorstStatus=*/0);
}

Expected<std::string> Git::diff(StringRef Before, StringRef File) const {
  ScratchFile Old;
  if (Error Failure = Old.create())
    return Failure;
  if (std::error_code Failure = sys::writeFileWithEncoding(Old.path(), Before))
    return errorCodeToError(Failure);
  // With no repository, none of its settings applies. Status 1 means "differs".
  return run({"-C", "/", "diff", "--no-index", "--no-ext-diff", "--no-textconv",
              "--no-color", "--text", "--ignore-cr-at-eol", "--unified=0",
              "--inter-hunk-context=0", "--", absolutePath(Old.path()), File},
             {"GIT_DIR=/dev/null", "GIT_DIFF_OPTS="}, /*WorstStatus=*/1);
}

} // namespace mpitidy::tool
