#include "tool/headers/HeaderPlan.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace mpitidy::tool {

/// A step costs a process, and so about as much as parsing this many tokens.
constexpr std::uint64_t TokensPerStep = 10000;
/// A result passes through the process of each step.
constexpr size_t MostSteps = 16;

namespace {

/// A header is known by the number of its meaning.
class Planner {
public:
  struct Member {
    size_t Unit = 0;
    ArrayRef<IncludedFile> All;
    /// The header of each inclusion.
    std::vector<unsigned> Headers;
    BitVector Movable;
  };
  using Group = std::vector<const Member *>;

  Planner(HeaderPlan &Into,
          ArrayRef<std::pair<size_t, const Inclusions *>> Units);

  void plan() {
    auto All = make_pointer_range(std::as_const(Members));
    plan({All.begin(), All.end()}, BitVector(Names.size()), {});
  }

private:
  void plan(Group Some, BitVector Parsed, std::deque<Step> Path);
  void shareCommon(const Group &Some, BitVector &Parsed,
                   std::deque<Step> &Path);
  [[nodiscard]] std::vector<std::uint64_t>
  averageCosts(const Group &Some, const BitVector &Parsed,
               std::vector<unsigned> &Users) const;

  HeaderPlan &Into;
  std::vector<Member> Members;
  /// By header; empty if no unit names it.
  std::vector<StringRef> Names;
};

} // namespace

Planner::Planner(HeaderPlan &Into,
                 ArrayRef<std::pair<size_t, const Inclusions *>> Units)
    : Into(Into) {
  DenseMap<std::uint64_t, unsigned> Numbers;
  for (auto [Unit, Found] : Units) {
    Member &Made = Members.emplace_back(Member{Unit, Found->All});
    for (const IncludedFile &Each : Found->All) {
      const unsigned Header =
          Numbers.try_emplace(Each.Meaning, Names.size()).first->second;
      Made.Headers.push_back(Header);
      Names.resize(Numbers.size());
      if (Names[Header].empty())
        Names[Header] = Each.Name;
    }
  }
  for (Member &Each : Members) {
    Each.Movable.resize(Names.size());
    // The first time decides.
    for (auto [Header, Noted] : reverse(zip_equal(Each.Headers, Each.All)))
      Each.Movable[Header] = Noted.IsMovable && !Names[Header].empty();
  }
}

/// Adds a step for the headers that all the units include, if that pays.
void Planner::shareCommon(const Group &Some, BitVector &Parsed,
                          std::deque<Step> &Path) {
  const Member &First = *Some.front();
  BitVector Common = First.Movable;
  for (const Member *Each : Some)
    Common &= Each->Movable;
  BitVector After = Parsed;
  std::vector<std::string> Chosen;
  std::uint64_t Tokens = 0;
  for (unsigned At = 0; At < First.All.size(); ++At) {
    if (!Common[First.Headers[At]] || After[First.Headers[At]])
      continue;
    Chosen.emplace_back(Names[First.Headers[At]]);
    for (const unsigned Inner : seq(At, First.All[At].End)) {
      Tokens += After[First.Headers[Inner]] ? 0 : First.All[Inner].Tokens;
      After.set(First.Headers[Inner]);
    }
  }
  if (Tokens * (Some.size() - 1) < TokensPerStep)
    return;
  Parsed = After;
  const unsigned Begin = Into.Headers.size();
  append_range(Into.Headers, Chosen);
  Path.push_back({Begin, static_cast<unsigned>(Into.Headers.size())});
}

/// The tokens that each header adds, with those within it. Counts its users.
std::vector<std::uint64_t>
Planner::averageCosts(const Group &Some, const BitVector &Parsed,
                      std::vector<unsigned> &Users) const {
  std::vector<std::uint64_t> Costs(Names.size());
  for (const Member *Each : Some) {
    std::vector<std::uint64_t> Before{0};
    for (auto [Header, Noted] : zip_equal(Each->Headers, Each->All))
      Before.push_back(Before.back() + (Parsed[Header] ? 0 : Noted.Tokens));
    BitVector Left = Each->Movable;
    Left.reset(Parsed);
    for (auto [At, Header] : enumerate(Each->Headers)) {
      if (Left[Header]) {
        Left.reset(Header);
        Costs[Header] += Before[Each->All[At].End] - Before[At];
        ++Users[Header];
      }
    }
  }
  for (auto [Cost, Count] : zip_equal(Costs, Users))
    Cost /= std::max(Count, 1U);
  return Costs;
}

void Planner::plan(Group Some, BitVector Parsed, std::deque<Step> Path) {
  if (Some.size() > 1)
    shareCommon(Some, Parsed, Path);
  std::vector<unsigned> Users(Names.size());
  const std::vector<std::uint64_t> Costs = averageCosts(Some, Parsed, Users);
  auto Saving = [&](unsigned Header) {
    return Users[Header] < 2 ? 0 : Costs[Header] * (Users[Header] - 1);
  };
  const size_t Count = Some.size();
  // The users of the header that saves most get a branch of their own.
  while (Path.size() < MostSteps && !Names.empty()) {
    unsigned Best = 0;
    for (const unsigned Header : seq<unsigned>(Names.size()))
      Best = Saving(Header) > Saving(Best) ? Header : Best;
    if (Saving(Best) < TokensPerStep || Users[Best] == Count)
      break;
    const auto Branch = std::ranges::stable_partition(
        Some, [&](const Member *Each) { return !Each->Movable[Best]; });
    for (const Member *Each : Branch)
      for (const unsigned Header : Each->Movable.set_bits())
        Users[Header] -= !Parsed[Header];
    plan({Branch.begin(), Branch.end()}, Parsed, Path);
    Some.erase(Branch.begin(), Branch.end());
  }
  for (const Member *Each : Some)
    Into.Routes.push_back({Each->Unit, Path});
}

void HeaderPlan::add(ArrayRef<std::pair<size_t, const Inclusions *>> Units) {
  Planner(*this, Units).plan();
}

} // namespace mpitidy::tool
