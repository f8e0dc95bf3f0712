// Expands macros again, to learn which words of a copy came from where.

#ifndef MPITIDY_TOOL_PREPROCESSED_EXPANSION_H
#define MPITIDY_TOOL_PREPROCESSED_EXPANSION_H

#include "lib/frontend/Frontend.h"

#include "clang/Frontend/CompilerInvocation.h"

namespace mpitidy::tool {

/// What each constant of MPI expands to, as words.
using ConstantTable = std::map<llvm::StringRef, std::vector<std::string>>;

/// A word that the preprocessor would make of an original.
struct OriginalWord {
  std::string Text;
  /// The range that a finding about the word points to: the word itself, or the
  /// macro that made it.
  unsigned Begin = 0;
  unsigned End = 0;
  /// The offset of the outermost macro use that holds the word, or else of the
  /// word itself.
  unsigned Start = 0;
  /// The constant whose expansion holds the word, and the word's index in that
  /// expansion.
  llvm::StringRef Constant;
  unsigned Place = 0;
};

/// Replaces the text of the invocation's main file. `Text` must outlive the
/// invocation.
void replaceMainFile(clang::CompilerInvocation &Invocation,
                     llvm::MemoryBuffer &Text);

/// Which definition to use when several arms of an `#if` define one macro.
enum class Redefinitions : std::uint8_t { KeepFirst, KeepLast };

class Expander {
public:
  Expander(const clang::CompilerInvocation &Invocation,
           llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files)
      : Invocation(Invocation), Files(std::move(Files)) {}

  /// Expands MPI's constants as a header defines them. `Header` is spelled as
  /// it is after `#include`.
  ConstantTable readConstants(llvm::StringRef Header) const;

  /// Returns the words of each file, expanded with its own macros and those of
  /// the files before it. The flags that made the copy are unknown, so every
  /// arm of an `#if` is kept.
  std::vector<std::vector<OriginalWord>>
  expand(llvm::ArrayRef<frontend::File> Originals,
         const ConstantTable &Constants, Redefinitions Kept) const;

private:
  std::vector<OriginalWord> preprocess(llvm::StringRef Text) const;

  const clang::CompilerInvocation &Invocation;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
};

/// Splits a text into words without expanding macros, as Fortran needs.
std::vector<OriginalWord> wordsAsWritten(llvm::StringRef Text);

} // namespace mpitidy::tool

#endif
