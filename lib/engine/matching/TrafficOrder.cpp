#include "lib/engine/matching/TrafficOrder.h"

namespace mpitidy::engine {

using Kind = Operation::Kind;

void TrafficOrder::follow(int Rank, const Agent &Running) {
  Ranks[Rank].Running = &Running;
}

void TrafficOrder::begin(Operation &Made) {
  Process &Own = Ranks[Made.Rank];
  Made.Began = Exchanged.Ordering.step(*Own.Running);
  Own.Open.push_back(&Made);
}

void TrafficOrder::end(const Operation &Made) {
  Process &Own = Ranks[Made.Rank];
  Ends.emplace_back(&Made, Exchanged.Ordering.step(*Own.Running));
  std::erase(Own.Open, &Made);
}

void TrafficOrder::endAny(int Rank) {
  for (const Operation *Each : std::exchange(Ranks[Rank].Open, {}))
    end(*Each);
  passOpaque(Rank);
}

void TrafficOrder::passOpaque(int Rank) {
  Exchanged.Ordering.passOpaque(*Ranks[Rank].Running);
}

/// Whether it cannot end before some other rank has come.
static bool waitsForOthers(const Operation &Made) {
  return !Made.is(Kind::Send) ||
         Made.Called->Does == mpi::Effect::SynchronousSend;
}

/// Whether one part of a collective cannot end before another has begun.
static bool dependsOn(const Operation &Own, const Operation &Other) {
  const mpi::Procedure &Called = *Own.Called;
  if (Called.Does == mpi::Effect::Scan)
    return Own.Among->placeOf(Other.Rank) < Own.Among->placeOf(Own.Rank);
  if (Called.Kind != mpi::Family::Collective || !Own.Peer)
    return true;
  const bool Gathers =
      Called.Parameters[Called.Transfers.back().Buffer].RootOnly;
  return Own.Peer == (Gathers ? Own.Rank : Other.Rank);
}

void TrafficOrder::conclude(bool IsMatchingSure) {
  HappensBefore &Order = Exchanged.Ordering;
  auto IsMatched = [](const Operation &Made) {
    return Made.State == Operation::Progress::Matched;
  };
  // An agent cannot be given an event in its past, so each has a proxy for the
  // opaque events that signal, and one for those that wait.
  std::map<std::pair<Agent, bool>, Agent> Proxies;
  auto ProxyOf = [&](Agent By, bool Waits) {
    const auto [Entry, IsNew] = Proxies.try_emplace({By, Waits});
    if (IsNew)
      Entry->second = Order.addAgent();
    return Entry->second;
  };
  for (const Operation &Each : Exchanged.Operations) {
    if (IsMatched(Each) && IsMatchingSure)
      continue;
    const Agent Proxy = ProxyOf(Each.Began.By, /*Waits=*/false);
    Order.order(Each.Began, Order.step(Proxy));
    Order.passOpaque(Proxy);
  }
  for (auto [Each, Ended] : Ends) {
    if (!waitsForOthers(*Each))
      continue;
    if (!IsMatched(*Each) || !IsMatchingSure) {
      const Agent Proxy = ProxyOf(Ended.By, /*Waits=*/true);
      Order.passOpaque(Proxy);
      Order.order(Order.step(Proxy), Ended);
    }
    if (!IsMatched(*Each))
      continue;
    if (Each->Partner)
      Order.order(Each->Partner->Began, Ended);
    else
      for (const Operation *Other : Each->At->Parts)
        if (Other != Each && dependsOn(*Each, *Other))
          Order.order(Other->Began, Ended);
  }
}

} // namespace mpitidy::engine
