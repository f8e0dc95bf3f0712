#include "lib/engine/events/TypeFit.h"

#include "lib/engine/Limits.h"
#include "lib/mpi/Target.h"

namespace mpitidy::engine {

using ir::TypeKind;
using mpi::Content;

static std::int64_t scalarSize(const mpi::Constant &Basic) {
  return Basic.Holds == Content::Complex ? Basic.Size / 2 : Basic.Size;
}

bool isLaidOutAs(const mpi::Constant &Basic, const ir::Type &Scalar) {
  bool IsReal = Basic.Holds == Content::Real || Basic.Holds == Content::Complex;
  return scalarSize(Basic) == Scalar.Size &&
         (IsReal ? Scalar.is(TypeKind::Real) : Scalar.isIntegral());
}

const mpi::Constant *datatypeOf(const ir::Type &Scalar) {
  const mpi::Constant *Named = mpi::datatypeFor(Scalar.Name);
  if (!Named || Named->Size != Scalar.Size)
    Named = mpi::datatypeFor(Scalar.CanonicalName);
  return Named ? &mpi::laidOutAs(*Named, Scalar) : nullptr;
}

static std::optional<TypeConflict::Kind>
compare(const mpi::Constant &Basic, const Leaf &There, std::int64_t Within) {
  if (!There.Ty)
    return Basic.Holds == Content::Bytes || Basic.Size == 1
               ? std::nullopt
               : std::optional(TypeConflict::Kind::Misplaced);
  switch (There.Ty->Kind) {
  case TypeKind::List:
  case TypeKind::Owner:
    return TypeConflict::Kind::Indirect;
  case TypeKind::Pointer:
    // An address may be sent as bytes or as a number, for its own process to
    // use later.
    if (Basic.Holds == Content::Bytes)
      return std::nullopt;
    return TypeConflict::Kind::Indirect;
  case TypeKind::Bool:
  case TypeKind::Integer:
  case TypeKind::Real:
    if (Basic.Holds == Content::Bytes)
      return std::nullopt;
    if (Within != There.Begin)
      return TypeConflict::Kind::Misplaced;
    return isLaidOutAs(Basic, *There.Ty)
               ? std::nullopt
               : std::optional(TypeConflict::Kind::OtherType);
  default:
    return std::nullopt;
  }
}

std::optional<TypeConflict> findTypeConflict(const mpi::TypeMap &Map,
                                             std::int64_t Count,
                                             const ir::Type &Enclosing,
                                             std::int64_t Offset,
                                             std::int64_t Limit) {
  if (Enclosing.Size <= 0 || Map.trueEnd() > limits::DatatypeOffset ||
      Map.trueBegin() < -limits::DatatypeOffset ||
      std::abs(Map.extent()) > limits::DatatypeOffset)
    return std::nullopt;
  std::optional<TypeConflict> Found;
  int Leaves = 0;
  auto Visit = [&](const mpi::TypeMap::Run &Next) {
    std::int64_t Step = scalarSize(*Next.Basic);
    std::int64_t End =
        std::min(Limit, Next.Offset + Next.Count * Next.Basic->Size);
    for (std::int64_t At = std::max<std::int64_t>(Next.Offset, 0);
         Next.Offset >= 0 && At < End && Step > 0 &&
         ++Leaves < limits::Leaves;) {
      std::int64_t Within = At % Enclosing.Size;
      Leaf There = leafAt(Enclosing, Within);
      if (std::optional<TypeConflict::Kind> Is =
              compare(*Next.Basic, There, Within)) {
        Found = TypeConflict{*Is, Next.Basic, There, At};
        return false;
      }
      // The rest of an array of scalars agrees as its first does.
      if (There.RunEnd - There.RunBegin == Enclosing.Size &&
          !Enclosing.is(TypeKind::Record))
        break;
      At += std::max(Step, (There.RunEnd - Within) / Step * Step);
    }
    return ++Leaves < limits::Leaves;
  };
  // Elements that touch are one run, however many they are.
  if (Map.size() == Map.extent()) {
    mpi::TypeMap::Run Only;
    int Runs = 0;
    Map.forEachRun(Offset, [&](const mpi::TypeMap::Run &Next) {
      Only = Next;
      return ++Runs < 2;
    });
    if (Runs == 1) {
      Only.Count *= std::min(Count, limits::DatatypeOffset /
                                        std::max<std::int64_t>(Map.size(), 1));
      Visit(Only);
      return Found;
    }
  }
  for (std::int64_t Index = 0;
       Index < std::min(Count, limits::ElementsExamined) && !Found; ++Index)
    Map.forEachRun(Offset + Index * Map.extent(), Visit);
  return Found;
}

std::optional<TypeConflict> findTypeConflict(const MpiCall &Reached,
                                             const Footprint &Touched) {
  const Region &In = Touched.Memory;
  if (!In.Enclosing || Touched.Matters == Significance::None)
    return std::nullopt;
  std::int64_t Limit =
      (In.Available + In.Phase).constant().value_or(Interval::Infinity);
  // What lies beyond the buffer is a matter of size, but its first element is
  // of the wrong type even if there is no room for one.
  Limit = std::max(Limit, In.Phase + 1);
  bool IsUniform = !In.Enclosing->is(TypeKind::Record);
  llvm::SmallVector<Block, 1> Blocks(Touched.Blocks);
  if (!Touched.IsComplete)
    Blocks.push_back({{}, {}, Touched.Type});
  for (const Block &Each : Blocks) {
    if (!Each.Type || Each.Type->Anchor)
      continue;
    mpi::TypeMap::Ref Map = Each.Type->Map;
    std::int64_t Count = Reached.leastOf(Each.Count);
    if (!Map && Each.Type->Basic && !Each.Type->HasAddresses &&
        (IsUniform || Each.Type->TrueBegin == 0)) {
      Map = mpi::TypeMap::predefined(*Each.Type->Basic);
      Count = 1;
    }
    // A displacement in extents keeps the alignment of the elements, but one in
    // bytes may not.
    std::optional<std::int64_t> Start = Each.Offset.constant();
    bool InBytes = Touched.Rule->Form == mpi::Transfer::Shape::VaryingTypes;
    if (!Map || (!Start && !IsUniform && InBytes))
      continue;
    std::int64_t Offset = InBytes && !IsUniform ? *Start : 0;
    if (Offset < 0 || Offset > limits::DatatypeOffset)
      continue;
    if (auto Found = findTypeConflict(*Map, Count, *In.Enclosing,
                                      In.Phase + Offset, Limit))
      return Found;
  }
  return std::nullopt;
}

} // namespace mpitidy::engine
