// Checks a fix against the text that the analysis did not see: other arms of
// `#if`, what macros leave out, `!$` lines, comments and directives.

#ifndef MPITIDY_TOOL_BRIDGE_FIXES_TEXTREVIEW_H
#define MPITIDY_TOOL_BRIDGE_FIXES_TEXTREVIEW_H

#include "checks/support/api/Finding.h"
#include "lib/frontend/Frontend.h"

#include <functional>

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

struct UnitText {
  ir::SourceLanguage Language = ir::SourceLanguage::C;
  /// The user's files, the main one first.
  std::vector<frontend::File> Files;
  /// The macros that the flags define.
  std::vector<std::string> Macros;
  /// Whether the build's flags are known. Without them, Fortran's default kinds
  /// and the C++ standard are guesses.
  bool HasFlags = true;
  std::function<std::optional<frontend::Span>(ir::Range)> Locate;
};

/// Withholds the fixes that unseen text may depend on, and spells the names in
/// the others as the code around them does.
void reviewText(llvm::MutableArrayRef<checks::Finding> Findings,
                const UnitText &Unit);
void reviewText(llvm::MutableArrayRef<checks::Finding> Findings,
                clang::Preprocessor &Parsed, bool HasFlags = true);
void reviewText(llvm::MutableArrayRef<checks::Finding> Findings,
                const frontend::LoweredFile &Lowered,
                llvm::ArrayRef<std::string> Flags, bool AreKnown);

/// Whether a word of the source may mean `Name`, a name from a fix's premises.
/// A wrapper has the name of its MPI procedure inside its own.
bool standsFor(llvm::StringRef Word, llvm::StringRef Name);

} // namespace mpitidy::tool

#endif
