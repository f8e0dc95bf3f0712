#include "tool/commands/MpiHeaders.h"

#include "tool/commands/Toolchain.h"
#include "tool/support/Paths.h"
#include "tool/support/Subprocess.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace mpitidy::tool {

/// The wrappers to try, in order: Cray's, Debian's name for MPICH's, then that
/// of whichever MPI is installed.
static constexpr StringLiteral DefaultWrappers[] = {"cc", "mpicc.mpich",
                                                    "mpicc"};
static constexpr unsigned WrapperSeconds = 20;

static bool hasCrayName(StringRef Program) {
  return is_contained({"cc", "CC"}, sys::path::filename(Program));
}

/// Cray's wrappers are named like plain compilers, so their folder tells.
static bool isCrayWrapper(StringRef Compiler) {
  if (!hasCrayName(Compiler))
    return false;
  ErrorOr<std::string> Program = sys::findProgramByName(Compiler);
  if (!Program)
    return false;
  const std::string Folder = realPath(sys::path::parent_path(*Program));
  const std::string Loaded = sys::Process::GetEnv("CRAYPE_DIR").value_or("");
  return StringRef(Folder).contains("/craype/") ||
         (!Loaded.empty() && Folder == realPath(Loaded + "/bin"));
}

static bool holdsMpiHeader(const std::string &Folder) {
  return sys::fs::exists(Folder + "/mpi.h");
}

/// The compiler command that a wrapper stands for. Cray's give only the flags.
static Expected<std::string> show(StringRef Program) {
  const StringRef Option =
      hasCrayName(Program) ? "--cray-print-opts=cflags" : "-show";
  Expected<Subprocess::Result> Done =
      Subprocess{.Words = {Program, Option}, .Seconds = WrapperSeconds}.run();
  if (!Done)
    return Done.takeError();
  if (Done->Status != 0)
    return createStringError("it failed when run with " + Option);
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
  Found.Compiler = Flags->Compiler;
  Found.IsMpi =
      !hasCrayName(Wrapper) || any_of(Found.IncludeFolders, holdsMpiHeader);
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

bool MpiHeaders::isCray(StringRef Compiler) {
  auto [Entry, IsNew] = CrayWrappers.try_emplace(Compiler);
  if (IsNew)
    Entry->second = isCrayWrapper(Compiler);
  return Entry->second;
}

StringRef MpiHeaders::gccOf(StringRef Compiler) {
  auto [Entry, IsNew] = GccFolders.try_emplace(Compiler);
  if (IsNew && !Compiler.empty())
    Entry->second = gccFolderOf(Compiler);
  return Entry->second;
}

std::vector<std::string> MpiHeaders::flagsFor(const ParseFlags &Own) {
  std::vector<std::string> Flags;
  auto Add = [&](const Library &Mpi, const char *SearchFlag) {
    for (const std::string &Folder : Mpi.IncludeFolders)
      append_values(Flags, SearchFlag, Folder);
    append_range(Flags, Mpi.Defines);
  };

  auto Holder = find_if(Own.IncludeFolders, holdsMpiHeader);
  bool HasHeader = Holder != Own.IncludeFolders.end();
  // Findings in the library's inline code are of no use to the user, so it
  // counts as a system header even if -I names its folder.
  if (HasHeader && !Tree.contains(*Holder + "/mpi.h"))
    Add({{*Holder}}, "-isystem");

  const StringRef Wrapper = isCray(Own.Compiler) ? Own.Compiler : Own.Wrapper;
  const Library *Named = Wrapper.empty() ? nullptr : libraryOf(Wrapper, false);
  if (!Own.UsualGcc.empty()) {
    StringRef Gcc = gccOf(Named ? Named->Compiler : Own.Compiler);
    if (Gcc.empty())
      Gcc = gccOf(Own.UsualGcc);
    if (!Gcc.empty())
      Flags.push_back((GccFolderFlag + Gcc).str());
  }
  if (Named)
    Add(*Named, "-isystem");
  if ((Named && Named->IsMpi) || HasHeader)
    return Flags;
  // The default MPI is searched last, so that an mpi.h in CPATH or /usr/include
  // still wins.
  for (StringRef Usual : DefaultWrappers) {
    if (hasCrayName(Usual) && !isCray(Usual))
      continue;
    if (const Library *Default = libraryOf(Usual, true);
        Default && Default->IsMpi) {
      Add(*Default, "-idirafter");
      break;
    }
  }
  return Flags;
}

} // namespace mpitidy::tool
