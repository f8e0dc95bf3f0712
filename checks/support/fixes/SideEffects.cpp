#include "checks/support/fixes/SideEffects.h"

#include "lib/ir/Search.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::checks {

using ir::NodeKind;

static bool hasSideEffect(const ir::Node &Each) {
  if (Each.is(NodeKind::Store) || Each.is(NodeKind::Update))
    // The front ends keep their own temporaries in variables with no name, and
    // an initialiser is spelled as its value alone.
    return !Each.Implicit &&
           !(Each.is(NodeKind::Store) && Each.operand(0).Implicit &&
             Each.Where == Each.operand(1).Where) &&
           !(Each.operand(0).Var && Each.operand(0).Var->Name.empty());
  if (Each.is(NodeKind::Builtin))
    return llvm::is_contained({ir::Builtin::Copy, ir::Builtin::SetBytes,
                               ir::Builtin::Overwrite, ir::Builtin::ReadInput},
                              Each.Does) &&
           !Each.Implicit;
  if (!Each.is(NodeKind::Call))
    return Each.is(NodeKind::IndirectCall) || Each.is(NodeKind::MpiCall);
  // An accessor only returns a value. A specialization may have lost the
  // statements that mean nothing to MPI.
  const ir::Function *Callee = Each.Callee;
  return !Callee || !Callee->Body || Callee->IsSpecialization ||
         ir::anyNode(*Callee->Body, [](const ir::Node &Part) {
           return Part.is(NodeKind::Call) || hasSideEffect(Part);
         });
}

bool dropsSideEffect(const Proposal &Fix) {
  return llvm::any_of(Fix.unit().nodes(), [&](const ir::Node &Each) {
    return llvm::any_of(Fix.Edits, [&](const ir::Edit &Change) {
      // An edit that rewrites the whole call still makes it.
      if (Change.How != ir::Edit::Place::Instead ||
          !Fix.encloses(Change.Where, Each.Where) ||
          Fix.encloses(Each.Where, Fix.fault().Where) || !hasSideEffect(Each))
        return false;
      std::string Written = Fix.unit().Syntax->text(Each.Where);
      return Written.empty() ||
             llvm::none_of(Fix.Edits, [&](const ir::Edit &Any) {
               return llvm::StringRef(Any.Text).contains(Written);
             });
    });
  });
}

} // namespace mpitidy::checks
