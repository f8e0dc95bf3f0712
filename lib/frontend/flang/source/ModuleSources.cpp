#include "lib/frontend/flang/source/ModuleSources.h"

#include "lib/frontend/flang/source/Dialect.h"
#include "lib/frontend/flang/source/FlangFiles.h"
#include "lib/frontend/flang/source/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace mpitidy::fortran {

using frontend::Source;
using llvm::StringRef;

/// Shows `Visit` the rest of each statement that starts with `Keyword`, in
/// lower case and without blanks or a comment.
static void forEachStatement(StringRef Text, StringRef Keyword,
                             llvm::function_ref<void(StringRef)> Visit) {
  Text.consume_front(ByteOrderMark);
  for (StringRef Line : llvm::split(Text, '\n')) {
    for (StringRef Each : llvm::split(Line.split('!').first, ';')) {
      Each = Each.ltrim();
      if (!Each.consume_front_insensitive(Keyword))
        continue;
      std::string Rest = Each.lower();
      llvm::erase_if(Rest, llvm::isSpace);
      Visit(Rest);
    }
  }
}

static StringRef takeName(StringRef &Text) {
  StringRef Name = Text.take_while([](char Each) {
    return llvm::isAlnum(Each) || Each == '_' || Each == '$';
  });
  Text = Text.drop_front(Name.size());
  return Name;
}

std::vector<std::string> modulesUsedIn(StringRef Cooked) {
  std::vector<std::string> Names;
  auto Add = [&](StringRef Name) {
    if (!Name.empty() && !llvm::is_contained(Names, Name))
      Names.push_back(Name.str());
  };
  forEachStatement(Cooked, "use", [&](StringRef Rest) {
    Rest.consume_front(",non_intrinsic");
    Rest.consume_front("::");
    if (StringRef Name = takeName(Rest); Rest.empty() || Rest.front() == ',')
      Add(Name);
  });
  forEachStatement(Cooked, "submodule", [&](StringRef Rest) {
    if (!Rest.consume_front("(") || Rest.contains('='))
      return;
    Add(Rest.split(')').first.split(':').first);
    Add(Rest.split(')').first);
  });
  return Names;
}

std::vector<std::string> modulesDefinedIn(StringRef Text, bool IsFixedForm) {
  std::string Trimmed;
  if (IsFixedForm) {
    for (StringRef Line : llvm::split(Text, '\n'))
      Trimmed += Line.take_front(72).str() + '\n';
    Text = Trimmed;
  }
  // `module procedure f` gives a name that nothing will ask for.
  std::vector<std::string> Names;
  forEachStatement(Text, "module", [&](StringRef Rest) {
    if (StringRef Name = takeName(Rest); Rest.empty())
      Names.push_back(Name.str());
  });
  forEachStatement(Text, "submodule", [&](StringRef Rest) {
    if (Rest.consume_front("(") && !Rest.contains('='))
      Names.push_back((Rest.split(')').first.split(':').first + ":" +
                       Rest.split(')').second)
                          .str());
  });
  return Names;
}

ModuleSources::ModuleSources(llvm::ArrayRef<Source> Project) {
  for (const Source &Each : Project)
    if (auto Text = flangFiles().getBufferForFile(Each.Path))
      for (const std::string &Name :
           modulesDefinedIn((*Text)->getBuffer(),
                            Dialect(Each.Path, Each.Flags).IsFixedForm))
        if (!llvm::is_contained(Definitions[Name], Each))
          Definitions[Name].push_back(Each);
}

/// Ranks a definition for a user; larger is nearer. Shared folders count most,
/// then few other folders, then that the file is built, then equal flags.
static auto nearness(const Source &Definition, const Source &User) {
  namespace path = llvm::sys::path;
  StringRef Its = path::parent_path(Definition.Path);
  StringRef Mine = path::parent_path(User.Path);
  auto Parts = std::mismatch(path::begin(Its), path::end(Its),
                             path::begin(Mine), path::end(Mine));
  return std::tuple(std::distance(path::begin(Its), Parts.first),
                    Parts.first == path::end(Its), !Definition.IsOnlyNearby,
                    Definition.Flags == User.Flags);
}

std::vector<Source> withAddedSources(llvm::ArrayRef<Source> Project,
                                     const frontend::Overlay &Texts) {
  std::vector<Source> All = Project;
  for (const std::string &Path : llvm::make_first_range(Texts)) {
    if (Project.empty() || llvm::sys::fs::exists(Path) ||
        !llvm::sys::path::extension(Path).starts_with_insensitive(".f") ||
        std::ranges::count(Project, Path, &Source::Path))
      continue;
    auto Rank = [&](const Source &Each) { return nearness(Each, {Path}); };
    All.push_back({Path, std::ranges::max_element(Project, {}, Rank)->Flags});
  }
  llvm::sort(All);
  return All;
}

const Source *ModuleSources::find(const std::string &Module,
                                  const Source &User) const {
  auto Found = Definitions.find(Module);
  if (Found == Definitions.end())
    return nullptr;
  auto Rank = [&](const Source &Each) { return nearness(Each, User); };
  const Source &Best = *std::ranges::max_element(Found->second, {}, Rank);
  bool IsTied = llvm::any_of(Found->second, [&](const Source &Other) {
    return &Other != &Best && Rank(Other) == Rank(Best);
  });
  return IsTied ? nullptr : &Best;
}

std::string ModuleSources::describe() const {
  std::string All;
  for (const auto &[Name, Sources] : Definitions)
    for (const Source &Each : Sources)
      All += Name + '\0' + Each.Path + '\0' + llvm::join(Each.Flags, "\1") +
             (Each.IsOnlyNearby ? "\2\n" : "\n");
  return All;
}

} // namespace mpitidy::fortran
