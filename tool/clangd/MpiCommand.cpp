#include "tool/clangd/MpiCommand.h"

#include "tool/clangd/Options.h"
#include "tool/commands/MpiHeaders.h"
#include "tool/support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <map>
#include <mutex>

using namespace llvm;
using clang::tooling::CompileCommand;
using sys::path::parent_path;

namespace mpitidy::tool {

/// What clangd looks for, from a file's folder upward, to make its command.
static constexpr StringLiteral CommandSources[] = {
    "compile_commands.json", "build/compile_commands.json", "compile_flags.txt",
    ".clangd"};

/// Returns a made-up file in each of the project's folders, to build a
/// `LintedTree` from. The source's own name is left out, so that all the files
/// in its folder give the same list.
static std::vector<std::string> landmarks(const CompileCommand &Command,
                                          StringRef File) {
  std::vector<std::string> Files;
  auto AddFolder = [&](StringRef Folder) {
    Files.push_back(realPath(Folder) + "/any");
  };
  AddFolder(parent_path(realPath(File)));
  AddFolder(parent_path(File));
  AddFolder(Command.Directory);
  if (StringRef Named = pathOption("compile-commands-dir"); !Named.empty())
    AddFolder(Named);
  for (StringRef Up = parent_path(File); !Up.empty(); Up = parent_path(Up))
    if (any_of(CommandSources, [&](StringRef Name) {
          return sys::fs::exists(Up + "/" + Name);
        }))
      AddFolder(Up);
  return Files;
}

static void log(const Twine &Message) {
  errs() << ("mpi-clangd: " + Message + "\n").str();
}

static void maskAlarm(int How) {
  sigset_t Alarm;
  sigemptyset(&Alarm);
  sigaddset(&Alarm, SIGALRM);
  pthread_sigmask(How, &Alarm, nullptr);
}

void reserveAlarmForWrappers() { maskAlarm(SIG_BLOCK); }

/// clangd asks at every keystroke, so the wrappers' answers are kept.
static std::vector<std::string>
flagsFor(const ParseFlags &Own, const std::vector<std::string> &Landmarks) {
  struct Project {
    explicit Project(ArrayRef<std::string> Files) : Tree(Files) {}
    LintedTree Tree;
    MpiHeaders Mpi{Tree, log};
  };
  static std::mutex Lock;
  static std::map<std::vector<std::string>, Project> Projects;

  std::scoped_lock Guard(Lock);
  Project &Around = Projects.try_emplace(Landmarks, Landmarks).first->second;
  maskAlarm(SIG_UNBLOCK);
  std::vector<std::string> Flags = Around.Mpi.flagsFor(Own);
  maskAlarm(SIG_BLOCK);
  return Flags;
}

void addMpiFlags(CompileCommand &Command, StringRef File) {
  // The command is read as C, because CUDA and whatever else clangd parses may
  // include mpi.h too.
  Expected<ParseFlags> Own = parseFlags(Command, {}, {"-xc"});
  if (!Own) {
    log(toString(Own.takeError()));
    return;
  }
  std::vector<std::string> Flags = flagsFor(*Own, landmarks(Command, File));
  std::vector<std::string> &Words = Command.CommandLine;
  Words.insert(find(Words, "--"), Flags.begin(), Flags.end());
}

} // namespace mpitidy::tool
