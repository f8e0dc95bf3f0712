#include "checks/support/fixes/Readers.h"

#include "lib/analysis/LanguageTraits.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mpitidy::checks {

using ir::NodeKind;
using llvm::formatv;

bool isWholeProgram(const ir::Module &Unit) {
  // Another program may share the code of another unit.
  return !analysis::traitsOf(Unit).MainMayBeImported &&
         llvm::none_of(Unit.Functions,
                       [](const ir::Function &Each) {
                         return Each.Body && Each.IsImported;
                       }) &&
         llvm::any_of(Unit.Functions, std::mem_fn(&ir::Function::IsEntry)) &&
         llvm::none_of(Unit.nodes(), isUnknownCall);
}

/// Whether the edit only changes what one MPI call is given.
static bool isInMpiCall(const Proposal &Fix, const ir::Edit &Change) {
  return llvm::any_of(Fix.unit().nodes(), [&](const ir::Node &Each) {
    return (Each.is(NodeKind::MpiCall) || isBindingError(Fix.unit(), Each)) &&
           Fix.encloses(Each.Where, Change.Where);
  });
}

static bool redeclares(const Proposal &Fix, const ir::Edit &Change,
                       const ir::Variable &Var) {
  if (Change.How == ir::Edit::Place::Instead &&
      Fix.overlaps(Change, Var.TypeWhere))
    return true;
  // The search of the whole unit comes last, as this runs for each variable.
  if (llvm::any_of(Fix.unit().BindingErrors,
                   [&](const ir::BindingError &Each) {
                     return Each.Is == ir::BindingError::Kind::ArgumentType &&
                            llvm::is_contained(Each.Repair, Change) &&
                            llvm::StringRef(Each.Argument)
                                .trim('\'')
                                .equals_insensitive(Var.Name);
                   }) &&
      !isInMpiCall(Fix, Change))
    return true;
  // The edit may add a declaration of the form `type :: name`.
  return analysis::traitsOf(Fix.unit()).RedeclaresToRetype &&
         !Var.Name.empty() &&
         llvm::any_of(
             llvm::split(Change.Text, '\n'), [&](llvm::StringRef Line) {
               auto [Type, Declared] = Line.split("::");
               return !Type.contains_insensitive("asynchronous") &&
                      Declared.split('(').first.trim().equals_insensitive(
                          Var.Name);
             });
}

ValueFlow flowOf(const Proposal &Fix) {
  ValueFlow Flow(Fix.unit());
  if (Fix.fault().Repair.Changes)
    Flow.addPlace(*Fix.fault().Repair.Changes);
  for (const ir::Edit &Change : Fix.Edits) {
    for (const ir::Variable &Each : Fix.unit().Variables)
      if (redeclares(Fix, Change, Each))
        Flow.addVariable(Each);
    for (const ir::Node &Each : Fix.unit().nodes()) {
      bool Stores = Each.is(NodeKind::Store) || Each.is(NodeKind::Update);
      if (Change.How == ir::Edit::Place::Instead &&
          Each.Where == Change.Where && !Each.is(NodeKind::Address))
        Flow.addValue(Each);
      // Another index moves the value, which changes the array too.
      if (Stores && Fix.encloses(Each.operand(0).Where, Change.Where) &&
          !Each.Implicit)
        Flow.addPlace(Each.operand(0));
      if (Each.is(ir::Builtin::InclusiveScan) &&
          Fix.overlaps(Change, Each.Where))
        Flow.addPlace(Each.operand(2));
    }
  }
  Flow.spread();
  return Flow;
}

/// How far the fix can be trusted, given that the node may notice a list that
/// it fills or a handle that it frees.
static Applicability trustGiven(const ir::Node &Each, const Fault &Found,
                                const ValueFlow &Flow) {
  auto Gets = [&](ir::TypeKind Kind) {
    return llvm::any_of(Each.Operands, [&](const ir::Node *Given) {
      const ir::Type &Ty = *Given->unconverted().Ty;
      return (Ty.is(ir::TypeKind::Pointer) ? *Ty.Element : Ty).is(Kind) &&
             Flow.reaches(*Given);
    });
  };
  if (Found.Repair.Effect == FixEffect::FillsList) {
    bool MayGrow = Each.is(ir::Builtin::ListAppend) ||
                   Each.is(ir::Builtin::ListForget) ||
                   Each.is(ir::Builtin::ListSwap);
    if (MayGrow
            ? Flow.reaches(Each)
            : Each.is(NodeKind::Call) && (!Each.Callee || !Each.Callee->Body) &&
                  Gets(ir::TypeKind::List))
      return Applicability::Manual;
    if (Each.is(ir::Builtin::ListSize) && Flow.reaches(Each))
      return Applicability::Suggested;
  }
  // A free runs the callbacks of the handle's attributes.
  const mpi::Procedure *Called =
      Each.is(NodeKind::MpiCall) ? mpi::findProcedure(Each.Name) : nullptr;
  bool SetsAttribute = Called && Called->Does == mpi::Effect::AttributeSet &&
                       Found.Repair.Changes;
  return (Each.is(NodeKind::Binary) && Gets(ir::TypeKind::Handle)) ||
                 (SetsAttribute && Flow.reaches(Each.operand(0)))
             ? Applicability::Suggested
             : Applicability::Safe;
}

void findReaders(Proposal &Fix, const ValueFlow &Flow) {
  for (const ir::Variable &Each : Fix.unit().Variables)
    if (llvm::any_of(Fix.Edits, [&](const ir::Edit &Change) {
          return redeclares(Fix, Change, Each) ||
                 Fix.overlaps(Change, Each.LengthWhere);
        }))
      Fix.Premises.Resized.push_back(Each.Name);
  Fix.Premises.Locals = Fix.Premises.Resized;
  if (Fix.fault().Repair.Effect == FixEffect::OnlyAdds ||
      (!Fix.fault().Repair.Changes &&
       llvm::all_of(Fix.Edits, [&](const ir::Edit &Change) {
         return isInMpiCall(Fix, Change);
       })))
    return;
  if (const ir::Node *Reader = Flow.findUnknownReader())
    Fix.object(Applicability::Suggested,
               formatv("the call at {0}, which gets the changed value and is "
                       "out of view",
                       Fix.line(*Reader)));
  for (const ir::Node &Each : Fix.unit().nodes()) {
    if (!Each.Owner)
      continue;
    if (Applicability Left = trustGiven(Each, Fix.fault(), Flow);
        Left != Applicability::Safe)
      Fix.object(Left, formatv("{0}, which relies on it too", Fix.line(Each)));
  }
  llvm::append_range(Fix.Premises.Locals, Flow.localNames());
  Fix.Premises.Names = Flow.publicNames();
  if (!isWholeProgram(Fix.unit()))
    Fix.Premises.NamesElsewhere = Fix.Premises.Names;
}

} // namespace mpitidy::checks
