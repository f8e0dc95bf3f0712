#include "tool/output/Edits.h"

#include "llvm/Support/JSON.h"

using namespace llvm;

namespace mpitidy::tool {

std::map<StringRef, clang::tooling::Replacements>
editsOf(const clang::tooling::DiagnosticMessage &Message) {
  std::map<StringRef, clang::tooling::Replacements> ByFile;
  for (const auto &[File, Edits] : Message.Fix) {
    for (const clang::tooling::Replacement &Edit : Edits)
      if (!json::isUTF8(Edit.getReplacementText()))
        return {};
    ByFile[File] = Edits;
  }
  return ByFile;
}

} // namespace mpitidy::tool
