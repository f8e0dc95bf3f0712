#include "lib/engine/events/Signature.h"

#include "lib/engine/Limits.h"

namespace mpitidy::engine {

using mpi::Content;
using Run = mpi::TypeMap::Run;

static bool readAlike(const mpi::Constant &A, const mpi::Constant &B) {
  // A complex is two reals.
  auto Parts = [](const mpi::Constant &Of) {
    return Of.Holds == Content::Complex ? std::pair(Content::Real, Of.Size / 2)
                                        : std::pair(Of.Holds, Of.Size);
  };
  auto IsSmall = [](const mpi::Constant &Of) {
    return Of.Holds == Content::Character || Of.Holds == Content::Logical;
  };
  return A.Holds == Content::Bytes || B.Holds == Content::Bytes ||
         Parts(A) == Parts(B) ||
         (A.Size == B.Size && (IsSmall(A) || IsSmall(B)) &&
          A.Holds != Content::Real && B.Holds != Content::Real);
}

/// The first runs of its signature, with their lengths in bytes.
static std::vector<Run> runsOf(const Payload &Data) {
  std::vector<Run> Runs;
  const Datatype &Type = *Data.Type;
  if (Type.Basic && Type.Basic->Holds != Content::Pair)
    return {
        {0, Data.bytes().constant().value_or(Type.Basic->Size), Type.Basic}};
  std::int64_t Count = Data.Count.constant().value_or(1);
  for (std::int64_t Index = 0; Type.Map && Type.Size != 0 && Index < Count &&
                               Runs.size() < limits::TypeMapRuns;
       ++Index)
    Type.Map->forEachRun(0, [&](const Run &Each) {
      Runs.push_back({0, Each.Count * Each.Basic->Size, Each.Basic});
      return Runs.size() < limits::TypeMapRuns;
    });
  return Runs;
}

static std::optional<SignatureMismatch>
compareTypes(std::vector<Run> Sent, std::vector<Run> Expected) {
  auto Mine = Sent.begin();
  auto Theirs = Expected.begin();
  while (Mine != Sent.end() && Theirs != Expected.end()) {
    std::int64_t Common = std::min(Mine->Count, Theirs->Count);
    if (Common > 0 && !readAlike(*Mine->Basic, *Theirs->Basic))
      return SignatureMismatch{SignatureMismatch::Kind::OtherType, Mine->Basic,
                               Theirs->Basic};
    Mine->Count -= Common;
    Theirs->Count -= Common;
    Mine += Mine->Count == 0;
    Theirs += Theirs->Count == 0;
  }
  return std::nullopt;
}

std::optional<SignatureMismatch> compareSignatures(const Payload &Sent,
                                                   const Payload &Expected) {
  if (Sent.Type && Expected.Type && Sent.isPickled() != Expected.isPickled()) {
    // A program may do its own pickling at one end.
    const Payload &Raw = Sent.isPickled() ? Expected : Sent;
    if (!Raw.Type->Basic || Raw.Type->Basic->Size == 1 || Raw.Count == 0)
      return std::nullopt;
    return SignatureMismatch{SignatureMismatch::Kind::OtherType,
                             Sent.Type->Basic, Expected.Type->Basic};
  }
  if (!Sent.Type || !Expected.Type || Sent.Count.isLost() ||
      Expected.Count.isLost())
    return std::nullopt;
  if (auto Found = compareTypes(runsOf(Sent), runsOf(Expected)))
    return Found;
  llvm::SmallVector<Integer, 2> Amounts;
  for (const Payload *Each : {&Sent, &Expected})
    if (!Each->Count.constant())
      Amounts.push_back(Each->Count);
  // A symbolic amount may well equal the number on the other side.
  if (Amounts.size() == 1)
    return std::nullopt;
  if (Constraints().exceeds(Sent.bytes(), Expected.bytes(), Amounts))
    return SignatureMismatch{SignatureMismatch::Kind::MoreSent};
  if (Constraints().exceeds(Expected.bytes(), Sent.bytes(), Amounts))
    return SignatureMismatch{SignatureMismatch::Kind::LessSent};
  return std::nullopt;
}

std::vector<MatchedBlock> blocksTo(const Operation &Receiver) {
  std::vector<MatchedBlock> Blocks;
  const CommGroup &Among = *Receiver.Among;
  for (const auto [Index, Expected] : llvm::enumerate(Receiver.Expected)) {
    std::size_t From = Index;
    std::size_t Block = Among.placeOf(Receiver.Rank);
    if (Receiver.Neighbors) {
      const Operation::Edge &Edge = Receiver.Neighbors->Sources[Index];
      From = Among.placeOf(Edge.Rank);
      if (Edge.Rank < 0 || !Receiver.At->Parts[From]->Neighbors)
        continue;
      const auto &Edges = Receiver.At->Parts[From]->Neighbors->Destinations;
      Block = llvm::find(Edges, Operation::Edge{Receiver.Rank, Edge.Label}) -
              Edges.begin();
    }
    const Operation &Sender = *Receiver.At->Parts[From];
    if (Block < Sender.Sent.size())
      Blocks.push_back({Sender, Sender.Sent[Block], Expected});
  }
  return Blocks;
}

} // namespace mpitidy::engine
