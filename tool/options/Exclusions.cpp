#include "tool/options/Exclusions.h"

#include "tool/bridge/CheckOptions.h"
#include "tool/options/Configuration.h"
#include "tool/support/Escaping.h"
#include "tool/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace mpitidy::tool {

bool Exclusions::Rule::matches(StringRef File) const {
  if (!IsName && !isWithin(File, Base))
    return false;
  // The folders above the base may have any names.
  StringRef Path = shortPath(File, commonFolder(Base, File));
  for (; !Path.empty(); Path = sys::path::parent_path(Path))
    if (Glob.match(IsName ? sys::path::filename(Path) : Path))
      return true;
  return false;
}

Error Exclusions::add(StringRef Glob, StringRef Base, StringRef GivenIn,
                      std::vector<Rule> &Rules) {
  StringRef Rest = Glob.rtrim('/');
  if (Rest.empty() || Rest == "." || Rest == "..")
    return createStringError("'" + Glob + "' in " + GivenIn +
                             " names no file; give a glob such as 'extern' or "
                             "'tests/*.c'");
  const bool IsName = !Rest.contains('/');
  // The folders before the first wildcard may be `..`, links or absolute.
  const size_t Fixed = Rest.rfind('/', Rest.find_first_of("*?[{\\")) + 1;
  const std::string Folder =
      Fixed ? realPath(Rest.take_front(Fixed), Base) : Base.str();
  constexpr size_t MostAlternatives = 1024;
  Expected<GlobPattern> Pattern = GlobPattern::create(
      StringSaver(Texts).save(Rest.drop_front(Fixed)), MostAlternatives);
  if (!Pattern)
    return createStringError(
        "'" + Glob + "' in " + GivenIn +
        " is not a glob: " + toString(Pattern.takeError()));
  Rules.push_back({Folder, std::move(*Pattern), IsName});
  return Error::success();
}

/// What else is wrong with the file is reported where its options are used.
Error Exclusions::read(StringRef ConfigFile, StringRef Base,
                       std::vector<Rule> &Rules) {
  const auto File = MemoryBuffer::getFile(ConfigFile);
  if (!File || !(*File)->getBuffer().contains(ExcludeKey))
    return Error::success();
  const std::string Text = withoutRetiredKeys(validUtf8((*File)->getBuffer()));
  const auto Options = clang::tidy::parseConfigurationWithDiags(
      {Text, ConfigFile}, [](const SMDiagnostic &) {});
  if (!Options)
    return Error::success();
  const std::string List = Options->CheckOptions.lookup(ExcludeKey).Value;
  SmallVector<StringRef> Globs;
  SplitString(List, Globs, ";\n");
  for (StringRef Each : Globs)
    if (!Each.trim().empty())
      if (Error Failure = add(Each.trim(), Base, shortPath(ConfigFile), Rules))
        return Failure;
  return Error::success();
}

Error Exclusions::load(const CommandLine &Args) {
  for (StringRef Each : Args.Excluded) {
    if (Error Failure = add(Each, workingFolder(), "--exclude", Given))
      return Failure;
    Given.back().Unmatched = StringSaver(Texts).save(Each);
  }
  ReadsFolders = Args.ConfigFile.empty();
  return ReadsFolders ? Error::success()
                      : read(Args.ConfigFile, workingFolder(), Given);
}

Expected<bool> Exclusions::test(StringRef File) {
  auto Matches = [&](const Rule &Each) { return Each.matches(File); };
  bool IsGiven = false;
  for (Rule &Each : make_filter_range(Given, Matches)) {
    Each.Unmatched = "";
    IsGiven = true;
  }
  if (IsGiven)
    return true;
  // Every file above counts, since a library that the project has copied may
  // bring a `.clang-tidy` of its own.
  for (StringRef Folder = sys::path::parent_path(File);
       ReadsFolders && !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    const auto [Known, IsNew] = ByFolder.try_emplace(Folder);
    if (IsNew)
      if (Error Failure =
              read(absolutePath(".clang-tidy", Folder), Folder, Known->second))
        return Failure;
    if (any_of(Known->second, Matches))
      return true;
  }
  return false;
}

std::vector<StringRef>
Exclusions::unmatched(const std::set<std::string> &Files) {
  std::vector<StringRef> Globs;
  for (const Rule &Each : Given)
    if (!Each.Unmatched.empty() &&
        none_of(Files, [&](StringRef File) { return Each.matches(File); }))
      Globs.push_back(Each.Unmatched);
  return Globs;
}

} // namespace mpitidy::tool
