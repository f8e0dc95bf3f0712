#include "lib/engine/threads/Uses.h"

#include "lib/engine/threads/Exchanges.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::HandleKind;
using mpi::Role;
using Kind = ThreadRace::Kind;

/// A persistent call touches no data. The target's side of a one-sided call is
/// for the tracker of windows.
static void addBuffers(const MpiCall &Made, Action &Into) {
  if (Made.Called.Runs == mpi::Mode::Persistent)
    return;
  for (const Footprint &Each : Made.footprints()) {
    if (Each.Matters != Significance::Sure || !Each.TypeHandle ||
        (Each.Type && Each.Type->HasAddresses))
      continue;
    // A broadcast at an unknown rank may be the root's, which only reads.
    const bool Writes =
        Each.Receives &&
        (!Each.Sends || Each.Rule->Moves == mpi::Transfer::Flow::Both);
    Into.Memory.push_back({.At = Each.Buffer->Holds,
                           .Blocks = Each.Blocks,
                           .Writes = Writes,
                           .Name = Each.Memory.Name});
  }
}

/// An operation uses its buffers from its start until the wait for it.
static void addBuffersOf(const MpiCall &Made, const Value &Handle,
                         Action &Into) {
  const Resource *Request = Made.resource(Handle);
  const bool Ends = Made.Called.Does == Effect::CompleteAll &&
                    Made.status(Handle).is(Stage::Active);
  if (!Request || Request->Window ||
      (!Ends && Made.Called.Does != Effect::Start))
    return;
  const bool HasStart = Ends && Request->MadeBy && !Request->MadeAt.empty() &&
                        Request->MadeBy->Runs != mpi::Mode::Persistent;
  for (const InFlightBuffer &Each : Request->Buffers)
    if (!Each.IsShared && !Each.IsFixed)
      Into.Memory.push_back(
          {.At = Value::pointer(Each.Target, Each.Offset),
           .Blocks = Each.Blocks,
           .Writes = Each.IsWritten,
           .Name = Each.Name,
           .StartedBy = HasStart ? Request->MadeBy : nullptr,
           .StartedAt = HasStart ? Request->MadeAt : Place()});
}

static void addOutput(const MpiCall &Made, const Argument &Given,
                      Action &Into) {
  const mpi::Parameter &Formal = *Given.Formal;
  if (Formal.Use == mpi::Access::In || !Given.entryType() ||
      Formal.Is == Role::Buffer || Formal.Passed == mpi::Passing::Untyped ||
      Formal.IsOnlyInC)
    return;
  // Waiting for a null request writes nothing that was not there.
  if (Formal.Use == mpi::Access::InOut &&
      Formal.Passed == mpi::Passing::Reference &&
      Made.scalar(Given).means(mpi::Meaning::Null))
    return;
  Kind As = Formal.Handle == HandleKind::None ? Kind::Output : Kind::Handle;
  if (Formal.Handle == HandleKind::Request)
    As = Kind::Request;
  Into.Memory.push_back({.At = Given.Holds,
                         .Blocks = {Block::ofBytes(Made.entriesNeeded(Given) *
                                                   Given.entryType()->Size)},
                         .Writes = true,
                         .As = As,
                         .Holds = Formal.Handle,
                         .Name = nameIn(*Given.Source)});
}

static void addHandles(const MpiCall &Made, const Argument &Given,
                       Action &Into) {
  const mpi::Parameter &Formal = *Given.Formal;
  if (Formal.Handle == HandleKind::None || Formal.Use == mpi::Access::Out ||
      !Given.matters())
    return;
  const bool HasKey = changesInfo(Made.Called);
  const bool Changes = Formal.Use == mpi::Access::InOut || HasKey;
  const bool IsCollective =
      Made.Called.IsCollective &&
      llvm::is_contained(
          {HandleKind::Comm, HandleKind::Window, HandleKind::File},
          Formal.Handle) &&
      (Formal.Is == Role::Comm || !Made.argument(Role::Comm));
  for (const Operand &Each : Made.handles(Given)) {
    if (!Each.Holds.is(Value::Kind::Integer) ||
        Each.Holds.means(mpi::Meaning::Null) ||
        (Each.Holds.Named && !IsCollective))
      continue;
    const ir::Node &Spelled = Given.Source->unconverted();
    std::string Name =
        nameIn(Spelled.is(ir::NodeKind::Load) ? Spelled.operand(0) : Spelled);
    if (Each.Holds.Named)
      Name = Each.Holds.Named->Name;
    Into.Handles.push_back(
        {Each.Holds, Formal.Handle, Changes, IsCollective, std::move(Name),
         HasKey ? Made.arguments()[1].Holds.Target : nullptr});
    if (Formal.Handle == HandleKind::Request)
      addBuffersOf(Made, Each.Holds, Into);
  }
}

void describeUses(const MpiCall &Made, Action &Into) {
  addBuffers(Made, Into);
  for (const Argument &Each : Made.arguments()) {
    addOutput(Made, Each, Into);
    addHandles(Made, Each, Into);
  }
  llvm::erase_if(Into.Memory,
                 [](const MemoryUse &Each) { return !Each.At.Target; });

  const Argument *Source = Made.argument(Role::Source);
  const Argument *Tag = Made.argument(Role::ReceiveTag);
  const Argument *Comm = Made.argument(Role::Comm);
  if (Source && Tag && Comm && Made.Called.Runs != mpi::Mode::Persistent &&
      !Source->Holds.means(mpi::Meaning::ProcNull))
    Into.Matches = {Comm->Holds, Source->Holds, Tag->Holds,
                    Made.Called.Does == Effect::Probe};
}

} // namespace mpitidy::engine
