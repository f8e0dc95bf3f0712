// A preprocessed source (the copy), and the place in the original files where
// each of its words was written.
//
// The copy is what the build compiles, so it is what is linted. But the checks
// know MPI's constants by name, and Clang cannot parse what another compiler
// has made of the system's headers. So the constants' names and the `#include`
// lines are restored first.

#ifndef MPITIDY_TOOL_PREPROCESSED_COPY_H
#define MPITIDY_TOOL_PREPROCESSED_COPY_H

#include "tool/commands/Unit.h"
#include "tool/languages/LineMarkers.h"
#include "tool/preprocessed/Expansion.h"

#include <set>

namespace mpitidy::tool {

class PreprocessedCopy {
public:
  PreprocessedCopy(const Unit &Source,
                   llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

  /// Makes the invocation parse the restored text, which lives as long as this
  /// object.
  void restoreC(clang::CompilerInvocation &Invocation);
  /// Finds the origins of a Fortran copy's words. Fortran is parsed at the
  /// copy's own offsets, so no text is restored.
  void matchFortran();

  /// Maps a range of a parsed file to where it was written, in an original if
  /// one is known. `Path` must be a real path.
  frontend::Span locate(llvm::StringRef Path, unsigned Begin, unsigned End);
  /// The original of the main file, or else the copy.
  frontend::File mainFile();
  /// Whether a number in the copy may be a constant of MPI whose name is lost.
  bool hasLostNames() const { return HasLostNames; }

private:
  struct Word {
    /// The word's text in the copy.
    llvm::StringRef Text;
    /// The index of the word's inclusion, and its line in that file.
    unsigned In = 0;
    unsigned Line = 0;
    /// Its offset in the text that is parsed.
    size_t Parsed = 0;
    std::optional<frontend::Span> Origin;
    /// Whether the original has the word itself, and not just a macro in its
    /// place.
    bool IsMatched = false;
    /// The MPI constant whose expansion holds this word, if any.
    llvm::StringRef Constant;
  };

  frontend::File load(llvm::StringRef Path);
  std::optional<frontend::File> findOriginal(llvm::StringRef Name);
  bool isMpiHeader(const Inclusion &Each);
  void chooseHeaders(clang::HeaderSearchOptions &Search);
  bool isReplaced(size_t Offset) const;
  void splitLines();
  std::vector<frontend::File> findOriginals();
  void matchAll(llvm::ArrayRef<frontend::File> Originals,
                llvm::ArrayRef<std::vector<OriginalWord>> Expanded,
                bool JoinsLines);
  void match(llvm::MutableArrayRef<Word> Statement, frontend::File Original,
             llvm::ArrayRef<OriginalWord> Expected, unsigned FirstLineEnd);
  /// Marks the first words of `From` as the expansion of `Constant`. Returns
  /// false if they are not, or are marked already.
  bool name(llvm::MutableArrayRef<Word> From, llvm::StringRef Constant);
  void nameEvidentConstants();
  static std::set<llvm::StringRef> membersIn(llvm::ArrayRef<Word> Code);
  void defineMacros(clang::PreprocessorOptions &Options);
  std::string writeText();

  const Unit &Source;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> Loaded;
  frontend::File Copy;
  Markers Marked;

  /// The inclusions that become `#include` again, by their first offset.
  struct Header {
    size_t End = 0;
    std::string Spelling;
  };
  std::map<size_t, Header> Headers;
  /// The inclusion of mpi.h, or null if the copy does not hold its text.
  const Inclusion *MpiHeader = nullptr;
  ConstantTable Constants;
  std::vector<Word> Words;
  std::unique_ptr<llvm::MemoryBuffer> Restored;
  bool HasLostNames = false;
};

} // namespace mpitidy::tool

#endif
