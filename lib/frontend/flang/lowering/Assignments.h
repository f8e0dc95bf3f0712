// Lowers the statements that give memory its values.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ASSIGNMENTS_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_ASSIGNMENTS_H

#include "lib/frontend/flang/lowering/Geometry.h"

namespace mpitidy::fortran {

class AssignmentLowering : BodyPart {
public:
  using BodyPart::BodyPart;

  /// Lowers an assignment statement, which may reallocate `Target`.
  void assign(const Expr &Target, const Expr &Source);
  /// `Base` is the variable that `Target` is part of, or null if `Source`
  /// cannot read it.
  void assign(const Place &Target, const Expr &Source, const Entity *Base);
  /// Lowers an assignment in a `where` or a `forall`.
  void assignMasked(const Expr &Target, const Expr &Source);
  /// Gives `Target` a value that the user chooses.
  void input(const Expr &Target);
  /// Writes unknown values to all of `Changed`.
  void storeUnknown(const Place &Changed);
  /// Makes the object of `Changed` unknown, without saying which elements are
  /// written.
  void forget(const Place &Changed);

private:
  // These return false for an assignment that does not have their form.
  bool accumulate(const Expr &Target, const Expr &Source);
  bool assignScalar(const Place &Target, const Expr &Source);
  bool assignVector(const Place &Target, const Expr &Source,
                    const Entity *Base);

  void assignComponents(const Place &Target, const Expr &Source);
};

} // namespace mpitidy::fortran

#endif
