#include "tool/commands/Database.h"

#include "tool/languages/FileKinds.h"
#include "tool/support/Paths.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tooling;

namespace mpitidy::tool {

static constexpr StringLiteral DatabaseName = "compile_commands.json";

std::string databaseAt(StringRef Path) {
  std::string Named = absolutePath(Path);
  bool IsFile =
      sys::fs::is_regular_file(Named) || sys::path::extension(Named) == ".json";
  return IsFile ? Named : absolutePath(DatabaseName, Named);
}

std::optional<std::string> findDatabaseAbove(StringRef Path) {
  for (; !Path.empty(); Path = sys::path::parent_path(Path))
    for (StringRef Below : {"", "build/"})
      if (std::string File =
              absolutePath((Below + DatabaseName).str(), /*Base=*/Path);
          sys::fs::exists(File))
        return File;
  return std::nullopt;
}

/// Returns the text's syntax error, or an empty string. Clang's parser would
/// print the error itself, over several lines.
static std::string syntaxErrorIn(StringRef Text) {
  std::string ErrorText;
  SourceMgr Buffers;
  Buffers.setDiagHandler(
      [](const SMDiagnostic &Problem, void *Out) {
        *static_cast<std::string *>(Out) =
            formatv("line {0}: {1}", Problem.getLineNo(), Problem.getMessage());
      },
      &ErrorText);
  yaml::Stream(Text, Buffers).validate();
  return ErrorText;
}

namespace {

/// Clang's own database cannot look up an entry whose folder is relative.
class CommandList : public CompilationDatabase {
public:
  explicit CommandList(ArrayRef<CompileCommand> Commands)
      : Commands(Commands) {}

  std::vector<CompileCommand>
  getCompileCommands(StringRef File) const override {
    const auto *Found =
        std::ranges::find(Commands, File, &CompileCommand::Filename);
    if (Found == Commands.end())
      return {};
    return {*Found};
  }

  std::vector<std::string> getAllFiles() const override {
    std::vector<std::string> Files;
    for (const CompileCommand &Command : Commands)
      if (!isFortran(Command.Filename))
        Files.push_back(Command.Filename);
    return Files;
  }

private:
  ArrayRef<CompileCommand> Commands;
};

} // namespace

Expected<Database> Database::load(StringRef File) {
  auto Unreadable = [&](const Twine &Why) {
    return createStringError(
        "cannot read '" + shortPath(File) + "' (" + Why +
        "); write it with 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON' or "
        "'bear -- make'");
  };
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(File);
  if (!Text)
    return Unreadable(Text.getError().message());
  std::string ErrorText = syntaxErrorIn((*Text)->getBuffer());
  if (!ErrorText.empty())
    return Unreadable(ErrorText);
  std::unique_ptr<CompilationDatabase> Json =
      JSONCompilationDatabase::loadFromBuffer((*Text)->getBuffer(), ErrorText,
                                              JSONCommandLineSyntax::Gnu);
  if (!Json)
    return Unreadable(StringRef(ErrorText).rtrim('.'));

  Database Result;
  Result.Commands = Json->getAllCompileCommands();
  std::string Folder = sys::path::parent_path(realPath(File)).str();
  for (CompileCommand &Command : Result.Commands) {
    Command.Directory = absolutePath(Command.Directory, Folder);
    Command.Filename = absolutePath(Command.Filename, Command.Directory);
    Result.Files.push_back(realPath(Command.Filename));
  }
  Result.Interpolator = inferMissingCompileCommands(
      std::make_unique<CommandList>(Result.Commands));
  return Result;
}

std::vector<CompileCommand> Database::commandsWithin(StringRef Path) const {
  std::vector<CompileCommand> Within;
  for (auto [Command, File] : zip_equal(Commands, Files))
    if (isWithin(File, Path))
      Within.push_back(Command);
  return Within;
}

std::optional<CompileCommand> Database::borrowCommand(StringRef File) const {
  // Clang's interpolation knows nothing of Fortran, so the nearest folder
  // decides.
  if (isFortran(File)) {
    std::optional<CompileCommand> Nearest;
    auto Nearness = [&](const CompileCommand &Each) {
      return commonFolder(sys::path::parent_path(File), Each.Filename).size();
    };
    for (const CompileCommand &Each : Commands)
      if (isFortran(Each.Filename) &&
          (!Nearest || Nearness(Each) > Nearness(*Nearest)))
        Nearest = Each;
    if (Nearest)
      Nearest->Filename = File;
    return Nearest;
  }
  std::vector<CompileCommand> Similar = Interpolator->getCompileCommands(File);
  if (Similar.empty())
    return std::nullopt;
  return Similar.front();
}

} // namespace mpitidy::tool
