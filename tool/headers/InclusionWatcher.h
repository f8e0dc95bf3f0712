// Notes a unit's inclusions, in a parse or in a run of the directives alone.
//
// Two runs with the same essence show the parser the same tokens of each of the
// user's files, in whatever order they have entered them.

#ifndef MPITIDY_TOOL_HEADERS_INCLUSIONWATCHER_H
#define MPITIDY_TOOL_HEADERS_INCLUSIONWATCHER_H

#include "tool/headers/FileOutline.h"
#include "tool/headers/Inclusions.h"

#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>

namespace mpitidy::tool {

/// The outlines of files, by whether they are system headers too.
using Outlines =
    std::map<std::pair<llvm::sys::fs::UniqueID, bool>, std::vector<Stretch>>;

class InclusionWatcher : public clang::PPCallbacks {
public:
  /// `Known` may serve many units, for as long as the files stay the same.
  InclusionWatcher(clang::Preprocessor &Macros, Outlines &Known)
      : Macros(Macros), Known(Known) {}

  /// Of the files that have ended.
  [[nodiscard]] std::vector<std::uint64_t> essence() const;
  /// The meanings that have been added to that since the last call.
  llvm::ArrayRef<std::uint64_t> takeNews() {
    return llvm::ArrayRef(Found.Essence)
        .drop_front(std::exchange(Told, Found.Essence.size()));
  }
  /// Call either at the end of the main file.
  void leaveAll();
  Inclusions finish();

  void InclusionDirective(clang::SourceLocation At, const clang::Token &,
                          llvm::StringRef Spelled, bool IsAngled,
                          clang::CharSourceRange,
                          clang::OptionalFileEntryRef File, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind Kind) override;
  void LexedFileChanged(clang::FileID Entered, LexedFileChangeReason Why,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Left, clang::SourceLocation) override;
  void SourceRangeSkipped(clang::SourceRange Range,
                          clang::SourceLocation Last) override;
  void MacroDefined(const clang::Token &Name,
                    const clang::MacroDirective *Defined) override;
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override;

private:
  /// An inclusion that has not ended.
  struct Visit {
    clang::FileID File;
    unsigned Index = 0;
    bool IsSystem = false;
    /// Its stretches that the preprocessor has yet to pass.
    llvm::ArrayRef<Stretch> Ahead;
    /// What it includes next could come before the unit.
    bool IsAtTop = false;
    int Opens = 0;
    bool Packs = false;
    /// It has code, or if it is a system header, has met a macro of the user's.
    bool Counts = false;
  };

  struct Macro {
    /// Null if it has been undefined.
    const clang::MacroInfo *Definition = nullptr;
    /// These two are filled in when some code first meets it.
    std::uint64_t Hash = 0;
    std::vector<NameHash> Names;
    unsigned LastMetIn = 0;
  };

  [[nodiscard]] bool isInUsersFile() const {
    return !Open.empty() && !Open.back().IsSystem;
  }
  void enter(clang::FileID File, bool IsSystem);
  void leave();
  void passTo(clang::SourceLocation At);
  void pass(const Stretch &Code);
  std::uint64_t hashMacrosIn(llvm::ArrayRef<NameHash> Names);
  void define(const clang::Token &Name, const clang::MacroInfo *Definition);

  clang::Preprocessor &Macros;
  Outlines &Known;
  Inclusions Found;
  std::vector<Visit> Open;
  /// The `Name` of the file that is about to be entered.
  std::string NextName;
  llvm::DenseMap<NameHash, Macro> Defined;
  /// The names that a file of the user's has last defined or undefined.
  llvm::DenseSet<NameHash> UsersMacros;
  /// How often each meaning of a user's file has occurred.
  llvm::DenseMap<std::uint64_t, unsigned> Repeats;
  unsigned StretchesPassed = 0;
  size_t Told = 0;
};

} // namespace mpitidy::tool

#endif
