// Describes each MPI procedure and its use of its arguments.

#ifndef MPITIDY_LIB_MPI_PROCEDURE_H
#define MPITIDY_LIB_MPI_PROCEDURE_H

#include "lib/mpi/Constant.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mpitidy::mpi {

enum class Role : std::uint8_t {
  Other,

  // The parts of a `Transfer`.
  Buffer,
  Count,
  Counts,
  /// The displacements of the indexed and struct constructors too.
  Displacements,
  /// Also the datatype that a procedure asks about, commits or frees.
  Datatype,
  Datatypes,

  /// The communicator whose ranks the other arguments name.
  Comm,
  Window,
  File,
  Group,
  Op,
  Request,
  Requests,
  Status,
  Statuses,

  Root,
  /// A rank or `MPI_PROC_NULL`; the target of a one-sided call too.
  Destination,
  /// A rank, `MPI_PROC_NULL` or `MPI_ANY_SOURCE`.
  Source,
  /// A rank of `Comm` and nothing else.
  Rank,
  /// Ranks of `Group`.
  Ranks,
  /// A rank of another communicator than `Comm`.
  RemoteRank,
  SendTag,
  /// A tag or `MPI_ANY_TAG`.
  ReceiveTag,
  Color,
  Key,

  /// The number of entries in argument arrays, of blocks in a datatype, or of
  /// dimensions. Never negative.
  Length,
  BlockLength,
  BlockLengths,
  Stride,
  OldType,
  LowerBound,
  Extent,
  Sizes,
  SubSizes,
  Starts,
  Order,
  Distributions,
  DistributionArguments,
  /// Processes along each dimension.
  Grid,
  /// The number of processes that `Grid` divides.
  ProcessCount,
  /// The rank in `Grid` whose part a distributed array describes.
  GridRank,
  Periods,
  Coordinates,
  Direction,
  /// For each node of a graph, the number of edges up to its last.
  GraphIndex,

  /// A size in bytes. Never negative.
  Bytes,
  DisplacementUnit,
  TargetDisplacement,
  /// A position from the start of a file's view. Never negative.
  FileOffset,
  /// The `MPI_MODE_…` bits with which a file is opened.
  AccessMode,
  /// The byte of a file at which its view begins.
  ViewStart,
  /// The bytes of a packed buffer that are used up. The call advances it.
  Position,
  /// The key of an attribute.
  Keyval,
  /// A function that MPI calls when it copies or deletes an attribute.
  AttributeCallback,
  /// Memory whose address is taken.
  Location,
  /// An output whose meaning follows from the `Effect` or its handle type.
  Result,
  SecondResult,
  /// The output that says whether a test or a probe has succeeded.
  Flag,
  /// The `MPI_MODE_…` bits of a window's synchronisation.
  Assertion,
  /// A partition of a request; the first and the last, if there are two.
  Partition,
};

enum class Access : std::uint8_t { In, Out, InOut };

/// How an argument is passed in the C binding.
enum class Passing : std::uint8_t {
  Value,
  /// The address of one scalar, handle or status.
  Reference,
  Array,
  /// A string.
  Text,
  /// A data buffer, or any other untyped address or function.
  Untyped,
};

/// The type of the entries of an array, or of the target of a reference.
enum class Entry : std::uint8_t {
  Other,
  Int,
  /// `MPI_Aint`, `MPI_Count` or `MPI_Offset`.
  Wide,
  Handle,
  Status,
  /// The `void *` that is really a `void **`.
  Pointer,
};

/// The kind of integer that the Fortran bindings take for a parameter.
enum class IntegerKind : std::uint8_t {
  /// The parameter is no integer there.
  None,
  /// Handles and logicals have this kind too.
  Default,
  Address,
  Offset,
  Count,
};

/// How many entries MPI reads or writes in an array or a string.
struct Length {
  enum class Rule : std::uint8_t {
    Unknown,
    /// The number that the argument at `Index` is or points to, times `Factor`.
    Argument,
    /// One for each process of `Comm`; of its remote group, if it has one.
    Processes,
    /// One for each process of the local group of `Comm`.
    LocalProcesses,
    InNeighbors,
    OutNeighbors,
    /// One for each dimension of the Cartesian `Comm`.
    Dimensions,
    /// One for each node or edge of the graph of `Comm`, or for each neighbour
    /// of `Rank` in it.
    GraphNodes,
    GraphEdges,
    GraphNeighbors,
    /// One for each of `Requests` that is active.
    ActiveRequests,
    /// One for each value of the entries' type that `Datatype` was made from.
    Contents,
    /// The constant `Limit`.
    Named,
  };

  Rule By = Rule::Unknown;
  unsigned Index = 0;
  unsigned Factor = 1;
  const Constant *Limit = nullptr;
  /// The argument is only the array's capacity, and MPI may use less.
  bool IsCapacity = false;
  /// The number of entries that MPI does use, if the capacity allows.
  Rule Used = Rule::Unknown;
  /// In C, a terminator follows that many characters.
  bool ExcludesTerminator = false;
};

