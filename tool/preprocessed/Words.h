// Splits text into words, and matches those of a copy with its original's.

#ifndef MPITIDY_TOOL_PREPROCESSED_WORDS_H
#define MPITIDY_TOOL_PREPROCESSED_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace mpitidy::tool {

/// Splits a line of C or Fortran into names, numbers, quoted text and single
/// punctuation marks.
std::vector<llvm::StringRef> splitWords(llvm::StringRef Line);

bool isName(llvm::StringRef Word);

inline constexpr size_t Unmatched = ~size_t{0};

/// Returns for each word of the copy its index in the original, or `Unmatched`.
/// The matched words form a longest common subsequence, unless both lists are
/// very long.
std::vector<size_t> matchWords(llvm::ArrayRef<llvm::StringRef> Copy,
                               llvm::ArrayRef<llvm::StringRef> Original);

} // namespace mpitidy::tool

#endif
