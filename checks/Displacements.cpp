// mpi-displacements: the blocks of a v- or w-collective overlap or leave the
// buffer, although they would fit.

#include "checks/support/api/Check.h"
#include "checks/support/edits/PrefixSum.h"
#include "checks/support/messages/Wording.h"
#include "checks/support/sizes/SampledSizes.h"
#include "lib/analysis/PrefixSums.h"
#include "lib/engine/events/Overlap.h"

namespace mpitidy::checks {

using namespace engine;
using analysis::SumMistake;
using llvm::formatv;

static llvm::StringRef peerWord(const Footprint &Touched) {
  return Touched.Rule->Peers == mpi::Length::Rule::Processes ? "rank"
                                                             : "neighbour";
}

/// Nothing unless all the bounds are numbers, and the blocks have no gaps.
static Drawing draw(const Footprint &Touched, std::int64_t Unit) {
  auto InUnits = [&](const Integer &Bytes) {
    return Bytes.exactlyDividedBy(Unit).constant();
  };
  const std::optional<std::int64_t> Length = InUnits(Touched.Memory.Available);
  if (Length < 0)
    return {};
  BufferMap::Row Blocks{Touched.Memory.Name};
  for (const Block &Each : Touched.Blocks) {
    const std::optional<std::int64_t> Begin = InUnits(Each.begin());
    const std::optional<std::int64_t> End = InUnits(Each.end());
    if (!Begin || !End || !Each.Type->isDense())
      return {};
    Blocks.Blocks.push_back({*Begin, *End,
                             formatv("{0} {1}", peerWord(Touched), Each.Peer),
                             static_cast<char>('0' + Each.Peer % 10)});
  }
  return BufferMap{Unit == 1 ? "byte" : "element", *Length, {Blocks}};
}

static std::string describeOverrun(const Footprint &Touched,
                                   const Block &Placed, std::int64_t Unit) {
  const Region &In = Touched.Memory;
  std::string End = Placed.end().exactlyDividedBy(Unit).str();
  std::string Holds = In.Available.exactlyDividedBy(Unit).str();
  if (End.empty() || Holds.empty())
    return formatv("{0} {1}'s block ends beyond {2}", peerWord(Touched),
                   Placed.Peer, In.describe("the buffer"));
  return formatv("{0} {1}'s block ends at {2} {3} but {4} holds {5}",
                 peerWord(Touched), Placed.Peer, Unit == 1 ? "byte" : "element",
                 End, In.describe("the buffer"), Holds);
}

static Fault *findFault(const MpiCall &Call, const Footprint &Touched,
                        const PrefixSum &Table, std::int64_t Unit,
                        Reporter &Report) {
  const Region &In = Touched.Memory;
  auto Warn = [&](std::string Message) {
    return &Report.warn(Call, *Touched.Buffer, std::move(Message));
  };
  llvm::SmallVector<Integer> Amounts;
  for (const Block &Each : Touched.Blocks)
    Amounts.push_back(Each.bytes());
  bool WouldFit = !Call.exceeds(Table.Bytes, In.Available, Amounts);
  for (const Block &Each : llvm::reverse(Touched.Blocks)) {
    if (WouldFit && Call.exceeds(Each.end(), In.Available, Amounts)) {
      Fault *Found = Warn(describeOverrun(Touched, Each, Unit));
      Found->figures(Each.end(), In.Available);
      // Blocks that need the whole buffer and do not begin at its start overrun
      // it with any number of processes.
      if (Table.Bytes == In.Available &&
          Call.exceeds(Touched.Blocks.front().begin(), 0))
        Found->Excess.reset();
      return Found;
    }
    if (!In.Available.isLost() &&
        Call.exceeds(0, In.Offset + Each.begin(), Amounts))
      return Warn(formatv("{0} {1}'s block begins before {2}",
                          peerWord(Touched), Each.Peer,
                          In.describe("the buffer")));
  }
  // Programs do send one element to several ranks, such as a halo. An overlap
  // is a mistake if the buffer has just the room for all blocks side by side.
  bool IsTight = Table.Bytes == In.Available;
  if (!Touched.Receives && !IsTight && !Table.shows(SumMistake::RepeatsCounts))
    return nullptr;
  for (auto [Index, Later] : llvm::enumerate(Touched.Blocks)) {
    for (const Block &Earlier :
         llvm::ArrayRef(Touched.Blocks).take_front(Index)) {
      if (!mustOverlap(Call.constraints(), Earlier, Later))
        continue;
      Fault *Found = Warn(formatv(
          "the blocks of {0}s {1} and {2} overlap in {3}", peerWord(Touched),
          Earlier.Peer, Later.Peer, In.describe("the buffer")));
      Found->computedFromSize(
          Table.isComputed() &&
          Call.region(*Touched.Displacements).Available.has(FromSize));
      return Found;
    }
  }
  bool SumsOtherSide =
      llvm::any_of(Call.footprints(), [&](const Footprint &Other) {
        return Other.isPlaced() && Other.IsComplete && Other.matters() &&
               !Table.isRight() && Table.sumsCountsOf(PrefixSum(Call, Other));
      });
  if (IsTight && !Table.Bytes.constant() &&
      (Table.shows(SumMistake::AddsOwnCount) ||
       Table.shows(SumMistake::RepeatsCounts) || SumsOtherSide))
    return Warn(
        formatv("the displacements are not the running sum of the counts, so "
                "blocks of unequal length overlap or leave {0}",
                In.describe("the buffer")));
  return nullptr;
}

void checkDisplacements(const MpiCall &Call, Reporter &Report) {
  for (const Footprint &Touched : Call.footprints()) {
    if (!Touched.isPlaced() || !Touched.matters() || !Touched.IsComplete)
      continue;
    PrefixSum Table(Call, Touched);
    if (Table.isRight() && (!Touched.Type || Touched.Type->isDense()))
      continue;
    const ir::Type *Element = Touched.Memory.Element;
    std::int64_t Unit = Element && Touched.Type ? Element->Size : 1;
    Fault *Found = findFault(Call, Touched, Table, Unit, Report);
    if (!Found)
      continue;
    Table.explain(*Found, Report.Syntax);
    noteSize(*Found, Touched.Memory);
    Found->Picture = draw(Touched, Unit);
  }
  if (Report.Faults.empty())
    checkUnevenBlocks(Call, Report);
}

static void checkSumsIn(const ir::Function &Owner, Reporter &Report) {
  for (const analysis::BrokenSum &Each : analysis::findBrokenSums(Owner)) {
    bool IsNoSum = Each.Is != SumMistake::AddsOwnCount;
    Fault &Found =
        Report
            .warn(Each.Call->Where,
                  formatv("'{0}' is not the running sum of '{1}', so {2}",
                          nameIn(*Each.Displacements), nameIn(*Each.Counts),
                          IsNoSum ? "the blocks overlap"
                                  : "blocks of unequal length overlap"))
            .note(Each.Store->Where,
                  IsNoSum ? "this leaves out the displacement before it"
                          : "this adds a block's own count, not that of the "
                            "block before it");
    Found.BlamedCall = Each.Call;
    if (Each.Is == SumMistake::LosesTotal)
      Found.Size = SizeRelation::WrongBeyondTwo;
  }
}

void checkRunningSums(const ir::Module &Unit, Reporter &Report) {
  for (const ir::Function *Each : functionsAsWritten(Unit))
    checkSumsIn(*Each, Report);
}

} // namespace mpitidy::checks