struct Parameter {
  llvm::StringRef Name;
  Role Is = Role::Other;
  Access Use = Access::In;
  Passing Passed = Passing::Value;
  Entry Entries = Entry::Other;
  /// The kind of the handle or handles, however they are passed.
  HandleKind Handle = HandleKind::None;
  /// An `MPI_Aint`, `MPI_Count` or `MPI_Offset`, however it is passed.
  bool IsWide = false;
  /// Versions of the standard differ, and some have a plain integer here.
  bool MayBeNarrow = false;
  IntegerKind FortranKind = IntegerKind::None;
  /// Fortran takes a logical where C takes an integer.
  bool IsLogical = false;
  /// The Fortran bindings lack this parameter.
  bool IsOnlyInC = false;
  /// The program must free or complete the handle that it gets here.
  bool IsOwned = false;
  /// The null handle is legal here; for an array of numbers, a null pointer.
  bool MayBeNull = false;
  /// The argument matters at the root alone.
  bool RootOnly = false;
  /// MPI goes on using what it points to after the call returns.
  bool IsKept = false;
  Length Needs;
};

/// One buffer, with the arguments that say which of its bytes MPI touches.
struct Transfer {
  enum class Flow : std::uint8_t {
    Send,
    Receive,
    /// Read and then written: `MPI_Sendrecv_replace`.
    Both,
    /// Sent at the root and received elsewhere.
    Broadcast,
  };
  enum class Shape : std::uint8_t {
    /// `Count` elements; `Count` bytes if there is no datatype.
    Single,
    /// `Count` elements for each peer, one block after another.
    PerPeer,
    /// `Counts[i]` elements at `Displacements[i]` extents, for each peer.
    Varying,
    /// `Counts[i]` of `Datatypes[i]` at `Displacements[i]` bytes.
    VaryingTypes,
    /// The sum of `Counts`.
    SumOfCounts,
    /// `Counts[rank]`.
    OwnCount,
    /// `Count` elements for each of `Role::Length` partitions.
    Partitioned,
  };
  enum class InPlace : std::uint8_t { Never, AtRoot, Everywhere };

  Flow Moves = Flow::Send;
  Shape Form = Shape::Single;
  /// Who the peers are, for the shapes that have them.
  Length::Rule Peers = Length::Rule::Unknown;
  /// Where this buffer may be `MPI_IN_PLACE`.
  InPlace MayBeInPlace = InPlace::Never;
  /// The count is only the most that may arrive or be used.
  bool IsCapacity = false;
  /// The buffer is not used at rank 0: the result of `MPI_Exscan`.
  bool UnusedAtFirstRank = false;

  // Indices in `Procedure::Parameters`. `Count` and `Datatype` name arrays for
  // the shapes that take arrays.
  unsigned Buffer = 0;
  /// Absent where it is always 1.
  std::optional<unsigned> Count;
  std::optional<unsigned> Displacements;
  std::optional<unsigned> Datatype;
  /// The `Source` or `Destination`; `MPI_PROC_NULL` there cancels the transfer.
  std::optional<unsigned> Partner;
  std::optional<unsigned> Tag;
};

/// The behaviour of a procedure that the roles of its arguments do not tell.
enum class Effect : std::uint8_t {
  None,
  Init,
  Finalize,
  Abort,
  QueryThread,
  ReadClock,
  InfoSet,
  InfoDelete,
  CommRank,
  CommSize,
  CommRemoteSize,
  CommTestInter,
  CommDup,
  CommSplit,
  /// Makes a communicator with a remote group.
  IntercommCreate,
  CartCreate,
  CartShift,
  /// The two `Length` arguments count the sources and the destinations.
  GraphCreateAdjacent,
  CartCoords,
  DimsCreate,
  GetAddress,
  AddressAdd,
  AddressDifference,
  /// Allocates `Bytes` and stores the address through the `Entry::Pointer`.
  Allocate,
  /// Frees the handle that it is given by reference, and nulls it.
  FreeHandle,
  TypeCommit,
  TypeDup,
  TypeContiguous,
  /// Strides and displacements count extents here…
  TypeVector,
  TypeIndexed,
  /// …and bytes here. The indexed ones take `BlockLength` or `BlockLengths`.
  TypeByteVector,
  TypeByteIndexed,
  TypeStruct,
  TypeSubarray,
  TypeDarray,
  TypeResized,
  TypeSize,
  /// These answer in `LowerBound` and `Extent`, either of which may be absent.
  TypeExtent,
  TypeTrueExtent,
  /// `Result` is a number that is never negative.
  Measure,
  /// Likewise, unless it is `MPI_UNDEFINED`.
  MeasureOrUndefined,
  KeyvalCreate,
  AttributeSet,

  Initialized,
  Finalized,
  SessionInit,

