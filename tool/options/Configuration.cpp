#include "tool/options/Configuration.h"

#include "tool/bridge/CheckOptions.h"
#include "tool/options/CheckCatalog.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"

#include "clang-tidy/GlobList.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace mpitidy::tool {

static bool isAboutOurChecks(StringRef Glob) {
  // Quotes inside a YAML block end up in the list, and clang-tidy lets them be.
  return (Glob.starts_with("mpi-") || Glob.starts_with("optin-mpi-")) &&
         Glob.find_first_of("'\"") == StringRef::npos;
}

static bool matchesACheck(const Regex &Glob) {
  return any_of(checks::checkNames(),
                [&](StringRef Name) { return Glob.match(Name); });
}

std::string withoutRetiredKeys(std::string Text) {
  // Up to release 17, `--dump-config` wrote this key.
  const Regex Key(R"((^|[{,]) *(["']?AnalyzeTemporaryDtors["']? *:[^,}#]*,?))",
                  Regex::Newline);
  for (SmallVector<StringRef> Parts; Key.match(Text, &Parts);)
    std::fill_n(Text.begin() + (Parts[2].data() - Text.data()), Parts[2].size(),
                ' ');
  return Text;
}

static Expected<ClangTidyOptions> parseConfigFile(MemoryBufferRef File) {
  StringRef Name = shortPath(File.getBufferIdentifier());
  // LLVM's YAML reader stops at a comment in Latin-1.
  std::string Text = withoutRetiredKeys(validUtf8(File.getBuffer()));
  std::string ErrorText;
  ErrorOr<ClangTidyOptions> Options = clang::tidy::parseConfigurationWithDiags(
      {Text, Name}, [&](const SMDiagnostic &Problem) {
        if (ErrorText.empty())
          ErrorText = formatv("line {0}: {1}", Problem.getLineNo(),
                              Problem.getMessage());
      });
  if (!Options)
    return createStringError("cannot read '" + Name + "' (" + ErrorText +
                             "); mend it, or name another with --config-file");

  // The file is shared with clang-tidy, so a list that names none of our checks
  // leaves them at their defaults.
  std::string Globs = Options->Checks.value_or("");
  if (!StringRef(Globs).contains("mpi-"))
    Options->Checks.reset();
  clang::tidy::GlobList List(Globs);
  for (const auto &Glob : List.getItems())
    if (isAboutOurChecks(Glob.Text) && !matchesACheck(Glob.Regex))
      return unknownCheck(Glob.Text, Name);
  return *Options;
}

/// Records what is wrong with a `.clang-tidy`, which clang-tidy's own provider
/// only prints.
class Configuration::Provider : public clang::tidy::ConfigOptionsProvider {
public:
  Provider(ClangTidyOptions Defaults, ClangTidyOptions Chosen,
           ClangTidyOptions Overrides, IntrusiveRefCntPtr<vfs::FileSystem> Disk)
      : ConfigOptionsProvider({}, std::move(Defaults), std::move(Chosen),
                              std::move(Overrides), std::move(Disk)) {
    ConfigHandlers = {{".clang-tidy", [this](MemoryBufferRef File) {
                         Expected<ClangTidyOptions> Read =
                             parseConfigFile(File);
                         if (Read)
                           return *Read;
                         Problem = toString(Read.takeError());
                         return ClangTidyOptions();
                       }}};
  }

  /// The last error in a file, or empty if there has been none.
  std::string Problem;
};

static ClangTidyOptions defaultOptions() {
  ClangTidyOptions Options = ClangTidyOptions::getDefaults();
  Options.Checks = "mpi-*";
  Options.HeaderFilterRegex = ".*";
  return Options;
}

/// Reads the file that `--config-file` names. Without one, returns options that
/// make the provider look for `.clang-tidy`.
static Expected<ClangTidyOptions> chosenOptions(StringRef ConfigFile,
                                                vfs::FileSystem &Disk) {
  if (ConfigFile.empty())
    return ClangTidyOptions{.InheritParentConfig = true};
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text =
      Disk.getBufferForFile(ConfigFile);
  if (!Text)
    return createStringError("cannot read --config-file '" + ConfigFile +
                             "': " + Text.getError().message());
  return parseConfigFile(**Text);
}

static Expected<ClangTidyOptions> overridingOptions(const CommandLine &Args) {
  ClangTidyOptions Options;
  clang::tidy::GlobList List(Args.Checks);
  for (const auto &Glob : List.getItems())
    if (!Glob.Text.empty() && !matchesACheck(Glob.Regex))
      return unknownCheck(Glob.Text, "--checks");
  if (!Args.Checks.empty())
    Options.Checks = Args.Checks;
  if (Args.ProcessCounts)
    Options.CheckOptions[ProcessCountsKey] = StringRef(*Args.ProcessCounts);
  Options.HeaderFilterRegex = Args.HeaderFilter;
  Options.ExtraArgs = Args.ExtraArgs;
  Options.ExtraArgsBefore = Args.ExtraArgsBefore;
  return Options;
}

Expected<Configuration>
Configuration::load(const CommandLine &Args,
                    IntrusiveRefCntPtr<vfs::FileSystem> Disk) {
  Expected<ClangTidyOptions> Chosen = chosenOptions(Args.ConfigFile, *Disk);
  if (!Chosen)
    return Chosen.takeError();
  Expected<ClangTidyOptions> Overrides = overridingOptions(Args);
  if (!Overrides)
    return Overrides.takeError();
  return Configuration(
      std::make_unique<Provider>(defaultOptions(), std::move(*Chosen),
                                 std::move(*Overrides), std::move(Disk)));
}

Configuration::Configuration(std::unique_ptr<Provider> Files)
    : Files(std::move(Files)) {}
Configuration::Configuration(Configuration &&) noexcept = default;
Configuration::~Configuration() = default;

Expected<const FileOptions &> Configuration::optionsFor(StringRef File) {
  StringRef Folder = sys::path::parent_path(File);
  if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;

  FileOptions Options{Files->getOptions(File)};
  if (!Files->Problem.empty())
    return createStringError(Files->Problem);
  // clang-tidy takes a broken filter for one that hides every header.
  std::string Filter = Options.Tidy.HeaderFilterRegex.value_or("");
  if (std::string Why; !Filter.empty() && !Regex(Filter).isValid(Why))
    return createStringError("the header filter '" + Filter +
                             "' is not a regular expression: " + Why);
  if (Error Failure = analysisOptions(Options.Tidy).moveInto(Options.Analysis))
    return Failure;
  if (Error Failure =
          declaredFunctions(Options.Tidy).moveInto(Options.Declared))
    return Failure;
  return ByFolder[Folder] = std::move(Options);
}

} // namespace mpitidy::tool
