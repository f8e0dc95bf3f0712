#include "lib/engine/races/WindowOrder.h"

namespace mpitidy::engine {

WindowOrder::WindowOrder(WindowLog &Log, HappensBefore &Order) : Order(Order) {
  for (const Event Each : Log.Waits)
    Waits[Each.By].insert(Each.Index);
  for (LoggedWindow &Each : Log.Windows)
    pairEpochs(Each);
  orderLocks(Log.Locks);
}

/// An origin's n-th start that names a target pairs with that target's n-th
/// post that names the origin.
void WindowOrder::pairEpochs(LoggedWindow &Window) {
  std::map<std::pair<int, int>, std::deque<const GroupEpoch *>> Posts;
  for (const GroupEpoch &Each : Window.Epochs)
    if (Each.IsExposure && Each.Partners)
      for (const int Origin : *Each.Partners)
        Posts[{Each.Rank, Origin}].push_back(&Each);

  std::map<const GroupEpoch *, std::size_t> Completions;
  for (GroupEpoch &Start : Window.Epochs) {
    if (Start.IsExposure || !Start.Partners)
      continue;
    for (const int Target : *Start.Partners) {
      std::deque<const GroupEpoch *> &Open = Posts[{Target, Start.Rank}];
      if (Open.empty())
        continue;
      const GroupEpoch &Post = *Open.front();
      Open.pop_front();
      Start.Exposures[Target] = &Post;
      Order.order(Post.Opened, Start.Opened);
      if (Start.Closed && Post.Closed) {
        Order.order(*Start.Closed, *Post.Closed);
        ++Completions[&Post];
      }
    }
  }

  for (const GroupEpoch &Each : Window.Epochs) {
    const std::size_t Paired =
        Each.IsExposure ? Completions[&Each] : Each.Exposures.size();
    const std::optional<Event> Waiting =
        Each.IsExposure ? Each.Closed : Each.Opened;
    if (Waiting && (!Each.Partners || Paired < Each.Partners->size()))
      Waits[Waiting->By].insert(Waiting->Index);
  }
  // Data is not known to have arrived until the target has waited for it.
  for (WindowAccess &Each : Window.Accesses) {
    if (!Each.Started || !Each.Ended || Each.Fetches)
      continue;
    const auto Post = Each.Started->Exposures.find(Each.Target);
    if (Post == Each.Started->Exposures.end())
      continue;
    if (const std::optional<Event> Closed = Post->second->Closed) {
      Each.Ended = Each.Settled = *Closed;
      Each.Use.CompletedBy = Post->second->ClosedBy;
    }
  }
}

/// A rank that asks for a lock while another holds it gets it on its release.
void WindowOrder::orderLocks(const std::deque<LockEpoch> &Locks) {
  std::vector<std::pair<Event, Event>> Handovers;
  for (const LockEpoch &Holder : Locks) {
    if (!Holder.Released || !Holder.SpansCommunication)
      continue;
    for (const LockEpoch &Next : Locks)
      if (Holder.excludes(Next) &&
          Order.precedes(Holder.Acquired,
                         Next.Released.value_or(Next.Acquired)) &&
          !Order.precedes(Next.Acquired, Holder.Acquired))
        Handovers.emplace_back(*Holder.Released, Next.Acquired);
  }
  for (const auto &[Released, Acquired] : Handovers)
    Order.order(Released, Acquired);
}

bool WindowOrder::mayPrecede(const WindowAccess &Before,
                             const WindowAccess &After) const {
  assert(Before.Ended && "only an access that ends is compared");
  const Event Ended = Before.Ended.value_or(Before.By.At);
  const Event Began = After.By.At;
  if (Order.precedes(Ended, Began))
    return true;
  if (Order.precedes(Began, Ended))
    return false;
  // A wait that is over before the access has ended cannot be one for that.
  for (const auto &[By, Indices] : Waits) {
    const auto Late = std::ranges::partition_point(Indices, [&](unsigned Each) {
      return Order.precedes({By, Each}, Began);
    });
    if (Late != Indices.begin() &&
        !Order.precedes({By, *std::prev(Late)}, Before.Settled))
      return true;
  }
  // Opaque events cannot order the two if they leave any of their ends free.
  for (const Event One : {Before.By.At, Ended})
    for (const Event Other : {Began, After.Ended.value_or(Began)})
      if (Order.precedes(One, Ended) && Order.precedes(Began, Other) &&
          Order.areConcurrent(One, Other))
        return false;
  return true;
}

} // namespace mpitidy::engine
