#include "tool/lint/Excluded.h"

#include "tool/support/Paths.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace mpitidy::tool {

Expected<size_t> setAsideExcluded(Project &Sources, Exclusions &Excluded) {
  StringSet<> Files;
  for (clang::tooling::CompileCommand &Each :
       std::exchange(Sources.Commands, {})) {
    const std::string File = realPath(Each.Filename);
    Expected<bool> IsExcluded = Excluded.test(File);
    if (!IsExcluded)
      return IsExcluded.takeError();
    if (*IsExcluded)
      Files.insert(File);
    (*IsExcluded ? Sources.Context : Sources.Commands)
        .push_back(std::move(Each));
  }
  return Files.size();
}

void dropExcluded(LintResult &Linted, Plan &Planned, Exclusions &Excluded) {
  std::erase_if(Linted.Diagnostics, [&](const Diagnostic &Each) {
    return Each.isFinding() && Excluded.contains(Each.Message.FilePath);
  });
  for (Diagnostic &Each : Linted.Diagnostics)
    if (any_of(Each.onlyRepair(), [&](const auto &Edit) {
          return Excluded.contains(Edit.getFilePath());
        }))
      Each.withhold(
          {checks::Applicability::Manual, "the excluded file that it edits"});
  std::erase_if(Linted.Calls, [&](const auto &Each) {
    return Excluded.contains(Each.first.File);
  });
  for (std::vector<Omission> *List : {&Linted.Omissions, &Planned.Omissions})
    std::erase_if(*List, [&](const Omission &Each) {
      return Excluded.contains(Each.Path);
    });
}

} // namespace mpitidy::tool
