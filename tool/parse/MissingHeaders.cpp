#include "tool/parse/MissingHeaders.h"

#include "tool/support/Paths.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace mpitidy::tool {

void noteMissingHeaders(const Unit &Source, LintResult &Result) {
  // Clang's words, and then Flang's.
  static const Regex Missing("'([^']+)' (file not found$|was not found)");
  for (const Diagnostic &Each : Result.Diagnostics)
    if (SmallVector<StringRef> Groups;
        !Each.isFinding() && Missing.match(Each.Message.Message, &Groups))
      Result.Omissions.push_back({Omission::Reason::MissingHeader,
                                  Groups[1].str(), realPath(Source.File)});
}

} // namespace mpitidy::tool
