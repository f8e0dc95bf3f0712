#include "checks/support/api/Drawing.h"

namespace mpitidy::checks {

unsigned Timeline::add(Step Next) {
  Steps.push_back(std::move(Next));
  return Steps.size() - 1;
}

void Timeline::link(Link::Kind Is, unsigned From, unsigned To) {
  if (Is == Link::Kind::Mismatch || Is == Link::Kind::Race)
    Steps[From].Is = Steps[To].Is = Mark::AtFault;
  if (From != To)
    Links.push_back({Is, From, To});
}

Timeline Timeline::race(Step First, Step Second) {
  Timeline Drawn{.Steps = {std::move(First), std::move(Second)}};
  Drawn.link(Link::Kind::Race, 0, 1);
  return Drawn;
}

} // namespace mpitidy::checks