  CommGroup,
  GroupSize,
  GroupRank,
  /// These take `Ranks`, or else `Length` ranges of three numbers.
  GroupInclude,
  GroupExclude,
  GroupUnion,
  GroupIntersection,
  GroupDifference,
  /// Makes a communicator of the processes in `Group`.
  CommCreate,
  /// Makes a communicator of the same processes, with a topology.
  GraphCreate,
  CartSub,
  CartRank,
  CartDimensions,
  /// A reduction over the ranks up to the caller's.
  Scan,

  /// A send that completes only once its receive is posted…
  SynchronousSend,
  /// …or whether that is posted or not. Other sends may do either.
  BufferedSend,
  Probe,
  /// A probe that takes the message, for the receive that is given its handle.
  MatchedProbe,
  GetCount,
  /// These read and write `Procedure::StatusMember`.
  StatusGet,
  StatusSet,
  /// The buffer is held by the call's communicator or session, or else by the
  /// process.
  BufferAttach,
  BufferDetach,
  /// The halves of a split collective. The file holds the buffer between them.
  SplitBegin,
  SplitEnd,
  FreeMemory,
  /// Packs or unpacks in the machine's own representation.
  Pack,
  PackSize,
  /// The first `Datatype` is the etype, and the second the filetype.
  FileSetView,
  /// Moves the individual file pointer.
  FileSeek,
  FileResize,

  // With a `Flag`, these complete requests only if they set it.
  CompleteAll,
  CompleteAny,
  CompleteSome,
  /// Says whether requests are complete, and leaves them allocated.
  RequestStatus,
  /// A generalized request lives until this, even if it has been freed.
  GeneralizedComplete,
  Start,
  Cancel,
  PartitionReady,
  PartitionArrived,

  // A procedure without a `Destination` synchronises with every target.
  Fence,
  Lock,
  Unlock,
  Flush,
  AccessStart,
  AccessComplete,
  ExposurePost,
  /// With a `Flag`, it ends the epoch only if it sets that.
  ExposureWait,
};

enum class Family : std::uint8_t {
  Local,
  PointToPoint,
  Collective,
  OneSided,
  FileAccess,
};

enum class Mode : std::uint8_t { Blocking, Nonblocking, Persistent };

/// The virtual topology of a communicator.
enum class Topology : std::uint8_t { None, Cartesian, Graph, DistributedGraph };

/// The kind of communicator that a procedure needs.
enum class Requirement : std::uint8_t {
  None,
  Intra,
  Inter,
  AnyTopology,
  Cartesian,
  Graph,
  DistributedGraph,
};

struct Procedure {
  /// With `MPI_`, and with `_c` for a large-count form.
  std::string Name;
  /// The blocking, small-count form's name: `MPI_Reduce` for `MPI_Ireduce_c`.
  llvm::StringRef BaseName;
  Family Kind = Family::Local;
  Mode Runs = Mode::Blocking;
  Effect Does = Effect::None;
  /// Every process of its communicator, window or file must make the call, in
  /// the same order.
  bool IsCollective = false;
  /// No process returns before all have made the call, if it moves any data.
  bool Synchronizes = false;
  /// The procedure may be called before `MPI_Init` and after `MPI_Finalize`.
  bool WorksAnytime = false;
  /// In the tool interface, a null pointer declines a result.
  bool IsForTools = false;
  /// The call may copy or delete attributes, which runs their callbacks.
  bool RunsAttributeCallbacks = false;
  /// The source and the tag may be `MPI_ANY_SOURCE` and `MPI_ANY_TAG`.
  bool TakesWildcards = true;
  /// The call accesses a file at the pointer that all its processes share.
  bool UsesSharedPointer = false;
  Requirement Requires = Requirement::None;
  /// The topology of the communicator that it makes; `None` for a duplicate.
  Topology Makes = Topology::None;
  /// `MPI_SOURCE`, `MPI_TAG` or `MPI_ERROR`.
  llvm::StringRef StatusMember;
  bool IsLargeCount = false;
  bool HasLargeCountForm = false;
  /// The procedure dates from MPI-1, so Fortran takes only default integers.
  bool HasOnlyDefaultIntegers = false;
  bool IsVariadic = false;
  /// The result is an error code.
  bool ReturnsError = true;
  Retirement Retired;
  llvm::SmallVector<Parameter, 0> Parameters;
  llvm::SmallVector<Transfer, 0> Transfers;

  /// Returns the index of the first parameter with this role.
  [[nodiscard]] std::optional<unsigned> find(Role Wanted) const;
};

/// Knows the `PMPI_` and `_c` forms too. Null for any other name. Safe to call
/// from several threads.
const Procedure *findProcedure(llvm::StringRef Name);

/// The name of the form that takes wide counts, and of the one that sends and
/// receives in one buffer, with the prefix of `Name`; empty if there is none.
std::string largeCountForm(llvm::StringRef Name);
std::string replacingForm(llvm::StringRef Name);

/// The procedure that frees a handle of this kind, or null.
const Procedure *findFreeing(HandleKind Kind);

/// The name of every form of every procedure, sorted, without the `PMPI_` ones.
std::vector<llvm::StringRef> procedureNames();

} // namespace mpitidy::mpi

#endif
