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
         Called->Does == mpi::Effect::ReadClock ||
         Called->Does == mpi::Effect::QueryThread ||
         (Called->Kind == mpi::Family::Local &&
          Called->Does == mpi::Effect::None &&
          llvm::none_of(Called->Parameters, [](const mpi::Parameter &Each) {
            return Each.Handle != mpi::HandleKind::None ||
                   Each.Is == mpi::Role::Buffer;
          }));
}

const ir::Node *MpiUse::argument(mpi::Role Wanted) const {
  const std::optional<unsigned> Index = Called->find(Wanted);
  return Index ? Arguments[*Index] : nullptr;
}

static bool gathers(const mpi::Procedure &Called) {
  return Called.Transfers.size() == 2 &&
         Called.Transfers.front().Form == mpi::Transfer::Shape::Single &&
         Called.Transfers.back().Peers == mpi::Length::Rule::Processes;
}

const ir::Node *MpiUse::contribution() const {
  if (Called->Kind != mpi::Family::Collective ||
      (!Called->find(mpi::Role::Op) && !gathers(*Called)))
    return nullptr;
  const ir::Node *Sent = Arguments[Called->Transfers.front().Buffer];
  return Sent->unconverted().is(ir::NodeKind::MpiConstant) ? nullptr : Sent;
}

bool MpiUse::pools() const {
  const ir::Node *Op = argument(mpi::Role::Op);
  return Op ? Op->unconverted().Name == "MPI_SUM" : gathers(*Called);
}

const ir::Node *MpiUse::commonResult() const {
  if (Called->Kind != mpi::Family::Collective || Called->Transfers.empty())
    return nullptr;
  const mpi::Transfer &Last = Called->Transfers.back();
  const bool IsCommon =
      Last.Moves == mpi::Transfer::Flow::Broadcast ||
      (!Called->find(mpi::Role::Root) &&
       (gathers(*Called) || Called->BaseName == "MPI_Allreduce"));
  return IsCommon ? Arguments[Last.Buffer] : nullptr;
}

} // namespace mpitidy::link
