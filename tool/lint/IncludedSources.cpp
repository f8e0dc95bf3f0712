#include "tool/lint/IncludedSources.h"

#include "tool/support/Paths.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

/// The files that have a compile command of their own, and not just a borrowed
/// one or the flags after `--`.
static std::set<std::string> listedFiles(const Project &Sources,
                                         const CommandLine &Args) {
  size_t Added = Args.CompilerFlags ? Args.CompilerFlags->size() : 0;
  std::set<std::string> Listed;
  for (const clang::tooling::CompileCommand &Each : Sources.Commands)
    if (Each.Heuristic.empty() && Each.CommandLine.size() > Added)
      Listed.insert(Each.Filename);
  return Listed;
}

void dropIncludedSources(const Project &Sources, ArrayRef<Unit> Units,
                         MutableArrayRef<LintResult> Results,
                         const CommandLine &Args) {
  std::set<std::string> Listed = listedFiles(Sources, Args);
  for (size_t Index = 0; Index < Units.size(); ++Index) {
    const Unit &Source = Units[Index];
    LintResult &Alone = Results[Index];
    if (Source.Frontend || Listed.contains(Source.File) ||
        all_of(Alone.Diagnostics, std::mem_fn(&Diagnostic::isFinding)))
      continue;
    std::string File = realPath(Source.File);
    // A preprocessed copy reads its original too, but does not compile it.
    if (any_of(Results, [&](const LintResult &Other) {
          return &Other != &Alone && !Other.IsPreprocessed &&
                 binary_search(Other.Read, File);
        }))
      Alone = {};
  }
}

} // namespace mpitidy::tool
