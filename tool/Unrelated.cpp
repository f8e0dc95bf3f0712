#include "tool/Unrelated.h"

#include "tool/Database.h"
#include "tool/Paths.h"
#include "tool/PythonFiles.h"
#include "tool/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

/// Goes by words alone, since the file may not compile. The bare word "MPI", as
/// in a comment or a plot's title, does not count; nor does "compiler".
static bool showsMpi(StringRef File,
                     const frontend::DeclaredFunctions &Declared) {
  static const Regex InPython("mpi4py|MPI\\.[A-Z]|COMM_WORLD");
  static const Regex InOthers(
      "(^|[^a-z])p?mpix?(_|::)|"
      "(^|;)[#[:space:]]*(include|use).*([^o]|[^c]o)mpi",
      Regex::IgnoreCase | Regex::Newline);
  auto Read = MemoryBuffer::getFile(File);
  if (!Read)
    return true;
  StringRef Text = (*Read)->getBuffer();
  // UTF-16 hides its words.
  return Text.contains('\0') ||
         (isPython(File) ? InPython : InOthers).match(Text) ||
         any_of(Declared.Wrappers.keys(), [&](StringRef Name) {
           return Text.contains(Name.substr(Name.rfind(':') + 1));
         });
}

void forgoAbsentDatabase(CommandLine &Call, Console &Out) {
  auto IsUnrelated = [](StringRef Path) {
    return sys::fs::is_regular_file(Path) && !showsMpi(Path, {});
  };
  if (Call.Database.empty() || sys::fs::exists(databaseAt(Call.Database)) ||
      Call.Paths.empty() || !all_of(Call.Paths, IsUnrelated))
    return;
  Out.remark("going on without '" + shortPath(databaseAt(Call.Database)) +
             "', which does not exist, as no file shows MPI");
  Call.Database.clear();
}

bool needsNoCheck(const Project &Sources, Configuration &Config,
                  const CommandLine &Call) {
  if (Call.Paths.empty() || Sources.Commands.empty() ||
      any_of(Call.Paths,
             [](StringRef Path) { return sys::fs::is_directory(Path); }))
    return false;
  return all_of(Sources.Commands, [&](const auto &Command) {
    std::string File = realPath(Command.Filename);
    Expected<const FileOptions &> Options = Config.optionsFor(File);
    if (!Options) {
      consumeError(Options.takeError());
      return false;
    }
    return (Options->Analysis.Enabled.empty() && Call.Checks.empty()) ||
           !showsMpi(File, Options->Declared);
  });
}

/// Whether other flags, or an older Python, could well accept the code. A file
/// that is simply broken, or cannot be decoded, is an error whatever it is for.
static bool mayBeSound(const Diagnostic &Error, StringRef File,
                       SourceFiles &Sources) {
  static const Regex Undecoded("encoding|utf-8");
  static const Regex LacksFlag(
      "not found|unknown type name|no (member|template|type) named|"
      "undeclared identifier '([A-Z_][A-Z0-9_]*|co_[a-z]+|requires)'|"
      "function-like macro|requires target feature");
  const clang::tooling::DiagnosticMessage &At = Error.Message;
  if (isPython(File))
    return !Undecoded.match(At.Message);
  const SourceFile &Text = Sources[At.FilePath];
  size_t Line = Text.position(At.FileOffset).Line;
  auto IsConditional = [&](size_t Above) {
    return Text.code(Above).starts_with("#if");
  };
  return LacksFlag.match(At.Message) ||
         (Text.code(Line).starts_with("#error") &&
          any_of(seq<size_t>(1, Line), IsConditional));
}

void excuseUnrelated(ArrayRef<Unit> Units, MutableArrayRef<Outcome> Outcomes,
                     const CommandLine &Call) {
  // Flags after `--` say how the file compiles, so its errors are real.
  StringSet<> Named;
  if (!Call.CompilerFlags || Call.CompilerFlags->empty())
    for (const std::string &Path : Call.Paths)
      Named.insert(realPath(Path));
  SourceFiles Sources;
  for (auto [Source, Linted] : zip_equal(Units, Outcomes)) {
    if (Linted.Diagnostics.empty() || Linted.UnitsWithMpi ||
        any_of(Linted.Diagnostics, std::mem_fn(&Diagnostic::isFinding)))
      continue;
    std::string File = realPath(Source.File);
    auto Shows = [&](StringRef Read) {
      return showsMpi(Read, Source.Options->Declared);
    };
    if ((!Named.contains(File) && !isPython(File)) || Shows(File) ||
        any_of(Linted.Read, Shows))
      continue;
    auto Cause = find_if(Linted.Diagnostics, [&](const Diagnostic &Each) {
      return mayBeSound(Each, File, Sources);
    });
    if (Cause == Linted.Diagnostics.end())
      continue;
    Linted.Remarks.push_back(("passed over '" + shortPath(File) +
                              "', which shows no MPI and does not compile: " +
                              Cause->Message.Message)
                                 .str());
    Linted.Diagnostics.clear();
    std::erase_if(Linted.LeftOut, [](const Omission &Each) {
      return Each.Why == Omission::Reason::MissingHeader;
    });
    erase_if(Linted.LeftOut, [](const Omission &Each) {
      return Each.Why == Omission::Reason::MissingHeader;
    });
  }
}

} // namespace mpitidy::tool
