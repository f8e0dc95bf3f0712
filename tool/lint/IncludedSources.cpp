#include "tool/lint/IncludedSources.h"

#include "tool/support/Paths.h"

#include <set>

using namespace llvm;

namespace mpitidy::tool {

/// The files that have a compile command of their own, and not just a borrowed
/// one or the flags after `--`.
static std::set<std::string> listedFiles(const Project &Sources,
                                         const CommandLine &Call) {
  size_t Added = Call.CompilerFlags ? Call.CompilerFlags->size() : 0;
  std::set<std::string> Listed;
  for (const clang::tooling::CompileCommand &Each : Sources.Commands)
    if (Each.Heuristic.empty() && Each.CommandLine.size() > Added)
      Listed.insert(Each.Filename);
  return Listed;
}

void excuseIncluded(const Project &Sources, ArrayRef<Unit> Units,
                    MutableArrayRef<LintResult> Outcomes,
                    const CommandLine &Call) {
  std::set<std::string> Listed = listedFiles(Sources, Call);
  for (size_t Index = 0; Index < Units.size(); ++Index) {
    const Unit &Source = Units[Index];
    LintResult &Alone = Outcomes[Index];
    if (Source.Reader || Listed.contains(Source.File) ||
        all_of(Alone.Diagnostics, std::mem_fn(&Diagnostic::isFinding)))
      continue;
    std::string File = realPath(Source.File);
    // A preprocessed copy reads its original too, but does not compile it.
    if (any_of(Outcomes, [&](const LintResult &Other) {
          return &Other != &Alone && !Other.IsOfCopy &&
                 binary_search(Other.Read, File);
        }))
      Alone = {};
  }
}

} // namespace mpitidy::tool
