// Lowers one procedure, or the initialiser of one global.
//
// Each kind of construct has a class of its own. The grammar is recursive, so
// these classes call each other, and they find each other through `Body`.
//
// Whatever has an effect is emitted as a statement, so the values that they
// return only read, and can be used more than once.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_LOWERING_BODY_H
#define MPITIDY_LIB_FRONTEND_FLANG_LOWERING_BODY_H

#include "lib/frontend/flang/lowering/Emitter.h"
#include "lib/frontend/flang/lowering/Unit.h"

namespace mpitidy::fortran {

class AllocationLowering;
class ArrayGeometry;
class ArrayLowering;
class AssignmentLowering;
class CallLowering;
class EscapeLowering;
class IntrinsicLowering;
class MpiCallLowering;
class PlaceLowering;
class StatementLowering;
class ValueLowering;
class VariableLowering;

/// Gives `Function` its parameters, its locals and its body.
void lowerProcedure(Unit &TheUnit, ir::Function &Function,
                    const Procedure &Definition);
/// Returns the code that stores the first value of a static variable, or null
/// if the engine does not follow that value.
Value lowerInitializer(Unit &TheUnit, const Entity &Var);

/// The procedure or initialiser that is being lowered.
class Body {
public:
  Body(Unit &TheUnit, ir::Function *Function, const Procedure *Definition);
  ~Body();

  Unit &TheUnit;
  Emitter Make;
  /// These are null for an initialiser.
  ir::Function *const Function;
  const Procedure *const Definition;

private:
  struct Parts;
  std::unique_ptr<Parts> Owned;

public:
  StatementLowering &Statements;
  VariableLowering &Variables;
  PlaceLowering &Places;
  ArrayGeometry &Geometry;
  ValueLowering &Values;
  IntrinsicLowering &Intrinsics;
  AssignmentLowering &Assignments;
  AllocationLowering &Allocations;
  ArrayLowering &Arrays;
  CallLowering &Calls;
  EscapeLowering &Escapes;
  MpiCallLowering &MpiCalls;
};

/// The base of the classes that each lower one kind of construct.
class BodyPart {
public:
  explicit BodyPart(Body &Code)
      : Code(Code), TheUnit(Code.TheUnit), Layouts(TheUnit.Layouts),
        Types(Layouts.Types), Make(Code.Make) {}

protected:
  Body &Code;
  Unit &TheUnit;
  Layout &Layouts;
  ir::TypeTable &Types;
  Emitter &Make;
};

} // namespace mpitidy::fortran

#endif
