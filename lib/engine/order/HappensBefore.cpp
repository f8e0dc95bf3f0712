#include "lib/engine/order/HappensBefore.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

Agent HappensBefore::addAgent() {
  Agents.emplace_back();
  return Agents.size() - 1;
}

Agent HappensBefore::fork(Agent Parent) {
  const Agent Child = addAgent();
  await(Child, Parent);
  return Child;
}

Event HappensBefore::step(Agent By) { return {By, ++Agents[By].Events}; }

void HappensBefore::order(Event Before, Event After) {
  Agents[Before.By].Edges.emplace(Before.Index, After);
  Reached.clear();
}

void HappensBefore::passOpaque(Agent By) {
  const Event Next = step(By);
  Agents[By].Opaque.push_back(Next.Index);
}

const HappensBefore::Frontier &HappensBefore::reachedFrom(Event Start) const {
  const Timeline &Own = Agents[Start.By];
  const auto Next = Own.Edges.lower_bound(Start.Index);
  Start.Index = Next == Own.Edges.end() ? ~0U : Next->first;
  const auto [Entry, IsNew] = Reached.try_emplace(Start);
  Frontier &First = Entry->second;
  for (std::vector<Event> Work(IsNew, Start); !Work.empty();) {
    const Event At = Work.back();
    Work.pop_back();
    unsigned &Known = First.try_emplace(At.By, ~0U).first->second;
    if (At.Index >= Known)
      continue;
    const auto &Edges = Agents[At.By].Edges;
    // The earliest edge goes last, so that it is followed first.
    llvm::append_range(
        Work, llvm::make_second_range(llvm::reverse(llvm::make_range(
                  Edges.lower_bound(At.Index), Edges.lower_bound(Known)))));
    Known = At.Index;
  }
  return First;
}

bool HappensBefore::precedes(Event Before, Event After) const {
  if (Before.By == After.By)
    return Before.Index <= After.Index;
  const Frontier &First = reachedFrom(Before);
  const auto Found = First.find(After.By);
  return Found != First.end() && Found->second <= After.Index;
}

/// An opaque event after `Before` may signal one before `After`, unless that
/// one is known to come first.
bool HappensBefore::mayPrecede(Event Before, Event After) const {
  if (precedes(Before, After))
    return true;
  std::vector<Event> Signals;
  std::vector<Event> Waits;
  for (Agent By = 0; By < Agents.size(); ++By) {
    const std::vector<unsigned> &Opaque = Agents[By].Opaque;
    const auto Signal = llvm::partition_point(
        Opaque, [&](unsigned Each) { return !precedes(Before, {By, Each}); });
    if (Signal != Opaque.end())
      Signals.push_back({By, *Signal});
    const auto Late = llvm::partition_point(
        Opaque, [&](unsigned Each) { return precedes({By, Each}, After); });
    if (Late != Opaque.begin())
      Waits.push_back({By, *std::prev(Late)});
  }
  return llvm::any_of(Signals, [&](Event Signal) {
    return llvm::any_of(Waits,
                        [&](Event Wait) { return !precedes(Wait, Signal); });
  });
}

bool HappensBefore::areConcurrent(Event One, Event Other) const {
  return !mayPrecede(One, Other) && !mayPrecede(Other, One);
}

} // namespace mpitidy::engine
