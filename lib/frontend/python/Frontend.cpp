#include "lib/frontend/python/Frontend.h"

#include "lib/frontend/python/lowering/Roots.h"
#include "lib/frontend/python/models/Library.h"
#include "lib/frontend/python/parser/Parser.h"
#include "lib/frontend/python/syntax/Spelling.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace mpitidy::frontend {

using namespace python;

namespace {

class PythonFrontend : public Frontend {
public:
  PythonFrontend(std::string Program, std::string Version)
      : Program(std::move(Program)), Version(std::move(Version)) {}

  LoweredFile lower(const Source &File) override {
    using Clock = std::chrono::steady_clock;
    LoweredFile Result;
    auto Bytes = Files->getBufferForFile(File.Path, /*FileSize=*/-1,
                                         /*RequiresNullTerminator=*/true,
                                         /*IsVolatile=*/true);
    if (!Bytes) {
      Result.Errors.push_back({std::nullopt, Bytes.getError().message()});
      return Result;
    }
    auto Text = std::make_unique<SourceText>(std::move(*Bytes));
    Result.Read.push_back(Text->file());
    Clock::time_point Start = Clock::now();
    std::optional<Tree> Root = parse(Text->file().Bytes);
    Result.Parsing = Clock::now() - Start;
    if (!Root) {
      Result.Errors.push_back(
          {std::nullopt, "'" + Program + "' stopped while parsing it"});
    } else if (Root->is(Form::Error)) {
      Result.Errors.push_back({Text->locate(Root->Where), Root->Text});
    } else {
      Start = Clock::now();
      Result.Module = lowerUnit(*Root, *Text, libraryModels());
      Result.Lowering = Clock::now() - Start;
    }
    Result.Map = std::move(Text);
    return Result;
  }

  std::string identity() override { return "python " + Version; }
  void readFrom(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Shown,
                const Overlay &) override {
    Files = std::move(Shown);
  }
  void close() override { Running.reset(); }

private:
  /// Each process that asks starts an interpreter of its own.
  std::optional<Tree> parse(llvm::StringRef Bytes) {
    if (!Running)
      Running = Parser::start(Program);
    std::optional<Tree> Root = Running ? Running->parse(Bytes) : std::nullopt;
    if (!Root)
      Running.reset();
    return Root;
  }

  std::string Program;
  std::string Version;
  std::unique_ptr<Parser> Running;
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
