#include "lib/frontend/flang/lowering/Body.h"

#include "lib/frontend/flang/lowering/Allocations.h"
#include "lib/frontend/flang/lowering/Arrays.h"
#include "lib/frontend/flang/lowering/Assignments.h"
#include "lib/frontend/flang/lowering/Calls.h"
#include "lib/frontend/flang/lowering/Escapes.h"
#include "lib/frontend/flang/lowering/Geometry.h"
#include "lib/frontend/flang/lowering/Intrinsics.h"
#include "lib/frontend/flang/lowering/MpiCalls.h"
#include "lib/frontend/flang/lowering/Places.h"
#include "lib/frontend/flang/lowering/Statements.h"
#include "lib/frontend/flang/lowering/Values.h"
#include "lib/frontend/flang/lowering/Variables.h"

namespace mpitidy::fortran {

struct Body::Parts {
  Body &Code;
  StatementLowering Statements{Code};
  VariableLowering Variables{Code};
  PlaceLowering Places{Code};
  ArrayGeometry Geometry{Code};
  ValueLowering Values{Code};
  IntrinsicLowering Intrinsics{Code};
  AssignmentLowering Assignments{Code};
  AllocationLowering Allocations{Code};
  ArrayLowering Arrays{Code};
  CallLowering Calls{Code};
  EscapeLowering Escapes{Code};
  MpiCallLowering MpiCalls{Code};
};

Body::Body(Unit &TheUnit, ir::Function *Function, const Procedure *Definition)
    : TheUnit(TheUnit), Make(TheUnit.Module, TheUnit.Layouts.Types, Function),
      Function(Function), Definition(Definition), Owned(new Parts{*this}),
      Statements(Owned->Statements), Variables(Owned->Variables),
      Places(Owned->Places), Geometry(Owned->Geometry), Values(Owned->Values),
      Intrinsics(Owned->Intrinsics), Assignments(Owned->Assignments),
      Allocations(Owned->Allocations), Arrays(Owned->Arrays),
      Calls(Owned->Calls), Escapes(Owned->Escapes), MpiCalls(Owned->MpiCalls) {}

Body::~Body() = default;

void lowerProcedure(Unit &TheUnit, ir::Function &Function,
                    const Procedure &Definition) {
  Body(TheUnit, &Function, &Definition).Statements.lowerProcedure(Definition);
}

Value lowerInitializer(Unit &TheUnit, const Entity &Var) {
  return Body(TheUnit, nullptr, nullptr).Variables.initializer(Var);
}

} // namespace mpitidy::fortran
