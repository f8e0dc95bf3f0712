#include "checks/support/Coverage.h"

namespace mpitidy::checks {

void Coverage::observe(const engine::Call &Reached) {
  Sites.insert(Reached.Site.Where.Begin);
  for (const engine::Footprint &Each : Reached.footprints()) {
    if (Each.Matters == engine::Significance::None)
      continue;
    Known &Buffer = Buffers[{Reached.Site.Where.Begin, Each.Buffer->Index}];
    Buffer.Element |= Each.Memory.Element != nullptr;
    Buffer.Size |= !Each.Memory.Available.isLost();
    Buffer.Datatype |= Each.Type && (Each.Type->Basic || Each.Type->Map);
  }
}

void Coverage::addTo(engine::Statistics &Stats, const ir::Module &Unit) const {
  std::set<ir::Position> Written;
  for (const ir::Node &Each : Unit.Nodes)
    if (Each.is(ir::NodeKind::MpiCall))
      Written.insert(Each.Where.Begin);
  Stats["call sites"] += Written.size();
  Stats["call sites reached"] += Sites.size();
  for (const auto &[Place, Buffer] : Buffers) {
    ++Stats["buffers"];
    Stats["buffers of known element type"] += Buffer.Element;
    Stats["buffers of known size"] += Buffer.Size;
    Stats["buffers with a known datatype"] += Buffer.Datatype;
  }
}

} // namespace mpitidy::checks
