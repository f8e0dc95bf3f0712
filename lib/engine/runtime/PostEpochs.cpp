// Matches `MPI_Win_post` with `MPI_Win_start`, and `MPI_Win_complete` with
// `MPI_Win_wait`, as empty messages between the two.

#include "lib/engine/runtime/Endpoint.h"
#include "lib/engine/runtime/Runtime.h"

namespace mpitidy::engine {

using mpi::Effect;
using Kind = Operation::Kind;
using Channel = Operation::Channel;

void Endpoint::signalEach(const MpiCall &Made, Kind Is, Channel Over,
                          const std::optional<std::vector<int>> &Partners) {
  Operation Part = describe(Made, Is);
  Part.Over = Over;
  Part.Tag = 0;
  if (!Partners || !Among || !llvm::all_of(*Partners, [&](int Each) {
        return llvm::is_contained(Among->Members, Each);
      })) {
    Part.hide("the members of its group are not known");
    Posted.push_back(&Net.post(std::move(Part)));
    return;
  }
  if (IsCertain)
    shareInput();
  for (const int Each : *Partners) {
    Part.Peer = Each;
    Posted.push_back(&Net.post(Part));
  }
}

void Endpoint::postEpoch(const MpiCall &Made) {
  const Effect Does = Made.Called.Does;
  Epoch &Open = OpenEpochs[Among];
  std::optional<std::vector<int>> Named;
  if (const Argument *Given = Made.argument(mpi::Role::Group))
    if (const Resource *Group = Made.resource(Given->Holds); Group && IsCertain)
      Named = Group->Members;
  std::vector<Operation *> Awaited;
  if (Does == Effect::ExposurePost) {
    signalEach(Made, Kind::Send, Channel::Posts, Named);
    Open.Origins = std::move(Named);
  } else if (Does == Effect::AccessStart) {
    signalEach(Made, Kind::Receive, Channel::Posts, Named);
    Open.Targets = std::move(Named);
    Awaited = Open.Posts = {Posted.begin(), Posted.end()};
  } else if (Does == Effect::AccessComplete) {
    // A library need not wait for the posts until the epoch ends.
    std::vector<Operation *> Due = std::exchange(Open.Posts, {});
    if (IsCertain && Among) {
      for (Operation *Each : Due) {
        Each->IsReleased &= Each->State != Operation::Progress::Pending;
        Each->IsDue = true;
      }
      await(Made, Due, Due.size());
    }
    signalEach(Made, Kind::Send, Channel::Completions,
               std::exchange(Open.Targets, {}));
  } else {
    if (Made.mayFail())
      Open.Origins.reset();
    signalEach(Made, Kind::Receive, Channel::Completions,
               std::exchange(Open.Origins, {}));
    Awaited.assign(Posted.begin(), Posted.end());
  }
  if (IsCertain)
    await(Made, Awaited, Awaited.size());
  for (Operation *Each : Posted)
    Net.Edges.end(*Each);
}

} // namespace mpitidy::engine
