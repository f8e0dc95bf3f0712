#include "lib/engine/runtime/Datatypes.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::Meaning;
using mpi::Role;
using mpi::TypeMap;

/// Takes the size and the bounds from the map, and keeps the traits of the
/// symbolic ones.
static void setMap(Datatype &Type, TypeMap::Ref Map) {
  if (!Map) {
    // A negative size comes from illegal arguments.
    if (Type.Size.constant().value_or(0) < 0)
      Type.Size = Type.Extent = Type.TrueEnd = {};
    return;
  }
  Type.Map = std::move(Map);
  Type.Size = Integer(Type.Map->size()).with(Type.Size.traits());
  Type.Extent = Integer(Type.Map->extent()).with(Type.Extent.traits());
  if (Type.Anchor)
    return;
  Type.LowerBound = Type.Map->lowerBound();
  Type.TrueBegin = Type.Map->trueBegin();
  Type.TrueEnd = Integer(Type.Map->trueEnd()).with(Type.TrueEnd.traits());
}

const Datatype *Datatypes::predefined(const mpi::Constant *Named) {
  if (Named->Handle != mpi::HandleKind::Datatype ||
      Named->Means == Meaning::Null)
    return nullptr;
  const Datatype *&Known = Predefined[Named];
  if (!Known) {
    Datatype &Made = All.emplace_back();
    Made.Predefined = Made.Basic = Named;
    setMap(Made, TypeMap::predefined(*Named));
    Known = &Made;
  }
  return Known;
}

static void repeat(Datatype &Type, const Datatype &Old, const Integer &Count,
                   const Integer &Length, const Integer &Stride) {
  Type.Size = Count * Length * Old.Size;
  // Strides and extents that are not numbers are taken to run forwards.
  if (Stride.constant().value_or(0) >= 0 &&
      Old.Extent.constant().value_or(0) >= 0) {
    Integer Last = (Count - 1) * Stride + (Length - 1) * Old.Extent;
    Type.LowerBound = Old.LowerBound;
    Type.Extent = Last + Old.Extent;
    Type.TrueBegin = Old.TrueBegin;
    Type.TrueEnd = Last + Old.TrueEnd;
  }
  if (Count.constant() && Length.constant() && Stride.constant())
    setMap(Type, TypeMap::strided(*Count.constant(), *Length.constant(),
                                  *Stride.constant(), Old.Map));
}

/// The map's blocks, if all are known. Offsets are in units of `Unit` bytes.
static std::optional<std::vector<TypeMap::Block>>
blocksOf(const Memory &Heap, Datatype &Type,
         llvm::ArrayRef<Datatype::Member> Members, const Integer &Unit) {
  if (Members.empty())
    return std::nullopt;
  const Symbol *Anchor = Members.front().Offset.Holds.number().anchor();
  std::vector<TypeMap::Block> Blocks;
  for (const Datatype::Member &Each : Members) {
    Integer Offset = Each.Offset.Holds.number() * Unit;
    Type.HasAddresses |=
        !Offset.constant() || !Each.Type || Each.Type->HasAddresses;
    bool IsPlaced =
        Anchor ? Offset.anchor() == Anchor : Offset.constant().has_value();
    std::optional<std::int64_t> Length = Each.Length.Holds.constant();
    if (IsPlaced && Length && Each.Type && !Each.Type->Anchor)
      Blocks.push_back({Offset.constantPart(), *Length, Each.Type->Map});
  }
  if (Blocks.size() != Members.size())
    return std::nullopt;
  Type.Anchor = Anchor ? Heap.objectAt(*Anchor) : nullptr;
  return Blocks;
}

