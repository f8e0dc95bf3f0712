#include "lib/frontend/python/Frontend.h"

#include "lib/frontend/python/lowering/Roots.h"
#include "lib/frontend/python/models/Library.h"
#include "lib/frontend/python/parser/Parser.h"
#include "lib/frontend/python/syntax/Spelling.h"
#include "lib/frontend/python/tables/Limits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace mpitidy::frontend {

using namespace python;

namespace {

/// All that a process has read. Its parts refer to each other.
struct Sources {
  explicit Sources(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files)
      : Graph(std::move(Files)) {}

  ImportGraph Graph;
  NameCache Names;
  /// Null for a module that could not be parsed.
  std::map<const ModuleFile *, std::unique_ptr<ParsedModule>> Parsed;
  std::size_t ParsedBytes = 0;
};

class PythonFrontend : public Frontend {
public:
  PythonFrontend(std::string Program, std::string Version)
      : Interpreter(std::move(Program)), Version(std::move(Version)) {}

  LoweredFile lower(const Source &File) override {
    using Clock = std::chrono::steady_clock;
    LoweredFile Result;
    if (!Known || Known->ParsedBytes > limits::KeptSourceBytes)
      Known = std::make_unique<Sources>(Files);
    const llvm::ErrorOr<ModuleFile *> Opened = Known->Graph.open(File.Path);
    if (!Opened) {
      Result.Errors.push_back({std::nullopt, Opened.getError().message()});
      return Result;
    }
    ModuleFile &Home = **Opened;
    auto Text = std::make_unique<SourceText>(File.Path, Home.Bytes);
    Clock::time_point Start = Clock::now();
    const std::vector<ModuleFile *> Closure = Known->Graph.closureOf(Home);
    Known->Graph.reachesMpi4py(Home);
    std::vector<ParsedModule *> Modules;
    // A file that cannot use MPI is only checked for errors, and lowered as if
    // it were empty.
    NameCache NoNames;
    ParsedModule Empty(Home, {.Is = Form::Group}, NoNames);
    if (mayUseMpi(Home) && load(Home)) {
      for (ModuleFile *Each : Closure)
        if (ParsedModule *Parsed = load(*Each))
          Modules.push_back(Parsed);
    } else if (std::optional<SyntaxError> Error = findError(Home, *Text)) {
      Result.Errors.push_back(std::move(*Error));
    } else {
      Modules.push_back(&Empty);
    }
    Result.Parsing = Clock::now() - Start;
    Result.Read.push_back(Text->file());
    if (!Modules.empty()) {
      noteInputs(Closure, *Text, Result);
      Start = Clock::now();
      const bool HasGaps = Modules.size() < Closure.size();
      Program Whole(std::move(Modules), HasGaps);
      Result.Module = lowerUnit(Whole, *Text, libraryModels());
      Result.Lowering = Clock::now() - Start;
    }
    Result.Map = std::move(Text);
    return Result;
  }

  std::string identity() override { return "python " + Version; }
  void readFrom(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Shown,
                const Overlay &) override {
    Files = std::move(Shown);
    Known.reset();
  }
  void close() override { Running.reset(); }

private:
  /// Each process that asks starts an interpreter of its own.
  std::optional<Tree> parse(const ModuleFile &File, bool WantsTree) {
    if (!File.Bytes)
      return Tree{.Is = Form::Group};
    if (!Running)
      Running = Parser::start(Interpreter);
    std::optional<Tree> Root =
        Running ? Running->parse(File.Bytes->getBuffer(), WantsTree)
                : std::nullopt;
    if (!Root)
      Running.reset();
    return Root;
  }

  ParsedModule *load(ModuleFile &File) {
    auto [Entry, IsNew] = Known->Parsed.try_emplace(&File);
    if (!IsNew)
      return Entry->second.get();
    Known->Graph.reachesMpi4py(File);
    if (std::optional<Tree> Root = parse(File, /*WantsTree=*/true);
        Root && !Root->is(Form::Error)) {
      Entry->second =
          std::make_unique<ParsedModule>(File, std::move(*Root), Known->Names);
      Known->ParsedBytes += File.Bytes ? File.Bytes->getBufferSize() : 0;
    }
    return Entry->second.get();
  }

  std::optional<SyntaxError> findError(const ModuleFile &File,
                                       const SourceText &Text) {
    const std::optional<Tree> Root = parse(File, mayUseMpi(File));
    if (Root && Root->is(Form::Error))
      return SyntaxError{Text.locate(Root->Where), Root->Text};
    if (Root && !mayUseMpi(File))
      return std::nullopt;
    return SyntaxError{std::nullopt,
                       "'" + Interpreter + "' stopped while parsing it"};
  }

  static void noteInputs(llvm::ArrayRef<ModuleFile *> Closure, SourceText &Text,
                         LoweredFile &Result) {
    std::set<llvm::StringRef> LookedFor;
    for (const ModuleFile *Each : Closure) {
      if (Each != Closure.front() && Each->Bytes)
        Result.Read.push_back(Text.keep(Each->Path, Each->Bytes));
      LookedFor.insert(Each->LookedFor.begin(), Each->LookedFor.end());
    }
    Result.LookedFor = {LookedFor.begin(), LookedFor.end()};
  }

  std::string Interpreter;
  std::string Version;
  std::unique_ptr<Parser> Running;
  std::unique_ptr<Sources> Known;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files =
      llvm::vfs::getRealFileSystem();
};

} // namespace

llvm::Expected<std::unique_ptr<Frontend>>
openPython(llvm::StringRef Interpreter) {
  llvm::ErrorOr<std::string> Program =
      Interpreter.empty() ? std::string()
                          : llvm::sys::findProgramByName(Interpreter);
  if (!Program || !llvm::sys::fs::can_execute(*Program))
    return llvm::createStringError(
        "cannot find '" + Interpreter +
        "' to parse Python files; install Python 3, or name it with --python");
  std::unique_ptr<Parser> First = Parser::start(*Program);
  if (!First)
    return llvm::createStringError(
        "'" + Interpreter +
        "' does not run as Python 3.8 or later; name one that does with "
        "--python");
  return std::make_unique<PythonFrontend>(
      llvm::sys::fs::can_execute(First->Executable) ? First->Executable
                                                    : *Program,
      First->Version);
}

} // namespace mpitidy::frontend
