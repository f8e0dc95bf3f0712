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

/// Flags such as `-DUSE_MPI`. The list is empty if no flag is needed or none is
/// known. It is `nullopt` if no macro that the user can set would help.
using NeededFlags = std::optional<std::vector<std::string>>;

/// The flags that meet both needs.
NeededFlags both(NeededFlags First, const NeededFlags &Second);

/// The placeholder in a flag for a value that the solver cannot find.
inline constexpr llvm::StringLiteral UnknownValue = "=<value>";

/// The macro that a flag sets: "A" for "-DA=2", and "_OPENMP" for "-fopenmp".
llvm::StringRef macroOf(llvm::StringRef Flag);

/// Whether a macro's name mentions MPI, as `USE_MPI` does and `COMPILER` does
/// not.
bool isNamedAfterMpi(llvm::StringRef Macro);

/// Each query uses the macros that are defined at the time of the query.
class MacroSolver {
public:
  explicit MacroSolver(clang::Preprocessor &Macros) : Macros(Macros) {}

  /// What to do with a test that the solver cannot evaluate, and that may
  /// therefore hold already.
  enum class Unsolved : std::uint8_t { Ignore, NameMacros };

  /// The flags that would give the condition the value `Wanted`.
  NeededFlags solve(llvm::ArrayRef<std::string> Condition, bool Wanted,
                    Unsolved Policy) const;

  /// Notes that the project would define the macro, given these flags.
  void addDerived(llvm::StringRef Macro, const std::vector<std::string> &Flags);

private:
  NeededFlags solveDefined(llvm::StringRef Macro, bool Wanted) const;
  NeededFlags solveComparison(llvm::StringRef Left, llvm::StringRef Operator,
                              llvm::StringRef Right, bool Wanted) const;
  bool isSolvable(llvm::ArrayRef<llvm::StringRef> Comparison) const;
  NeededFlags nameMacros(llvm::ArrayRef<llvm::StringRef> Words) const;
  bool isUserMacro(llvm::StringRef Macro) const;
  bool expandsToUsersOnly(llvm::StringRef Macro) const;
  NeededFlags set(llvm::StringRef Macro, std::string Flag) const;
  bool isDefined(llvm::StringRef Macro) const;
  bool isNotYetKnown(llvm::StringRef Macro) const;
  std::string resolve(llvm::StringRef Word) const;
  std::optional<std::int64_t> valueOf(llvm::StringRef Word) const;

  clang::Preprocessor &Macros;
  llvm::StringMap<std::vector<std::string>> Derived;
};

} // namespace mpitidy::tool

#endif
