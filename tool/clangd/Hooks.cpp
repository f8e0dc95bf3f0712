// Where mpi-clangd differs from clangd, which has no interface for it. The
// linker sends clangd's calls to the `hooked` functions; see CMakeLists.txt.

#include "checks/support/runner/Analysis.h"
#include "tool/BuildConfig.h"
#include "tool/clangd/MpiCommand.h"
#include "tool/options/Configuration.h"

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

using clang::tidy::ClangTidyOptions;
using clang::tooling::CompileCommand;
using llvm::StringRef;

#define DECLARE_HOOK(Symbol, Result, Name, ...)                                \
  Result stock##Name(__VA_ARGS__) asm("__real_" Symbol);                       \
  Result hooked##Name(__VA_ARGS__) asm("__wrap_" Symbol)

namespace mpitidy::tool {

using TidyProvider =
    llvm::unique_function<void(ClangTidyOptions &, StringRef) const>;

// NOLINTBEGIN(misc-use-internal-linkage): the linker refers to them.
DECLARE_HOOK(TIDY_FILES, TidyProvider, TidyFiles, void *FileSystem);
DECLARE_HOOK(PARSE_TIDY_FILE, llvm::ErrorOr<ClangTidyOptions>, ParseTidyFile,
             llvm::MemoryBufferRef File, clang::tidy::DiagCallback Complain);
DECLARE_HOOK(DEFAULT_CHECKS, TidyProvider, DefaultChecks);
DECLARE_HOOK(IS_FAST_CHECK, std::optional<bool>, IsFastCheck, StringRef Name);
DECLARE_HOOK(MANGLE_COMMAND, void, MangleCommand, const void *Mangler,
             CompileCommand &Command, StringRef File);
DECLARE_HOOK(CODE_ACTION, llvm::json::Value, CodeAction, const void *Action);
DECLARE_HOOK(PUBLISH, llvm::json::Value, Publish, const void *Params);
DECLARE_HOOK(VERSION_STRING, std::string, VersionString);

/// A `.clang-tidy` that never mentions our checks leaves them at their
/// defaults.
TidyProvider hookedTidyFiles(void *FileSystem) {
  return [Stock = stockTidyFiles(FileSystem)](ClangTidyOptions &Options,
                                              StringRef File) {
    Stock(Options, File);
    std::string Globs = Options.Checks.value_or("");
    if (!Globs.empty() && !StringRef(Globs).contains("mpi-"))
      Options.Checks = Globs + ",mpi-*,-optin-mpi-*";
  };
}

llvm::ErrorOr<ClangTidyOptions>
hookedParseTidyFile(llvm::MemoryBufferRef File,
                    clang::tidy::DiagCallback Complain) {
  return stockParseTidyFile(
      {withoutRetiredKeys(File.getBuffer().str()), File.getBufferIdentifier()},
      Complain);
}

/// This runs after `.clang-tidy` and `.clangd` are read, and yields to both.
TidyProvider hookedDefaultChecks() {
  return [Stock = stockDefaultChecks()](ClangTidyOptions &Options,
                                        StringRef File) {
    Stock(Options, File);
    Options.Checks = "mpi-*," + Options.Checks.value_or("");
  };
}

/// clangd runs only the checks on its list of fast ones.
std::optional<bool> hookedIsFastCheck(StringRef Name) {
  static const std::vector<StringRef> Ours = checks::checkNames();
  return llvm::is_contained(Ours, Name) ? true : stockIsFastCheck(Name);
}

/// MPI's flags are added second, so that they follow what `.clangd` has made of
/// the command.
void hookedMangleCommand(const void *Mangler, CompileCommand &Command,
                         StringRef File) {
  stockMangleCommand(Mangler, Command, File);
  addMpiFlags(Command, File);
}

/// clangd links each finding to its check's page on LLVM's site, which has none
/// for ours.
static void removeLinks(llvm::json::Object &Fields) {
  if (llvm::json::Array *Diagnostics = Fields.getArray("diagnostics"))
    for (llvm::json::Value &Each : *Diagnostics)
      if (llvm::json::Object &Found = *Each.getAsObject(); llvm::is_contained(
              checks::checkNames(), Found.getString("code").value_or("")))
        Found.erase("codeDescription");
}

llvm::json::Value hookedPublish(const void *Params) {
  llvm::json::Value Sent = stockPublish(Params);
  removeLinks(*Sent.getAsObject());
  return Sent;
}

/// Keeps a note's fix from being marked as preferred. clangd marks any quick
/// fix that is the only one, and editors apply those without asking. The fix of
/// a warning is recognised by its title, which quotes the edit or repeats the
/// warning.
llvm::json::Value hookedCodeAction(const void *Action) {
  llvm::json::Value Sent = stockCodeAction(Action);
  llvm::json::Object &Fields = *Sent.getAsObject();
  removeLinks(Fields);
  const llvm::json::Array *Warnings = Fields.getArray("diagnostics");
  if (!Warnings || Warnings->empty())
    return Sent;
  const llvm::json::Object &Warning = *Warnings->front().getAsObject();
  StringRef Title = Fields.getString("title").value_or("");
  bool FixesWarning =
      Title.starts_with("change '") || Title.starts_with("insert '") ||
      Title.starts_with("remove '") ||
      Warning.getString("message").value_or("").starts_with_insensitive(Title);
  if (!FixesWarning &&
      llvm::is_contained(checks::checkNames(),
                         Warning.getString("code").value_or("")))
    Fields.erase("isPreferred");
  return Sent;
}

/// Editors read clangd's version from the start of this string.
std::string hookedVersionString() {
  return stockVersionString() + " with mpi-tidy " + Version;
}
// NOLINTEND(misc-use-internal-linkage)

} // namespace mpitidy::tool
