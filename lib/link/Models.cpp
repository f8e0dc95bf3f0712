#include "lib/link/Models.h"

#include "lib/mpi/Procedure.h"

namespace mpitidy::link {

using ir::Builtin;
using ir::Node;
using ir::NodeKind;
using Kind = ir::Model::Kind;

namespace {

class ModelApplier {
public:
  ModelApplier(const ir::Model &Known, const Node &Call, ir::Builder &Make,
               ir::TypeSource &Types)
      : Known(Known), Call(Call), Make(Make), Types(Types) {}

  Replacement wrap(const ir::Function &Setup);
  Replacement allocate(const ir::Function &Library);
  Replacement free(const ir::Function &Library);

private:
  [[nodiscard]] auto otherOperands() const {
    llvm::SmallVector<const Node *, 4> Others;
    for (auto [Index, Each] : llvm::enumerate(Call.Operands))
      if (!llvm::is_contained(Known.Arguments, Index))
        Others.push_back(Each);
    return Others;
  }
  void runOtherOperands(const ir::Function &Library);
  Node *spelled(Node *Core) const {
    Core->Implicit = Call.Implicit;
    Core->IsGuessed = Known.IsGuessed;
    return Core;
  }
  const Node *then(const Node *Last) {
    if (Before.empty())
      return Last;
    Before.push_back(Last);
    return Make.make(NodeKind::Block, Last->Ty, Before);
  }

  const ir::Model &Known;
  const Node &Call;
  ir::Builder &Make;
  ir::TypeSource &Types;
  llvm::SmallVector<const Node *, 4> Before;
};

} // namespace

Replacement ModelApplier::wrap(const ir::Function &Setup) {
  Before = otherOperands();
  // A declared wrapper that starts MPI is likely to store the rank in a global.
  if (Call.Callee->Models &&
      mpi::findProcedure(Known.Procedure)->Does == mpi::Effect::Init)
    Before.push_back(Make.call(&Setup, Types.nothing(), {}));
  Node *Core = Make.make(NodeKind::MpiCall, Call.Ty);
  for (unsigned Index : Known.Arguments)
    Core->Operands.push_back(Call.Operands[Index]);
  Core->Name = Known.Procedure;
  Core->CallsWrapper = true;
  return {then(spelled(Core)), Core};
}

/// The call may change a pool or an old block among them.
void ModelApplier::runOtherOperands(const ir::Function &Library) {
  llvm::SmallVector<const Node *, 2> Changed;
  for (const Node *Each : otherOperands()) {
    const bool IsWritable = Each->Ty->is(ir::TypeKind::Pointer) &&
                            !Each->Ty->PointsToConstant &&
                            !Each->unconverted().is(NodeKind::String);
    if (IsWritable)
      Changed.push_back(Each);
    else
      Before.push_back(Each);
  }
  if (!Changed.empty())
    Before.push_back(Make.call(&Library, Types.nothing(), Changed));
}

Replacement ModelApplier::allocate(const ir::Function &Library) {
  runOtherOperands(Library);
  const ir::Type *Size = Types.difference();
  const Node *Bytes = nullptr;
  for (unsigned Index : Known.Arguments) {
    const Node *Factor = Call.Operands[Index];
    if (Factor->Ty->Size != Size->Size)
      Factor = Make.convert(Factor, Size);
    Bytes = Bytes ? Make.binary(ir::Operator::Multiply, Bytes, Factor, Size)
                  : Factor;
  }
  Node *Core = spelled(Make.builtin(
      Builtin::Allocate, Call.Ty,
      {Known.Scale == 1 ? Bytes
                        : Make.binary(ir::Operator::Multiply, Bytes,
                                      Make.integer(Known.Scale), Size)}));
  Core->MayCountElements = Known.MayCountElements;
  const ir::Variable *Memory = Make.local(Call.Ty);
  Before.push_back(Make.lifetime(NodeKind::Declare, Memory));
  Before.push_back(Make.store(Make.address(Memory), Core, Call.Ty));
  const Node *Result = Make.load(Make.address(Memory), Call.Ty);
  // The allocator may or may not clear the memory.
  Before.push_back(Make.builtin(Builtin::Overwrite, Types.nothing(), {Result}));
  return {then(Result), Core};
}

Replacement ModelApplier::free(const ir::Function &Library) {
  runOtherOperands(Library);
  Node *Core = Make.builtin(Builtin::Free, Types.nothing(),
                            {Call.Operands[Known.Arguments.front()]});
  Core->Implicit = Call.Implicit;
  Before.push_back(Core);
  return {then(Make.unknown(Call.Ty)), Core};
}

Replacement applyModel(const ir::Model &Known, const Node &Call,
                       ir::Builder &Make, ir::TypeSource &Types,
                       const ir::Function &Library, const ir::Function &Setup) {
  Make.Here = Call.Where;
  Make.NameHere = Call.NameWhere;
  ModelApplier Applier(Known, Call, Make, Types);
  if (Known.is(Kind::Wrapper))
    return Applier.wrap(Setup);
  return Known.is(Kind::Allocator) ? Applier.allocate(Library)
                                   : Applier.free(Library);
}

} // namespace mpitidy::link
