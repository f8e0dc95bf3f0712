#include "checks/support/runner/Coverage.h"

namespace mpitidy::checks {

using engine::Object;

/// Where a value that the run knows nothing of came from.
static std::string sourceOf(const engine::Argument &Given) {
  const ir::Node *Origin = Given.Holds.Origin;
  if (Origin && Origin->is(ir::NodeKind::Call) && Origin->Callee &&
      !Origin->Callee->IsDefined)
    return "returned by '" + Origin->Callee->Name + "', which is out of view";
  const ir::Node *Part = &Given.Source->unconverted();
  while (Part->is(ir::NodeKind::Index))
    Part = &Part->operand(0).unconverted();
  if (Part->is(ir::NodeKind::Load))
    Part = &Part->operand(0);
  if (Part->is(ir::NodeKind::Member) || (Part->Var && Part->Var->IsGlobal))
    return "in a member or a global that is set elsewhere";
  if (!Part->Var)
    return "in a table, or computed out of view";
  return Part->Var->Slot < Part->Owner->ParameterCount
             ? "a parameter with no caller in view"
             : "copied from elsewhere, or different on different paths";
}

static std::string whySizeIsUnknown(const engine::Footprint &Touched) {
  const Object *Target = Touched.Memory.Target;
  if (!Touched.Memory.Available.isLost())
    return "";
  return Target && !Target->is(Object::Kind::Foreign)
             ? "resized out of view, or different on different paths"
             : sourceOf(*Touched.Buffer);
}

void Coverage::observe(const engine::MpiCall &Reached) {
  // Each unit counts its own calls.
  if (Reached.Site.Owner->IsImported)
    return;
  Sites.insert(Reached.Site.Where.Begin);
  for (const engine::Footprint &Each : Reached.footprints()) {
    if (Each.Matters == engine::Significance::None)
      continue;
    auto [Entry, IsNew] =
        Buffers.try_emplace({Reached.Site.Where.Begin, Each.Buffer->Index});
    Gaps &Why = Entry->second;
    if (IsNew)
      Why = {"behind a void pointer", whySizeIsUnknown(Each),
             Each.TypeHandle ? sourceOf(*Each.TypeHandle) : ""};
    if (Each.Memory.Element)
      Why.Element.clear();
    if (!Each.Memory.Available.isLost())
      Why.Size.clear();
    if (Each.Type && (Each.Type->Basic || Each.Type->Map))
      Why.Datatype.clear();
  }
}

void Coverage::addTo(engine::Statistics &Stats, const ir::Module &Unit) const {
  std::set<ir::Position> Written;
  for (const ir::Node &Each : Unit.nodes())
    if (Each.is(ir::NodeKind::MpiCall) && !Each.Owner->IsImported)
      Written.insert(Each.Where.Begin);
  Stats["call sites"] += Written.size();
  Stats["call sites reached"] += Sites.size();
  auto Count = [&](const char *Known, const char *Unknown,
                   const std::string &Why) {
    Stats[Known] += Why.empty();
    if (!Why.empty())
      ++Stats[Unknown + Why];
  };
  for (const auto &[Place, Why] : Buffers) {
    ++Stats["buffers"];
    Count("buffers of known element type",
          "unknown element type: ", Why.Element);
    Count("buffers of known size", "unknown size: ", Why.Size);
    Count("buffers with a known datatype", "unknown datatype: ", Why.Datatype);
  }
}

} // namespace mpitidy::checks
