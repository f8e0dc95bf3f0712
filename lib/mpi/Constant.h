// The named constants of MPI, and what the predefined datatypes hold.

#ifndef MPITIDY_LIB_MPI_CONSTANT_H
#define MPITIDY_LIB_MPI_CONSTANT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace mpitidy::mpi {

enum class HandleKind : std::uint8_t {
  None,
  Comm,
  Datatype,
  Op,
  Group,
  Request,
  Window,
  File,
  Info,
  Errhandler,
  Message,
  Session,
};

/// The rules for all the handles of one kind.
struct HandleType {
  HandleKind Kind = HandleKind::None;
  /// The name of the type in C and in `mpi_f08`, such as `MPI_Comm`.
  llvm::StringRef Name;
  /// The word for it in a message, such as "communicator".
  llvm::StringRef Noun;
  /// The struct that it points to in Open MPI.
  llvm::StringRef OpenMpi;
  /// A program leaks such a handle if it makes one and never releases it.
  bool MustBeReleased = true;
};

/// Has one entry for each kind but `None`.
llvm::ArrayRef<HandleType> handleTypes();
/// `Kind` must not be `None`.
const HandleType &handleType(HandleKind Kind);

/// Returns the noun for the kind, or "value" for `None`.
llvm::StringRef describe(HandleKind Kind);

/// The constants that the engine and the checks tell apart.
enum class Meaning : std::uint8_t {
  Other,
  /// The null handle of its kind.
  Null,
  CommWorld,
  CommSelf,
  InPlace,
  Bottom,
  /// `MPI_STATUS_IGNORE`, `MPI_BUFFER_AUTOMATIC` and other stand-ins for an
  /// array.
  Ignore,
  ProcNull,
  AnySource,
  AnyTag,
  Root,
  Undefined,
  OrderC,
  OrderFortran,
  DistributeBlock,
  DistributeCyclic,
  DistributeNone,
  DistributeDefault,
  NoOp,
  Replace,
  /// `MPI_LB` and `MPI_UB`.
  LowerBound,
  UpperBound,
  /// `MPI_MODE_NOPRECEDE` and `MPI_MODE_NOSUCCEED`.
  NoPrecede,
  NoSucceed,
  // The modes in which a file is opened.
  ReadOnly,
  WriteOnly,
  ReadWrite,
  Create,
  Exclusive,
  Append,
  Sequential,
  DisplacementCurrent,
  /// A class that a call need not return as it is: the code may say more.
  ErrorClass,
  ThreadMultiple,
  ErrorsReturn,
  /// `MPI_TAG_UB`.
  TagLimit,
  // The reductions that the engine computes.
  Sum,
  Product,
  Minimum,
  Maximum,
  LogicalAnd,
  LogicalOr,
};

/// The kind of data that a predefined datatype covers.
enum class Content : std::uint8_t {
  /// Not a datatype, or one that covers nothing.
  None,
  /// `MPI_BYTE` and `MPI_PACKED`: anything.
  Bytes,
  /// Text: `MPI_CHAR`, `MPI_WCHAR`, `MPI_CHARACTER`.
  Character,
  Signed,
  Unsigned,
  Logical,
  Real,
  Complex,
  /// A value and an index, for `MPI_MINLOC` and `MPI_MAXLOC`.
  Pair,
};

enum class Language : std::uint8_t { Any, C, Cxx, Fortran, Python };

/// How the standard has retired a procedure or a constant.
struct Retirement {
  /// The versions, such as "2.0"; empty if it has not happened.
  llvm::StringRef DeprecatedIn;
  llvm::StringRef RemovedIn;
  /// Empty if there is none.
  llvm::StringRef Replacement;
  /// Writing the replacement's name is the whole repair.
  bool RenameSuffices = false;

  explicit operator bool() const {
    return !DeprecatedIn.empty() || !RemovedIn.empty();
  }
};

struct Constant {
  llvm::StringRef Name;
  HandleKind Handle = HandleKind::None;
  Meaning Means = Meaning::Other;
  /// The constant's index in `constants()`. Synonyms share that of the first.
  unsigned Identity = 0;
  Retirement Retired;

  // For datatypes. Sizes are those of 64-bit Linux.
  Content Holds = Content::None;
  Language Binding = Language::Any;
  /// Bytes of data, without padding.
  std::int64_t Size = 0;
  std::int64_t Alignment = 1;
  /// The C type that it stands for, as Clang prints it, or empty.
  llvm::StringRef CType;
  /// For pairs: the datatypes of the value and the index.
  const Constant *First = nullptr;
  const Constant *Second = nullptr;

  /// For `MPI_MAX_…`: the smallest value that MPICH or Open MPI gives it.
  std::int64_t SmallestValue = 0;
};

llvm::ArrayRef<Constant> constants();

/// The retirement of all the names in namespace `MPI`.
constexpr Retirement CxxBindings{"2.2", "3.0", "the C binding"};

/// The datatype of mpi4py's pickled objects, which no header declares. One
/// element stands for an object that is small, and holds it if it is a number.
const Constant &pickleDatatype();

/// Null for a name that the model does not know.
const Constant *findConstant(llvm::StringRef Name);

/// The datatype for the type with this name (`unsigned long`, `int64_t`,
/// `MPI_Aint`, `std::complex<double>`, `real(8)`), or null.
const Constant *datatypeFor(llvm::StringRef TypeName);

} // namespace mpitidy::mpi

#endif
