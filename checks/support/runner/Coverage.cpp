#include "checks/support/runner/Coverage.h"

#include <set>

namespace mpitidy::checks {

using engine::Block;
using engine::Footprint;
using engine::MpiCall;
using engine::Object;
using mpi::Role;
using Fact = CallSite::Fact::Kind;

constexpr llvm::StringLiteral NeverTogether =
    "no run of all ranks brought it to its partners";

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

/// Whether each block certainly lies within the buffer, or one certainly does
/// not.
static bool areBoundsDecided(const MpiCall &Reached, const Footprint &Touched) {
  const engine::Region &In = Touched.Memory;
  if (In.Available.isLost())
    return false;
  auto Fits = [&](const Block &Each) {
    return Reached.range(In.Available - Each.end()).Low >= 0;
  };
  auto Exceeds = [&](const Block &Each) {
    return Reached.exceeds(Each.end(), In.Available, Each.bytes());
  };
  return (Touched.IsComplete && llvm::all_of(Touched.Blocks, Fits)) ||
         llvm::any_of(Touched.Blocks, Exceeds);
}

static bool hasKnownDatatype(const Footprint &Touched) {
  auto IsKnown = [](const engine::Datatype *Type) {
    return Type && (Type->Basic || Type->Map);
  };
  return IsKnown(Touched.Type) ||
         (Touched.IsComplete && !Touched.Blocks.empty() &&
          llvm::all_of(Touched.Blocks,
                       [&](const Block &Each) { return IsKnown(Each.Type); }));
}

/// Whether the run has seen the start of each request that the call is given.
static bool knowsRequests(const MpiCall &Reached,
                          const engine::Argument &Given) {
  const std::vector<engine::Operand> All = Reached.handles(Given);
  return !All.empty() && llvm::all_of(All, [&](const engine::Operand &Each) {
    const engine::Resource *Request = Reached.resource(Each.Holds);
    return (Request && Request->MadeBy) || Reached.predefined(Each.Holds);
  });
}

/// Records a fact of one state. A fact that an earlier state knew costs
/// nothing, and the first state that lacks one gives the reason.
static void learn(CallSite &Site, Fact About, llvm::StringRef Argument,
                  llvm::function_ref<bool()> IsKnown,
                  llvm::function_ref<std::string()> Why) {
  if (CallSite::Fact *Earlier = Site.find(About, Argument); !Earlier)
    Site.Facts.push_back({About, Argument.str(), IsKnown() ? "" : Why()});
  else if (!Earlier->Gap.empty() && IsKnown())
    Earlier->Gap.clear();
}

static void learnOfBuffer(CallSite &Site, const MpiCall &Reached,
                          const Footprint &Touched) {
  const llvm::StringRef Name = Touched.Buffer->Formal->Name;
  auto IsDecided = [&] { return areBoundsDecided(Reached, Touched); };
  auto IsNumber = [](const Block &Each) {
    return Each.Count.constant().has_value();
  };
  learn(
      Site, Fact::ElementType, Name,
      [&] { return Touched.Memory.Element != nullptr; },
      [] { return "behind a void pointer"; });
  learn(
      Site, Fact::Size, Name,
      [&] { return !Touched.Memory.Available.isLost(); },
      [&] { return whySizeIsUnknown(Touched); });
  if (Touched.Count)
    learn(
        Site, Fact::Count, Name,
        [&] {
          return (Touched.IsComplete &&
                  llvm::all_of(Touched.Blocks, IsNumber)) ||
                 IsDecided();
        },
        [&] { return sourceOf(*Touched.Count); });
  if (Touched.TypeHandle)
    learn(
        Site, Fact::Datatype, Name, [&] { return hasKnownDatatype(Touched); },
        [&] { return sourceOf(*Touched.TypeHandle); });
  learn(Site, Fact::Bounds, Name, IsDecided,
        [] { return "the amount cannot be compared with the size"; });
}

static bool needsMatching(const mpi::Procedure &Called) {
  // The receive that is given the message stands for a matched probe.
  return Called.Kind == mpi::Family::Collective ||
         (Called.Kind == mpi::Family::PointToPoint &&
          Called.Does != mpi::Effect::MatchedProbe &&
          (Called.find(Role::Source) || Called.find(Role::Destination)));
}

void Coverage::observe(const MpiCall &Reached) {
  CallSite &Site = Seen[&Reached.Site];
  for (const Footprint &Each : Reached.footprints())
    if (Each.Matters != engine::Significance::None)
      learnOfBuffer(Site, Reached, Each);
  for (const engine::Argument &Each : Reached.arguments()) {
    const mpi::Parameter &Formal = *Each.Formal;
    if (llvm::is_contained({Role::Source, Role::Destination, Role::Root},
                           Formal.Is) &&
        Formal.Use == mpi::Access::In)
      learn(
          Site, Fact::Partner, Formal.Name,
          [&] { return Each.Holds.constant().has_value(); },
          [&] { return sourceOf(Each); });
    else if ((Formal.Is == Role::Request || Formal.Is == Role::Requests) &&
             Formal.Use != mpi::Access::Out)
      learn(
          Site, Fact::Request, Formal.Name,
          [&] { return knowsRequests(Reached, Each); },
          [] { return "made out of view, or in a loop of unknown length"; });
  }
  if (!std::exchange(Site.IsReached, true) && needsMatching(Reached.Called))
    Site.Facts.push_back({Fact::Matching, "", NeverTogether.str()});
}

void Coverage::observe(const engine::World &Finished) {
  const engine::Traffic *Exchanged = Finished.Exchanged;
  if (!Exchanged)
    return;
  // Elsewhere, code that the run lacks may be the partner.
  const bool IsAllInView = Exchanged->IsWholeProgram &&
                           !Exchanged->CountIsInvalid &&
                           !Exchanged->AbandonedBecause &&
                           !Exchanged->HasUnseenCalls && !Finished.IsPartial;
  using Progress = engine::Operation::Progress;
  for (const engine::Operation &Each : Exchanged->Operations) {
    CallSite &Site = Seen[&Each.site()];
    CallSite::Fact *Matching = Site.find(Fact::Matching, "");
    if (!Matching)
      Matching = &Site.Facts.emplace_back(
          CallSite::Fact{Fact::Matching, "", NeverTogether.str()});
    if (Each.State == Progress::Matched ||
        (Each.State == Progress::Pending && IsAllInView))
      Matching->Gap.clear();
    else if (Matching->Gap == NeverTogether && !Each.HiddenBecause.empty())
      Matching->Gap = Each.HiddenBecause;
  }
}

static void countBuffers(const CallSite &Site, engine::Statistics &Stats) {
  auto Count = [&](const char *Known, const char *Unknown,
                   const std::string &Why) {
    Stats[Known] += Why.empty();
    if (!Why.empty())
      ++Stats[Unknown + Why];
  };
  for (const CallSite::Fact &Each : Site.Facts) {
    if (Each.About == Fact::ElementType) {
      ++Stats["buffers"];
      Count("buffers of known element type",
            "unknown element type: ", Each.Gap);
    } else if (Each.About == Fact::Size) {
      Count("buffers of known size", "unknown size: ", Each.Gap);
    } else if (Each.About == Fact::Datatype) {
      Count("buffers with a known datatype", "unknown datatype: ", Each.Gap);
    }
  }
}

Coverage::Sites Coverage::conclude(const ir::Module &Unit,
                                   engine::Statistics &Stats) const {
  Sites All;
  for (const auto &[Call, Site] : Seen)
    if (!Call->Implicit)
      All[{Call->Where.Begin, Call->Name}].add(Site);
  for (const ir::Node &Each : Unit.nodes())
    if (Each.is(ir::NodeKind::MpiCall) && !Each.Implicit)
      All[{Each.Where.Begin, Each.Name}].IsOwn |= !Each.Owner->IsImported;
  std::set<ir::Position> Written;
  std::set<ir::Position> Reached;
  for (const auto &[At, Site] : All) {
    if (!Site.IsOwn)
      continue;
    Written.insert(At.first);
    if (Site.IsReached)
      Reached.insert(At.first);
    countBuffers(Site, Stats);
  }
  Stats["call sites"] += Written.size();
  Stats["call sites reached"] += Reached.size();
  return All;
}

} // namespace mpitidy::checks
