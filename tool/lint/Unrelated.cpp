#include "tool/lint/Unrelated.h"

#include "lib/frontend/python/imports/ImportGraph.h"
#include "tool/commands/Database.h"
#include "tool/languages/FileKinds.h"
#include "tool/languages/PythonFiles.h"
#include "tool/support/Paths.h"
#include "tool/support/Reading.h"
#include "tool/support/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

/// The length of the comment that `Text` begins with, or 0.
static size_t commentAt(StringRef Text, FileKind Language) {
  if (Language == FileKind::Clang && Text.starts_with("/*")) {
    size_t End = Text.find("*/", 2);
    return End == StringRef::npos ? 0 : End + 2;
  }
  bool EndsLine = (Language == FileKind::Clang && Text.starts_with("//")) ||
                  (Language == FileKind::Python && Text.starts_with("#")) ||
                  (Language == FileKind::Fortran && Text.starts_with("!") &&
                   !Text.starts_with("!$"));
  return EndsLine ? std::min(Text.find('\n'), Text.size()) : 0;
}

static std::string withoutComments(StringRef Text, FileKind Language) {
  std::string Code;
  char Quote = 0;
  while (!Text.empty()) {
    if (size_t Length = Quote ? 0 : commentAt(Text, Language)) {
      Code += ' ';
      Text = Text.drop_front(Length);
      continue;
    }
    char Next = Text.front();
    if (Next == Quote || Next == '\n')
      Quote = 0;
    else if (!Quote && (Next == '"' || Next == '\''))
      Quote = Next;
    size_t Length = Next == '\\' ? 2 : 1;
    Code += Text.take_front(Length);
    Text = Text.substr(Length);
  }
  return Code;
}

/// Whether the file has a sign of MPI, judged by its words alone, since it may
/// not compile. The bare word "MPI", as in a plot's title, does not count; nor
/// does "compiler". `Main` is the unit's main file, which decides the syntax of
/// comments.
static bool showsMpi(StringRef File, StringRef Main,
                     const frontend::DeclaredFunctions &Declared,
                     const frontend::Overlay &Texts = {}) {
  static const Regex InPython("mpi4py|MPI\\.[A-Z]|COMM_WORLD");
  static const Regex InOthers(
      "(^|[^a-z])p?mpix?(_|::)|"
      "(^|;)[#[:space:]]*(include|use).*([^o]|[^c]o)mpi",
      Regex::IgnoreCase | Regex::Newline);
  auto Read = readFile(File, Texts);
  if (!Read)
    return true;
  std::string Code = withoutComments((*Read)->getBuffer(), kindOfFile(Main));
  StringRef Text = Code;
  // The patterns cannot match UTF-16, so such a file is taken to use MPI.
  return (*Read)->getBuffer().contains('\0') ||
         (isPython(File) ? InPython : InOthers).match(Text) ||
         any_of(Declared.Wrappers.keys(), [&](StringRef Name) {
           return Text.contains(Name.substr(Name.rfind(':') + 1));
         });
}

bool showsMpi(const Unit &Source, ArrayRef<std::string> Read,
              const frontend::Overlay &Texts) {
  const std::string Main = realPath(Source.File);
  auto Shows = [&](StringRef File) {
    return showsMpi(File, Main, Source.Options->Declared, Texts);
  };
  return Shows(Main) || any_of(Read, Shows);
}

void ignoreAbsentDatabase(CommandLine &Args, Console &Out) {
  auto IsUnrelated = [](StringRef Path) {
    return sys::fs::is_regular_file(Path) && !showsMpi(Path, Path, {});
  };
  if (Args.Database.empty() || sys::fs::exists(databaseAt(Args.Database)) ||
      Args.Paths.empty() || !all_of(Args.Paths, IsUnrelated))
    return;
  Out.remark("going on without '" + shortPath(databaseAt(Args.Database)) +
             "', which does not exist, as no file shows MPI");
  Args.Database.clear();
}

bool needsNoCheck(const Project &Sources, Configuration &Config,
                  const CommandLine &Args) {
  if (Args.Paths.empty() ||
      (Sources.Commands.empty() && Sources.Context.empty()) ||
      any_of(Args.Paths,
             [](StringRef Path) { return sys::fs::is_directory(Path); }))
    return false;
  frontend::python::ImportGraph Imports;
  return all_of(Sources.Commands, [&](const auto &Command) {
    std::string File = realPath(Command.Filename);
    Expected<const FileOptions &> Options = Config.optionsFor(File);
    if (!Options) {
      consumeError(Options.takeError());
      return false;
    }
    return (Options->Analysis.Enabled.empty() && Args.Checks.empty()) ||
           !(showsMpi(File, File, Options->Declared) ||
             (isPython(File) && Imports.reachesMpi4py(File)));
  });
}

/// Whether other flags, or an older Python, could well accept the code. A file
/// that is simply broken, or cannot be decoded, is an error whatever it is for.
static bool mayBeValidCode(const Diagnostic &Error, StringRef File,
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

void dropUnrelatedErrors(ArrayRef<Unit> Units,
                         MutableArrayRef<LintResult> Results,
                         const CommandLine &Args) {
  // Flags after `--` say how the file compiles, so its errors are real.
  StringSet<> Named;
  if (!Args.CompilerFlags || Args.CompilerFlags->empty())
    for (const std::string &Path : Args.Paths)
      Named.insert(realPath(Path));
  SourceFiles Sources;
  for (auto [Source, Linted] : zip_equal(Units, Results)) {
    if (Linted.Diagnostics.empty() || Linted.UnitsWithMpi ||
        any_of(Linted.Diagnostics, std::mem_fn(&Diagnostic::isFinding)))
      continue;
    std::string File = realPath(Source.File);
    if ((!Named.contains(File) && !isPython(File)) ||
        showsMpi(Source, Linted.Read))
      continue;
    auto Cause = find_if(Linted.Diagnostics, [&](const Diagnostic &Each) {
      return mayBeValidCode(Each, File, Sources);
    });
    if (Cause == Linted.Diagnostics.end())
      continue;
    std::erase_if(Linted.Omissions, [](const Omission &Each) {
      return Each.Why == Omission::Reason::MissingHeader;
    });
    Linted.Omissions.push_back(
        {Omission::Reason::Unrelated, Cause->Message.Message, File});
    Linted.Diagnostics.clear();
  }
}

} // namespace mpitidy::tool