/// The blocks of an indexed or a struct datatype; empty if one is out of view.
static std::vector<Datatype::Member> membersOf(const MpiCall &Made) {
  std::vector<Operand> Offsets =
      Made.entries(*Made.argument(Role::Displacements));
  auto Column = [&](Role Many, Role One) {
    const Argument *Array = Made.argument(Many);
    return Array ? Made.entries(*Array)
                 : std::vector<Operand>(Offsets.size(), *Made.argument(One));
  };
  std::vector<Operand> Lengths = Column(Role::BlockLengths, Role::BlockLength);
  std::vector<Operand> Types = Column(Role::Datatypes, Role::OldType);
  std::vector<Datatype::Member> Members;
  if (Lengths.size() == Offsets.size() && Types.size() == Offsets.size())
    for (auto [Length, Offset, Handle] : llvm::zip(Lengths, Offsets, Types))
      Members.push_back({Length, Offset, Handle, Made.datatype(Handle.Holds)});
  return Members;
}

static Meaning meaningOf(const Value &Given) {
  return Given.Named ? Given.Named->Means : Meaning::Other;
}

static void cutSubarray(Datatype &Type, const Datatype &Old,
                        const MpiCall &Made) {
  std::vector<Operand> Sizes = Made.entries(*Made.argument(Role::Sizes));
  std::vector<Operand> Parts = Made.entries(*Made.argument(Role::SubSizes));
  std::vector<Operand> Starts = Made.entries(*Made.argument(Role::Starts));
  Meaning Order = meaningOf(Made.argument(Role::Order)->Holds);
  if (Sizes.empty() || Parts.size() != Sizes.size() ||
      Starts.size() != Sizes.size() || Order == Meaning::Other)
    return;
  std::vector<TypeMap::SubarrayDimension> Dimensions;
  Integer Stride = Old.Extent;
  Type.LowerBound = 0;
  Type.Size = Old.Size;
  Type.TrueBegin = Old.TrueBegin;
  Type.TrueEnd = Old.TrueEnd;
  for (std::size_t Step = 0; Step < Sizes.size(); ++Step) {
    std::size_t At = Order == Meaning::OrderC ? Sizes.size() - 1 - Step : Step;
    Integer Size = Sizes[At].Holds.number();
    Integer Part = Parts[At].Holds.number();
    Integer Start = Starts[At].Holds.number();
    Type.Size = Type.Size * Part;
    Type.TrueBegin = Type.TrueBegin + Start * Stride;
    Type.TrueEnd = Type.TrueEnd + (Start + Part - 1) * Stride;
    Type.Extent = Stride = Stride * Size;
    if (Size.constant() && Part.constant() && Start.constant())
      Dimensions.push_back(
          {*Size.constant(), *Part.constant(), *Start.constant()});
  }
  if (Dimensions.size() != Sizes.size())
    return;
  setMap(Type, TypeMap::subarray(Dimensions, Meaning::OrderFortran, Old.Map));
  if (Old.Map && !Type.Map)
    Type.Size = Type.Extent = Type.TrueBegin = Type.TrueEnd = {};
}

static void distribute(Datatype &Type, const Datatype &Old,
                       const MpiCall &Made) {
  std::vector<std::int64_t> Sizes = Made.constants(*Made.argument(Role::Sizes));
  std::vector<std::int64_t> Grid = Made.constants(*Made.argument(Role::Grid));
  std::vector<Operand> Ways = Made.entries(*Made.argument(Role::Distributions));
  std::vector<Operand> Blocks =
      Made.entries(*Made.argument(Role::DistributionArguments));
  std::optional<std::int64_t> Rank = Made.number(Role::GridRank).constant();
  std::vector<TypeMap::DistributedDimension> Dimensions;
  for (auto [Size, Processes, Way, Block] :
       llvm::zip(Sizes, Grid, Ways, Blocks)) {
    bool IsDefault = Block.Holds.means(Meaning::DistributeDefault) ||
                     Way.Holds.means(Meaning::DistributeNone);
    if (Way.Holds.Named && (IsDefault || Block.Holds.constant() > 0))
      Dimensions.push_back({Size, meaningOf(Way.Holds),
                            IsDefault ? 0 : *Block.Holds.constant(),
                            Processes});
  }
  if (Rank && !Sizes.empty() && Dimensions.size() == Sizes.size())
    setMap(Type, TypeMap::distributed(
                     Dimensions, *Rank,
                     meaningOf(Made.argument(Role::Order)->Holds), Old.Map));
}

