// The engine's model of the objects behind MPI's handles.

#ifndef MPITIDY_LIB_ENGINE_EVENTS_HANDLES_H
#define MPITIDY_LIB_ENGINE_EVENTS_HANDLES_H

#include "lib/engine/events/Operand.h"
#include "lib/mpi/Procedure.h"
#include "lib/mpi/TypeMap.h"

#include <vector>

namespace mpitidy::engine {

/// Sizes and bounds are in bytes, and are lost where they are not known.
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
  /// `Anchor`, its offsets count from the start of that object.
  mpi::TypeMap::Ref Map;
  Integer Size;
  Integer LowerBound;
  Integer Extent;
  Integer TrueBegin;
  Integer TrueEnd;

  const ir::Node *Constructor = nullptr;
  /// The struct datatype that this one is, repeats or resizes; or null.
  const Datatype *Struct = nullptr;
  std::vector<Member> Members;
  /// The extent that it was given, if it was resized.
  std::optional<Operand> GivenExtent;
  /// If its displacements are absolute addresses in one object: that object.
  const Object *Anchor = nullptr;
  /// A stride, a displacement or an extent was given in bytes, which ties it to
  /// the size of its basic type.
  bool UsesBytes = false;
  /// The datatype may reach from a buffer into other objects.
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
  /// The number of processes that its calls can name: the size of the remote
  /// group, if it has one.
  Integer Peers;
  /// The processes, by their ranks in the run's world; empty if not known.
  std::vector<int> Members;
  /// Likewise those of its remote group.
  std::vector<int> Remote;
  /// The program has asked for its rank or its size.
  bool Asked = false;
  /// If `Is` is unknown and the program has tested it: a symbol that is 1 on
  /// the paths with an intercommunicator, and 0 on the others.
  Integer IsInter;
  /// The communicator may come from a session, and so outlive `MPI_Finalize`.
  bool MayBeOfSession = false;

  /// Empty if unknown.
  std::optional<mpi::Topology> Shape;
  /// For a Cartesian topology; `Grid` is empty unless all of it is known.
  Integer Dimensions;
  std::vector<Integer> Grid;
  std::vector<bool> Periodic;
  /// The communicator is a part of a grid whose shape is computed from the
  /// number of processes.
  bool FitsAnyCount = false;
  Integer InDegree;
  Integer OutDegree;
  /// For a graph: see `mpi::Role::GraphIndex`. Empty unless all of it is known.
  std::vector<std::int64_t> GraphIndex;
  /// For a graph: this rank's neighbours, by their ranks in it, if known.
  std::optional<std::vector<std::int64_t>> Sources;
  std::optional<std::vector<std::int64_t>> Destinations;

  [[nodiscard]] std::vector<std::int64_t> coordinatesOf(std::int64_t Of) const;
  /// The rank `Steps` along a dimension, -1 beyond an open end, or nothing if
  /// that is not known.
  [[nodiscard]] std::optional<std::int64_t> neighbor(std::int64_t Dimension,
                                                     std::int64_t Steps) const;
};

} // namespace mpitidy::engine

#endif
