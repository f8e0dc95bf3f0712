// Reads OpenMP's directives from their text, and nests statements by them.
//
// Flang rejects some directives that other compilers accept, so it is not shown
// any.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_SOURCE_DIRECTIVES_H
#define MPITIDY_LIB_FRONTEND_FLANG_SOURCE_DIRECTIVES_H

#include "lib/frontend/flang/source/Tree.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>

namespace mpitidy::fortran {

struct Directive {
  struct Clause {
    std::string Name;
    /// What is in its parentheses, split at the commas. What comes before a
    /// colon is the `Modifier`.
    std::vector<std::string> Items;
    std::string Modifier;
  };

  /// The number of characters that it had.
  std::size_t Length = 0;
  bool IsEnd = false;
  /// The words of its name: `parallel`, `do`.
  std::vector<std::string> Words;
  /// Parentheses right after the name are a clause with no name.
  std::vector<Clause> Clauses;

  [[nodiscard]] bool is(llvm::StringRef Word) const {
    return Words.front() == Word;
  }
  /// The first clause of that name, or null.
  [[nodiscard]] const Clause *find(llvm::StringRef Name) const;
};

/// By where each begins in the preprocessed text.
using Directives = std::map<const char *, Directive>;

/// Blanks the directives in `Cooked`, and returns those that concern threads.
/// A `stop` keeps the place of each that is executable.
Directives takeDirectives(llvm::StringRef Cooked);

/// A directive in a block that has been read.
struct PlacedDirective {
  /// The number of statements before it.
  std::size_t After = 0;
  const Directive *Text = nullptr;
  ir::Range Where;
  /// For each item of its clauses: its value, or the variable that it is part
  /// of.
  std::map<std::string, std::vector<const Expr *>> Named;
};

/// Moves the statements of each construct into its region. `Integer` makes a
/// literal.
void nestRegions(Block &All, llvm::ArrayRef<PlacedDirective> Placed,
                 llvm::function_ref<const Expr *(std::int64_t)> Integer);

} // namespace mpitidy::fortran

#endif
