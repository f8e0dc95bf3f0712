// Finds the flags that would give the condition of an `#if` another value.

#ifndef MPITIDY_TOOL_MACROS_MACROSOLVER_H
#define MPITIDY_TOOL_MACROS_MACROSOLVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <optional>
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace mpitidy::tool {

/// Flags such as `-DUSE_MPI`. Empty if none is needed or none is known, and
/// nothing if the user can set no macro that would do.
using Needs = std::optional<std::vector<std::string>>;

Needs both(Needs First, const Needs &Second);

/// Stands in a flag for a value that the solver cannot find.
inline constexpr llvm::StringLiteral UnknownValue = "=<value>";

/// "A" for "-DA=2", and "_OPENMP" for "-fopenmp".
llvm::StringRef macroOf(llvm::StringRef Flag);

/// Whether a macro's name has the word, as `USE_MPI` does and `COMPILER` not.
bool isNamedAfterMpi(llvm::StringRef Macro);

/// It takes the macros as they are at the time of each question.
class MacroSolver {
public:
  explicit MacroSolver(clang::Preprocessor &Macros) : Macros(Macros) {}

  /// What to do with a test that is beyond the solver, and so may hold already.
  enum class Unsolved : std::uint8_t { Ignore, NameMacros };

  Needs solve(llvm::ArrayRef<std::string> Condition, bool Wanted,
              Unsolved Policy) const;

  /// Notes that the project would define the macro, given these flags.
  void addDerived(llvm::StringRef Macro, const std::vector<std::string> &Flags);

private:
  Needs solveDefined(llvm::StringRef Macro, bool Wanted) const;
  Needs solveComparison(llvm::StringRef Left, llvm::StringRef Operator,
                        llvm::StringRef Right, bool Wanted) const;
  bool isSolvable(llvm::ArrayRef<llvm::StringRef> Comparison) const;
  Needs nameMacros(llvm::ArrayRef<llvm::StringRef> Words) const;
  bool isOfUser(llvm::StringRef Macro) const;
  bool expandsToUsersOnly(llvm::StringRef Macro) const;
  Needs set(llvm::StringRef Macro, std::string Flag) const;
  bool isDefined(llvm::StringRef Macro) const;
  bool isNotYetKnown(llvm::StringRef Macro) const;
  std::string resolve(llvm::StringRef Word) const;
  std::optional<std::int64_t> valueOf(llvm::StringRef Word) const;

  clang::Preprocessor &Macros;
  llvm::StringMap<std::vector<std::string>> Derived;
};

} // namespace mpitidy::tool

#endif
