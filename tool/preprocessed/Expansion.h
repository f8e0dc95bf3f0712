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
  /// Where a finding about it belongs: the word, or the macro that made it.
  unsigned Begin = 0;
  unsigned End = 0;
  /// Where the outermost macro that it is in begins, or else the word.
  unsigned Start = 0;
  /// The constant whose expansion it is in, and its place there.
  llvm::StringRef Constant;
  unsigned Place = 0;
};

/// Makes the invocation's main file have this text, which must outlive it.
void replaceMainFile(clang::CompilerInvocation &Invocation,
                     llvm::MemoryBuffer &Text);

/// Which counts, of a macro's definitions in several arms of an `#if`.
enum class Rivals : std::uint8_t { KeepFirst, KeepLast };

class Expander {
public:
  Expander(const clang::CompilerInvocation &Invocation,
           llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files)
      : Invocation(Invocation), Files(std::move(Files)) {}

  /// `Header` is what follows `#include`.
  ConstantTable readConstants(llvm::StringRef Header) const;

  /// The words of each file, with the macros of those before it. The flags that
  /// made the copy are unknown, so every arm of an `#if` counts.
  std::vector<std::vector<OriginalWord>>
  expand(llvm::ArrayRef<frontend::File> Originals,
         const ConstantTable &Constants, Rivals Kept) const;

private:
  std::vector<OriginalWord> preprocess(llvm::StringRef Text) const;

  const clang::CompilerInvocation &Invocation;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
};

/// The words as they stand, for Fortran.
std::vector<OriginalWord> wordsAsWritten(llvm::StringRef Text);

} // namespace mpitidy::tool

#endif
