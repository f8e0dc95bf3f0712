#include "tool/commands/MpiHeaders.h"

#include "tool/support/Paths.h"
#include "tool/support/Subprocess.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace mpitidy::tool {

/// The wrappers to try, in order: Debian's name for MPICH's, then that of
/// whichever MPI is installed.
static constexpr StringLiteral DefaultWrappers[] = {"mpicc.mpich", "mpicc"};
static constexpr unsigned WrapperSeconds = 20;

/// The compiler command that a wrapper stands for.
static Expected<std::string> show(StringRef Program) {
  Expected<Subprocess::Result> Done =
      Subprocess{.Words = {Program, "-show"}, .Seconds = WrapperSeconds}.run();
  if (!Done)
    return Done.takeError();
  if (Done->Status != 0)
    return createStringError("it failed when run with -show");
  return std::move(Done->Output);
}

Expected<MpiHeaders::Library> MpiHeaders::ask(StringRef Wrapper) const {
  ErrorOr<std::string> Program = sys::findProgramByName(Wrapper);
  if (Program && (sys::path::is_relative(*Program) || Tree.contains(*Program)))
    return createStringError("programs in the linted tree are never run");
  if (!Program || !sys::fs::can_execute(*Program))
    return createStringError("it is not installed");
  Expected<std::string> Shown = show(*Program);
  if (!Shown)
    return Shown.takeError();

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(*Shown, Saver, Words);
  Expected<ParseFlags> Flags = parseFlags(
      {workingFolder(), "any.c", {Words.begin(), Words.end()}, ""}, {}, {});
  if (!Flags)
    return Flags.takeError();
  Library Found{Flags->IncludeFolders};
  for (StringRef Word : Words)
    if (Word.starts_with("-D") && Word != "-D")
      Found.Defines.push_back(Word.str());
  return Found;
}

const MpiHeaders::Library *MpiHeaders::libraryOf(StringRef Wrapper,
                                                 bool IsDefault) {
  auto [Entry, IsNew] = Answers.try_emplace(Wrapper);
  if (IsNew)
    handleAllErrors(ask(Wrapper).moveInto(Entry->second),
                    [&](const ErrorInfoBase &Why) {
                      if (!IsDefault)
                        Remark("using the default MPI in place of '" + Wrapper +
                               "': " + Why.message());
                    });
  return Entry->second ? &*Entry->second : nullptr;
}

std::vector<std::string> MpiHeaders::flagsFor(const ParseFlags &Own) {
  std::vector<std::string> Flags;
  auto Add = [&](const Library &Mpi, const char *SearchFlag) {
    for (const std::string &Folder : Mpi.IncludeFolders)
      append_values(Flags, SearchFlag, Folder);
    append_range(Flags, Mpi.Defines);
  };

  auto Holder = find_if(Own.IncludeFolders, [](const std::string &Folder) {
    return sys::fs::exists(Folder + "/mpi.h");
  });
  bool HasHeader = Holder != Own.IncludeFolders.end();
  // Findings in the library's inline code are of no use to the user, so it
  // counts as a system header even if -I names its folder.
  if (HasHeader && !Tree.contains(*Holder + "/mpi.h"))
    Add({{*Holder}}, "-isystem");

  const Library *Named =
      Own.Wrapper.empty() ? nullptr : libraryOf(Own.Wrapper, false);
  if (Named)
    Add(*Named, "-isystem");
  if (Named || HasHeader)
    return Flags;
  // The default MPI is searched last, so that an mpi.h in CPATH or /usr/include
  // still wins.
  for (StringRef Wrapper : DefaultWrappers)
    if (const Library *Default = libraryOf(Wrapper, true)) {
      Add(*Default, "-idirafter");
      break;
    }
  return Flags;
}

} // namespace mpitidy::tool
