#include "tool/OutputGuard.h"

#include "tool/FileKinds.h"
#include "tool/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

namespace {
struct Output {
  StringRef Option;
  StringRef File;
};
} // namespace

/// Those that are regular files, or will be.
static SmallVector<Output, 3> outputsOf(const CommandLine &Call) {
  SmallVector<Output, 3> All = {{"-o", Call.OutputFile},
                                {"--export-fixes", Call.ExportFixes}};
  if (Call.WriteBaseline)
    All.push_back({"--write-baseline", *Call.WriteBaseline});
  erase_if(All, [](Output Each) {
    return Each.File.empty() || Each.File == "-" ||
           (sys::fs::exists(Each.File) && !sys::fs::is_regular_file(Each.File));
  });
  return All;
}

static Error refuse(Output Named, const Twine &What) {
  return createStringError(Named.Option + " would overwrite '" + Named.File +
                           "', which is " + What + "; give " + Named.Option +
                           " a file of its own");
}

static bool isSameFile(StringRef A, StringRef B) {
  return realPath(A) == realPath(B) || sys::fs::equivalent(A, B);
}

/// Empty for a name that a report may have.
static StringRef roleByName(StringRef File) {
  FileKind Kind = kindOfFile(File);
  if (Kind == FileKind::Header)
    return "a header";
  StringRef Name = sys::path::filename(File);
  if (Kind == FileKind::Configuration || Name == ".clangd")
    return "a configuration file";
  if (Kind != FileKind::Other)
    return "a source file";
  if (Name == "compile_commands.json" || Name == "compile_flags.txt")
    return "a compile database";
  if (is_contained({"CMakeLists.txt", "Makefile", "makefile", "GNUmakefile",
                    "meson.build"},
                   Name) ||
      is_contained({".cmake", ".mk", ".am", ".ac", ".in", ".rsp", ".fypp"},
                   sys::path::extension(Name)))
    return "part of the build";
  return "";
}

/// No report starts a line with a directive, as its snippets have a margin.
static StringRef roleByText(StringRef File) {
  auto Read = MemoryBuffer::getFile(File);
  constexpr size_t Enough = 1U << 16U;
  std::string Text = Read ? (*Read)->getBuffer().take_front(Enough).str() : "";
  auto Has = [&](StringRef Pattern) {
    return Regex(Pattern, Regex::Newline).match(Text);
  };
  if (Text.starts_with("#!") || Text.starts_with("\177ELF"))
    return "a program";
  if (Text.starts_with("---\nMainSourceFile:"))
    return "";
  if (Has("^# *(include|define|ifdef|ifndef|pragma)[ \t<\"]"))
    return "source code";
  if (StringRef(Text).ltrim().starts_with("[") && Has(R"("directory" *:)") &&
      Has(R"-("(command|arguments)" *:)-"))
    return "a compile database";
  return "";
}

static std::vector<std::string> namedInputs(const CommandLine &Call) {
  std::vector<std::string> Inputs = Call.Paths;
  append_values(Inputs, Call.Database, Call.ConfigFile,
                Call.Baseline.value_or(""));
  append_range(Inputs, Call.ResponseFiles);
  std::erase(Inputs, "");
  return Inputs;
}

Error guardOutputs(const CommandLine &Call) {
  SmallVector<Output, 3> Outputs = outputsOf(Call);
  for (auto [Index, Each] : enumerate(Outputs)) {
    for (StringRef Role :
         {roleByName(Each.File), roleByName(realPath(Each.File)),
          roleByText(Each.File)})
      if (!Role.empty())
        return refuse(Each, Role);
    for (const std::string &Input : namedInputs(Call))
      if (isSameFile(Each.File, Input))
        return refuse(Each, "an input of this run");
    for (Output Other : ArrayRef(Outputs).take_front(Index))
      if (isSameFile(Each.File, Other.File))
        return refuse(Each, "the output of " + Other.Option);
  }
  return Error::success();
}

Error guardOutputs(const CommandLine &Call, ArrayRef<Outcome> Outcomes) {
  for (Output Each : outputsOf(Call)) {
    std::string File = realPath(Each.File);
    for (const Outcome &Linted : Outcomes)
      if (is_contained(Linted.Read, File))
        return refuse(Each, "included by the code");
  }
  return Error::success();
}

} // namespace mpitidy::tool
