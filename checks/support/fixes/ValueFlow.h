// Follows a value that a fix changes to all that it reaches, in any order of
// the statements.

#ifndef MPITIDY_CHECKS_SUPPORT_FIXES_VALUEFLOW_H
#define MPITIDY_CHECKS_SUPPORT_FIXES_VALUEFLOW_H

#include "lib/ir/Module.h"

#include "llvm/ADT/SetVector.h"

namespace mpitidy::checks {

/// Whether the node may run code of the program that is not in the unit.
bool isUnknownCall(const ir::Node &Each);

/// The word that the text of a call of the function has.
std::string wordFor(const ir::Function &Called);

/// Whether the node is a call of MPI whose arguments do not fit, and so is
/// lowered as an unknown call.
bool isBindingError(const ir::Module &Unit, const ir::Node &Each);

class ValueFlow {
public:
  explicit ValueFlow(const ir::Module &Unit) : Unit(Unit) {}

  /// Starts at an expression whose value changes.
  void addValue(const ir::Node &Changed) { Values.insert(&Changed); }
  /// Starts at the memory that an address is in.
  void addPlace(const ir::Node &Address);
  void addVariable(const ir::Variable &Changed) { Variables.insert(&Changed); }
  void spread();

  /// Whether the expression's value, or what it points to, is changed.
  [[nodiscard]] bool reaches(const ir::Node &Value) const;
  /// A call with no body in view that is given the value, or null.
  [[nodiscard]] const ir::Node *findUnknownReader() const;

  /// The names of the local variables that hold the value.
  [[nodiscard]] std::vector<std::string> localNames() const;
  /// The globals, members and functions through which other files can read it.
  [[nodiscard]] std::vector<std::string> publicNames() const;

private:
  void step(const ir::Node &Each);
  void stepIntoCall(const ir::Node &Call);
  [[nodiscard]] std::size_t size() const {
    return Variables.size() + Results.size() + Members.size();
  }

  const ir::Module &Unit;
  llvm::SetVector<const ir::Node *> Values;
  llvm::SetVector<const ir::Variable *> Variables;
  /// The functions that return the value, or store it through a parameter.
  llvm::SetVector<const ir::Function *> Results;
  llvm::SetVector<llvm::StringRef> Members;
};

} // namespace mpitidy::checks

#endif
