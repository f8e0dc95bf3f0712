#include "checks/support/messages/Timelines.h"

#include "checks/support/messages/TrafficWording.h"

#include "llvm/ADT/StringExtras.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Link = Timeline::Link::Kind;

/// More would not fit a screen.
constexpr std::size_t MostRanksDrawn = 9;
constexpr std::size_t MostEarlierCalls = 2;

/// The lanes are the world's ranks, and a communicator may have others.
static std::string describeAlias(const Operation &Made) {
  std::string Own = describeRank(Made, Made.Rank);
  return Own == formatv("rank {0}", Made.Rank).str() ? "" : "as " + Own + ", ";
}

static Timeline::Step step(int Rank, const Place &Where, std::string Text) {
  return {formatv("rank {0}", Rank),
          Where.empty() ? ir::Range() : Where.front()->Where, std::move(Text)};
}

static std::string describeWithData(const Operation &Made) {
  std::string Text = describeAlias(Made) + describe(Made);
  auto Add = [&](llvm::StringRef Verb, llvm::ArrayRef<Payload> Payloads) {
    if (Payloads.empty() ||
        llvm::any_of(Payloads, [](const Payload &Data) { return !Data.Type; }))
      return;
    llvm::SmallVector<std::string> Parts;
    for (const Payload &Data : Payloads)
      Parts.push_back(describe(Data));
    Text += formatv("{0} {1}", Verb,
                    llvm::all_equal(Parts) ? Parts.front()
                                           : llvm::join(Parts, ", "));
  };
  Add(":", Made.Data);
  if (!Made.Data.Type) {
    Add("; sends", Made.Sent);
    Add("; expects", Made.Expected);
  }
  return Made.Op ? Text + ", " + Made.Op->Name.str() : Text;
}

Timeline drawCalls(llvm::ArrayRef<const Operation *> Calls,
                   const Operation &One, const Operation &Other) {
  std::vector<const Operation *> Shown = Calls.take_front(MostRanksDrawn).vec();
  for (const Operation *Each : {&One, &Other})
    if (!llvm::is_contained(Shown, Each))
      Shown.push_back(Each);
  std::ranges::stable_sort(Shown, {}, &Operation::Rank);
  Timeline Drawn;
  for (const Operation *Each : Shown)
    Drawn.add(step(Each->Rank, Each->Where, describeWithData(*Each)));
  const bool AreSends =
      One.is(Operation::Kind::Send) && Other.is(Operation::Kind::Send);
  Drawn.link(AreSends ? Link::Race : Link::Mismatch,
             llvm::find(Shown, &One) - Shown.begin(),
             llvm::find(Shown, &Other) - Shown.begin());
  return Drawn;
}

/// The rank's last operations up to the one that it waits for, but for those of
/// the call in which it waits. Later ones are left out, because a run goes on
/// beyond a hang.
static llvm::SmallVector<const Operation *>
earlierCalls(const Traffic &Exchanged, const BlockedRank &Blocked) {
  llvm::SmallVector<const Operation *> Found;
  for (const Operation &Each : Exchanged.Operations) {
    if (Each.Rank == Blocked.Rank)
      Found.push_back(&Each);
    if (&Each == Blocked.For)
      break;
  }
  // One call may post a receive and a send, and a loop may repeat it.
  while (!Found.empty() && Found.back()->Where == Blocked.Where &&
         (Found.back() == Blocked.For || !Blocked.For ||
          Found.back()->Is != Blocked.For->Is))
    Found.pop_back();
  if (Found.size() > MostEarlierCalls)
    Found.erase(Found.begin(), Found.end() - MostEarlierCalls);
  return Found;
}

Timeline drawHang(const Traffic &Exchanged) {
  const Deadlock &Stuck = *Exchanged.Stuck;
  Timeline Drawn;
  llvm::MapVector<const Operation *, unsigned> Earlier;
  std::map<int, unsigned> Last;
  for (const BlockedRank &Each :
       llvm::ArrayRef(Stuck.Everyone).take_front(MostRanksDrawn)) {
    for (const Operation *Made : earlierCalls(Exchanged, Each))
      Earlier[Made] = Drawn.add(
          step(Each.Rank, Made->Where, describeAlias(*Made) + describe(*Made)));
    Timeline::Step End = step(Each.Rank, Each.Where,
                              Each.Called ? Each.Called->Name : "has returned");
    if (Each.For) {
      End.Text = describeAlias(*Each.For) + "waits for " + describe(*Each.For);
      End.Is = Timeline::Mark::Waits;
    }
    Last[Each.Rank] = Drawn.add(std::move(End));
  }
  for (const auto &[Made, Index] : Earlier)
    if (Made->is(Operation::Kind::Receive) && Earlier.contains(Made->Partner))
      Drawn.link(Link::Message, Earlier.lookup(Made->Partner), Index);
  for (const auto &[Index, Each] : llvm::enumerate(Stuck.Chain)) {
    const int Next = Stuck.Chain[(Index + 1) % Stuck.Chain.size()].Rank;
    if (Each.For && Last.contains(Each.Rank) && Last.contains(Next))
      Drawn.link(Link::WaitsFor, Last[Each.Rank], Last[Next]);
  }
  return Drawn;
}

} // namespace mpitidy::checks
