// mpi-buffer-alias: one call sends and receives the same memory, or has
// MPI_IN_PLACE where it cannot be.

#include "checks/support/api/Check.h"
#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"
#include "lib/engine/events/Overlap.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using mpi::Meaning;
using InPlace = mpi::Transfer::InPlace;

static bool isSame(const Argument *A, const Argument *B) {
  return A == B || (A && B && A->Holds.sameAs(B->Holds));
}

static bool overlap(const MpiCall &Call, const Footprint &Sent,
                    const Footprint &Received) {
  if (!Sent.matters() || !Received.matters() || !Sent.Memory.Target ||
      Sent.Memory.Target != Received.Memory.Target ||
      (Sent.Buffer->Holds.MaybeNull && Received.Buffer->Holds.MaybeNull))
    return false;
  // Whatever the datatype is, both sides then begin with the same element.
  Integer Shift = Received.Memory.Offset - Sent.Memory.Offset;
  if (Shift == 0 && isSame(Sent.TypeHandle, Received.TypeHandle) &&
      isSame(Sent.Displacements, Received.Displacements) &&
      (!Sent.isPlaced() || isSame(Sent.Count, Received.Count)))
    return true;
  return llvm::any_of(Sent.Blocks, [&](const Block &Out) {
    return llvm::any_of(Received.Blocks, [&](const Block &In) {
      return mustOverlap(Call.constraints(), Out, In, Shift);
    });
  });
}

/// Whether the data of `Dropped` is just where MPI_IN_PLACE would have it.
static bool isInPlace(const MpiCall &Call, const Footprint &Dropped,
                      const Footprint &Kept) {
  Integer Shift = Dropped.Memory.Offset - Kept.Memory.Offset;
  if (!isSame(Dropped.TypeHandle, Kept.TypeHandle))
    return false;
  if (Dropped.Count == Kept.Count || Dropped.Rule->Form == Kept.Rule->Form)
    return Shift == 0 && isSame(Dropped.Count, Kept.Count) &&
           isSame(Dropped.Displacements, Kept.Displacements);
  if (Dropped.Blocks.size() != 1 || !Kept.Type)
    return false;
  const Integer &Count = Dropped.Blocks[0].Count;
  bool AtRoot = Dropped.Rule->MayBeInPlace == InPlace::AtRoot;
  Integer Rank = AtRoot ? Call.number(mpi::Role::Root) : Call.Comm->Rank;
  if (!Kept.isPlaced())
    return Count == Kept.Count->Holds.number() &&
           Shift == Rank * Count * Kept.Type->Extent;
  return llvm::any_of(Kept.Blocks, [&](const Block &Each) {
    return Rank == Each.Peer && Each.Count == Count && Each.Offset == Shift;
  });
}

/// Whether only the root makes this call. A symbolic run knows that it is the
/// root only after a test of the rank.
static bool isRootsOwnCall(const MpiCall &Call) {
  return Call.isRoot() == true && Call.plan().Processes == 0;
}

/// Makes `Buffer` MPI_IN_PLACE at the root, and `Elsewhere` at the other ranks.
static ir::Edits inPlaceAtRoot(const MpiCall &Call, const Argument &Buffer,
                               const Argument &Elsewhere,
                               const ir::Syntax &Syntax) {
  const ir::Variable *Rank = Call.rankVariable();
  const Argument &Root = *Call.argument(mpi::Role::Root);
  std::string Other = repeatableText(Syntax, Elsewhere);
  if (!Rank || Other.empty() || repeatableText(Syntax, Root).empty())
    return {};
  std::string RootText = Syntax.operand(*Root.Source);
  std::string Choice = Syntax.chooseBuffer(Rank->Name, RootText, "MPI_IN_PLACE",
                                           Other, Call.Site.Where.Begin);
  return Choice.empty()
             ? Syntax.chooseCall(Call.Site, *Buffer.Source, Rank->Name,
                                 RootText, "MPI_IN_PLACE", Other)
             : replace(Buffer, Choice);
}

static ir::Edits useReplaceForm(const MpiCall &Call, const Footprint &Sent,
                                const Footprint &Received,
                                const ir::Syntax &Syntax) {
  std::string Name = mpi::replacingForm(Call.Site.Name);
  if (Name.empty() || !isInPlace(Call, Sent, Received))
    return {};
  ir::Range Source = Call.argument(mpi::Role::Source)->Source->Where;
  if (Syntax.text(Source).empty())
    return {};
  return {{Call.Site.NameWhere, Name},
          {{Received.Buffer->Source->Where.Begin, Source.End},
           Syntax.text(Source)}};
}