static void resize(Datatype &Type, const Datatype &Old, const MpiCall &Made) {
  Type.Size = Old.Size;
  Type.TrueBegin = Old.TrueBegin;
  Type.TrueEnd = Old.TrueEnd;
  Type.Anchor = Old.Anchor;
  Type.LowerBound = Made.number(Role::LowerBound);
  Type.Extent = Made.number(Role::Extent);
  Type.GivenExtent = *Made.argument(Role::Extent);
  if (Type.LowerBound.constant() && Type.Extent.constant())
    setMap(Type, TypeMap::resized(Old.Map, *Type.LowerBound.constant(),
                                  *Type.Extent.constant()));
}

/// Fills in a datatype that has one old type.
static void derive(Datatype &Type, const Datatype &Old, const MpiCall &Made,
                   const Memory &Heap) {
  Type.Basic = Old.Basic;
  Type.BasicSource =
      Old.Predefined ? *Made.argument(Role::OldType) : Old.BasicSource;
  Type.Struct = Old.Struct;
  Type.HasAddresses = Old.HasAddresses;
  Effect Does = Made.Called.Does;
  if (Old.Anchor && Does != Effect::TypeResized)
    return;
  bool InBytes =
      Does == Effect::TypeByteVector || Does == Effect::TypeByteIndexed;
  Type.UsesBytes = Old.UsesBytes || InBytes || Does == Effect::TypeResized;
  Integer Unit = InBytes ? 1 : Old.Extent;
  switch (Does) {
  case Effect::TypeContiguous:
    repeat(Type, Old, 1, Made.number(Role::Length), 0);
    return;
  case Effect::TypeVector:
  case Effect::TypeByteVector:
    repeat(Type, Old, Made.number(Role::Length), Made.number(Role::BlockLength),
           Made.number(Role::Stride) * Unit);
    return;
  case Effect::TypeSubarray:
    cutSubarray(Type, Old, Made);
    return;
  case Effect::TypeDarray:
    distribute(Type, Old, Made);
    return;
  case Effect::TypeResized:
    resize(Type, Old, Made);
    return;
  default: {
    std::vector<Datatype::Member> Members = membersOf(Made);
    Type.HasAddresses |= Members.empty() && InBytes;
    if (auto Blocks = blocksOf(Heap, Type, Members, Unit))
      setMap(Type, TypeMap::indexed(*Blocks));
  }
  }
}

const Datatype *Datatypes::construct(const MpiCall &Made) {
  Effect Does = Made.Called.Does;
  if (Does < Effect::TypeDup || Does > Effect::TypeResized)
    return nullptr;
  const Argument *Given = Made.argument(Role::OldType);
  const Datatype *Old = Given ? Made.datatype(Given->Holds) : nullptr;
  if (Does == Effect::TypeDup && Old)
    return Old;
  Datatype &Type = All.emplace_back();
  Type.Constructor = &Made.Site;
  if (Made.number(Role::Length) == 0 && Does <= Effect::TypeStruct) {
    setMap(Type, TypeMap::indexed({}));
  } else if (Does == Effect::TypeStruct) {
    Type.Struct = &Type;
    Type.Members = membersOf(Made);
    Type.HasAddresses = Type.Members.empty();
    if (auto Blocks = blocksOf(Heap, Type, Type.Members, 1))
      setMap(Type, TypeMap::structure(*Blocks));
  } else if (Old) {
    derive(Type, *Old, Made, Heap);
  }
  return &Type;
}

} // namespace mpitidy::engine
