// Decides where variables are stored, and begins and ends their lives.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_VARIABLES_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_VARIABLES_H

#include "lib/frontend/flang/lowering/Geometry.h"

namespace mpitidy::fortran {

/// Whether the dummy argument is passed as a number, and not as an address.
bool isPassedByValue(const Entity &Dummy);
/// Whether its length follows the declared arguments.
bool isPassedWithLength(const Entity &Dummy, const Procedure &Interface);

class VariableLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Declares the parameters. They are the dummy arguments, and then the
  /// lengths of strings.
  void receiveArguments();
  /// Returns null unless the engine follows the first value of `Var`.
  Value initializer(const Entity &Var);
  /// Begins the life of a name that a `block` or an `associate` declares.
  void enterScope(const Entity &Var);
  /// Ends the life of `Var`, if it is a local.
  void leave(const Entity &Var);
  /// Ends the lives of the locals that the procedure has used.
  void leaveProcedure();

  /// Whether `Var` has storage in the IR.
  [[nodiscard]] bool isFollowed(const Entity &Var) const;
  /// The address of the storage of `Var`, or of its descriptor if it has one.
  Value addressOf(const Entity &Var);
  /// The first use of a local also declares it, in the prologue.
  Place placeOf(const Entity &Var);
  /// The place of the variable or component `Var`, whose storage is at
  /// `Address`.
  Place placeAt(Value Address, const Entity &Var);

private:
  Value addressOfCommon(const Record &Common);
  void clearOnEntry(const Entity &Dummy);
  ir::Variable *createStorage(const Entity &Var, const ir::Type *Ty);
  const ir::Variable *variable(const Entity &Var);
  void enter(const Entity &Var);
  void saveBounds(const Entity &Var);
  void initializeDefaults(const Place &Fresh, unsigned Depth = 0);
  void declareLocal(const Entity &Var);
  Value bound(const Expr *Given, std::int64_t Otherwise);

  /// The variables whose lives have begun.
  llvm::DenseSet<const Entity *> Entered;
  /// The locals that end with the procedure, in the order of their first use.
  std::vector<const Entity *> Locals;
  /// What each associate name stands for.
  std::map<const Entity *, Place> Associated;
};

} // namespace mpitidy::fortran

#endif
