#include "lib/link/summary/MpiUse.h"

namespace mpitidy::link {

bool fits(const ir::Model &Of, const ir::Node &Call) {
  return Of && Call.is(ir::NodeKind::Call) &&
         llvm::all_of(Of.Arguments, [&](unsigned Index) {
           return Index < Call.Operands.size();
         });
}

const ir::Model *modelAt(const ir::Node &Call) {
  return Call.Callee && fits(Call.Callee->Models, Call) ? &Call.Callee->Models
                                                        : nullptr;
}

MpiUse::MpiUse(const ir::Node &Call) {
  if (Call.is(ir::NodeKind::MpiCall)) {
    Called = mpi::findProcedure(Call.Name);
    Arguments.assign(Call.Operands);
  } else if (const ir::Model *Known = modelAt(Call);
             Known && Known->is(ir::Model::Kind::Wrapper)) {
    Called = mpi::findProcedure(Known->Procedure);
    for (unsigned Index : Known->Arguments)
      Arguments.push_back(Call.Operands[Index]);
  }
  if (Called && Arguments.size() < Called->Parameters.size())
    Called = nullptr;
}

bool MpiUse::isIncidental() const {
  return Called->Does == mpi::Effect::Abort ||
         (Called->Kind == mpi::Family::Local &&
          Called->Does == mpi::Effect::None &&
          llvm::none_of(Called->Parameters, [](const mpi::Parameter &Each) {
            return Each.Handle != mpi::HandleKind::None ||
                   Each.Is == mpi::Role::Buffer;
          }));
}

} // namespace mpitidy::link
