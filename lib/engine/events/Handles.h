// What the engine knows of the objects behind MPI's handles.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_HANDLES_H
#define MPITIDY_LIB_ENGINE_EVENTS_HANDLES_H

#include "lib/engine/events/Operand.h"
#include "lib/mpi/Procedure.h"
#include "lib/mpi/TypeMap.h"

#include <vector>

namespace mpitidy::engine {

/// Figures are in bytes, and lost where they are not known.
struct Datatype {
  /// One block of a struct datatype.
  struct Member {
    Operand Length;
    Operand Offset;
    Operand Handle;
    /// Null if unknown.
    const Datatype *Type = nullptr;
  };

  const mpi::Constant *Predefined = nullptr;
  /// The one predefined datatype that it is made of, if there is only one, and
  /// where that was named.
  const mpi::Constant *Basic = nullptr;
  Operand BasicSource;
  /// Null unless every argument of every constructor is a known number. With an
  /// `Anchor`, its offsets are from the start of that.
  mpi::TypeMap::Ref Map;
  Integer Size;
  Integer LowerBound;
  Integer Extent;
  Integer TrueBegin;
  Integer TrueEnd;

  const ir::Node *Constructor = nullptr;
  /// The struct datatype that it is, or that it repeats or resizes.
  const Datatype *Struct = nullptr;
  std::vector<Member> Members;
  /// The extent that it was given, if it was resized.
  std::optional<Operand> GivenExtent;
  /// If its displacements are absolute addresses in one object: that object.
  const Object *Anchor = nullptr;
  /// Some figure of it was given in bytes, and so suits only its basic type.
  bool UsesBytes = false;
  /// It may reach from a buffer into other objects.
  bool HasAddresses = false;

  /// Whether its elements fill their extent, so that blocks of it have no gaps.
  [[nodiscard]] bool isDense() const {
    return Size == Extent && Size == TrueEnd - TrueBegin;
  }
};

struct Communicator {
  enum class Kind : std::uint8_t { Unknown, Intra, Inter };

  Kind Is = Kind::Unknown;
  Integer Size;
  Integer Rank;
  /// The size of the group that the ranks in its calls name.
  Integer Peers;
  /// Its processes by their ranks in the run's world; empty if not known.
  std::vector<int> Members;
  /// The program has asked for its rank or its size.
  bool Asked = false;
  /// Once the program has asked, where `Is` is unknown: 1 on the paths where it
  /// is an intercommunicator, and 0 on the others.
  Integer IsInter;
  /// It may come from a session, and so outlive `MPI_Finalize`.
  bool MayBeOfSession = false;

  /// Empty if unknown.
  std::optional<mpi::Topology> Shape;
  /// For a Cartesian topology; `Grid` is empty unless all of it is known.
  Integer Dimensions;
  std::vector<Integer> Grid;
  std::vector<bool> Periodic;
  /// It is a part of a grid that is computed from the size.
  bool FitsAnyCount = false;
  Integer InDegree;
  Integer OutDegree;
  /// For a graph: see `mpi::Role::GraphIndex`. Empty unless all of it is known.
  std::vector<std::int64_t> GraphIndex;

  [[nodiscard]] std::vector<std::int64_t> coordinatesOf(std::int64_t Of) const;
  /// The rank `Steps` along a dimension, -1 beyond an open end, or nothing if
  /// that is not known.
  [[nodiscard]] std::optional<std::int64_t> neighbor(std::int64_t Dimension,
                                                     std::int64_t Steps) const;
};

} // namespace mpitidy::engine

#endif
