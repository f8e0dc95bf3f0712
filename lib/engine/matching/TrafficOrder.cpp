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

void TrafficOrder::end(Operation &Made) {
  Process &Own = Ranks[Made.Rank];
  Ends.emplace_back(&Made, Exchanged.Ordering.step(*Own.Running));
  if (!Made.Ended)
    Made.Ended = Ends.back().second;
  std::erase(Own.Open, &Made);
}

void TrafficOrder::endAny(int Rank) {
  for (Operation *Each : std::exchange(Ranks[Rank].Open, {}))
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

void TrafficOrder::conclude(bool IsMatchingSure) {
  HappensBefore &Order = Exchanged.Ordering;
  auto IsMatched = [](const Operation &Made) {
    return Made.State == Operation::Progress::Matched;
  };
  // A partition is sent when it is marked ready, which is after the start.
  auto IsUnderstood = [&](const Operation &Made) {
    return IsMatchingSure && IsMatched(Made) &&
           Made.Over != Operation::Channel::Partitions;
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
    if (IsUnderstood(Each))
      continue;
    const Agent Proxy = ProxyOf(Each.Began.By, /*Waits=*/false);
    Order.order(Each.Began, Order.step(Proxy));
    Order.passOpaque(Proxy);
  }
  for (auto [Each, Ended] : Ends) {
    if (!waitsForOthers(*Each))
      continue;
    if (!IsUnderstood(*Each)) {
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
        if (Other != Each && Each->dependsOn(Other->Rank))
          Order.order(Other->Began, Ended);
  }
}

} // namespace mpitidy::engine