static void reportOverlap(const MpiCall &Call, const Footprint &Sent,
                          const Footprint &Received, Reporter &Report) {
  const Footprint &AtRoot = Sent.Buffer->Formal->RootOnly ? Sent : Received;
  std::string Name = Received.Memory.describe("the buffer");
  Fault &Found = Report.warn(
      Call, *AtRoot.Buffer,
      Sent.Memory.Name == Received.Memory.Name || Sent.Memory.Name.empty()
          ? formatv(
                "the data sent from {0} and the data received into it overlap",
                Name)
                .str()
          : formatv("the data sent from '{0}' and the data received into {1} "
                    "overlap",
                    Sent.Memory.Name, Name)
                .str());
  noteSize(Found, Received.Memory);
  bool DropsSent = Sent.Rule->MayBeInPlace != InPlace::Never;
  const Footprint &Dropped = DropsSent ? Sent : Received;
  InPlace Where = Dropped.Rule->MayBeInPlace;
  if (Where == InPlace::Never)
    Found.fix("send and receive in one buffer",
              useReplaceForm(Call, Sent, Received, Report.Syntax),
              FixEffect::KeepsMessages);
  else if (!isInPlace(Call, Dropped, DropsSent ? Received : Sent))
    return;
  else if (Where == InPlace::Everywhere || isRootsOwnCall(Call))
    Found.fix("use MPI_IN_PLACE", replace(*Dropped.Buffer, "MPI_IN_PLACE"));
  else
    Found.fix(
        "use MPI_IN_PLACE at the root",
        inPlaceAtRoot(Call, *Dropped.Buffer, *Dropped.Buffer, Report.Syntax),
        FixEffect::KeepsMessages);
}

static void checkInPlace(const MpiCall &Call, const Footprint &Mine,
                         const Footprint *Other, Reporter &Report) {
  const Argument &Buffer = *Mine.Buffer;
  if (!Buffer.Holds.means(Meaning::InPlace) || !Buffer.matters())
    return;
  bool HasOtherBuffer =
      Other && Other->Memory.Target && !Other->Buffer->Holds.MaybeNull;
  if (Mine.Rule->MayBeInPlace == InPlace::Never) {
    InPlace Allowed = Other ? Other->Rule->MayBeInPlace : InPlace::Never;
    Fault &Found = Report.warn(
        Call, Buffer,
        formatv("{0} of {1} cannot be MPI_IN_PLACE{2}", describe(Buffer),
                Call.Called.Name,
                Allowed == InPlace::Never
                    ? ""
                    : "; only " + describe(*Other->Buffer) + " can"));
    if (HasOtherBuffer && isSame(Mine.Count, Other->Count) &&
        isSame(Mine.TypeHandle, Other->TypeHandle) &&
        (Allowed == InPlace::Everywhere ||
         (Allowed == InPlace::AtRoot && isRootsOwnCall(Call))))
      Found.fix("exchange the buffers",
                swap(Report.Syntax, Buffer, *Other->Buffer));
  } else if (Call.isInter()) {
    Report.warn(Call, Buffer,
                "MPI_IN_PLACE cannot be used on an intercommunicator");
  } else if (Mine.Rule->MayBeInPlace == InPlace::AtRoot &&
             Call.isRoot() != true && Call.isForAllRanks()) {
    Fault &Found = Report.warn(Call, Buffer,
                               formatv("only the root of {0} may pass "
                                       "MPI_IN_PLACE, but other ranks do too",
                                       Call.Called.Name));
    // Where the root has a call of its own, that may need to change too.
    if (HasOtherBuffer && Mine.Count == Other->Count &&
        (Call.plan().Processes != 0 || Call.isRoot() != false))
      Found.fix("use MPI_IN_PLACE at the root only",
                inPlaceAtRoot(Call, Buffer, *Other->Buffer, Report.Syntax),
                FixEffect::KeepsMessages);
  }
}

void checkBufferAlias(const MpiCall &Call, Reporter &Report) {
  llvm::ArrayRef<Footprint> All = Call.footprints();
  for (const Footprint &Each : All) {
    const Footprint *Other = &Each == All.begin() ? &All.back() : All.begin();
    checkInPlace(Call, Each, All.size() == 2 ? Other : nullptr, Report);
  }
  // Packing uses only the part of its buffer that the position selects.
  if (All.size() >= 2 && All.front().TypeHandle && All.back().TypeHandle &&
      All.back().Receives && overlap(Call, All.front(), All.back()))
    reportOverlap(Call, All.front(), All.back(), Report);
}

} // namespace mpitidy::checks
