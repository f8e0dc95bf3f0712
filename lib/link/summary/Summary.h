// What the rest of a project needs to know of a unit without its bodies.

#ifndef MPITIDY_LIB_LINK_SUMMARY_SUMMARY_H
#define MPITIDY_LIB_LINK_SUMMARY_SUMMARY_H

#include "lib/link/summary/HandleUse.h"
#include "lib/link/summary/Terms.h"
#include "lib/mpi/Procedure.h"

#include "llvm/ADT/BitmaskEnum.h"

namespace mpitidy::link {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What code may do or has. A function has the traits of its callees too.
enum class Trait : std::uint32_t {
  None = 0,
  /// It calls MPI for more than the time or an abort.
  CallsMpi = 1U << 0U,
  /// It calls MPI for more than that and a communicator's rank or size.
  Communicates = 1U << 1U,
  CallsCollective = 1U << 2U,
  Initializes = 1U << 3U,
  Finalizes = 1U << 4U,
  StartsSession = 1U << 5U,
  /// It may end the program, or throw.
  MayExit = 1U << 6U,
  /// It calls code out of view that may communicate.
  CallsUnknown = 1U << 7U,
  /// It calls a library that keeps its messages to itself.
  CallsLibrary = 1U << 8U,
  WritesAnything = 1U << 9U,
  /// It stores a pointer or a handle that it has found in memory.
  CopiesPointers = 1U << 10U,
  CopiesHandles = 1U << 11U,
  Frees = 1U << 12U,
  HasTasks = 1U << 13U,
  /// Its rank may decide a branch or a partner.
  UsesRank = 1U << 14U,
  NamesThreadMultiple = 1U << 15U,
  NamesErrorsReturn = 1U << 16U,
  NamesUndefined = 1U << 17U,
  NamesTagLimit = 1U << 18U,
  NamesThreadFunneled = 1U << 19U,
  NamesThreadSerialized = 1U << 20U,
  /// It starts threads or tasks, or waits for or excludes them.
  UsesThreads = 1U << 21U,
  /// It queues work on a GPU, or waits for that.
  UsesDevice = 1U << 22U,
  LLVM_MARK_AS_BITMASK_ENUM(UsesDevice)
};

/// What a function does with a pointer or a handle that it is given.
enum class Use : std::uint8_t {
  None = 0,
  /// It writes the target other than by the name of a field.
  Written = 1U << 0U,
  /// It keeps a copy.
  Captured = 1U << 1U,
  Freed = 1U << 2U,
  LLVM_MARK_AS_BITMASK_ENUM(Freed)
};

struct Argument {
  TermId Value = 0;
  /// An index in `UnitSummary::Targets`: the holders in what it points to. It
  /// is 0 for anything but a pointer through which something can be written.
  std::uint32_t Target = 0;
};

struct CallSummary {
  enum class Kind : std::uint8_t {
    /// A function that the user's own code declares.
    Declared,
    /// One from a system header.
    System,
    /// One whose model stands for the call unless the project defines it.
    Modelled,
    Virtual,
    /// The function is not called here, but its address is taken.
    AddressTaken,
  };

  ir::SymbolId Callee = 0;
  Kind Is = Kind::Declared;
  std::vector<Argument> Arguments;
  /// The known parts of the conditions under which it is made, or 0.
  TermId Guard = 0;
  bool IsConditional = false;
  /// The function cannot return without making the call.
  bool IsCertain = false;
  /// The source does not spell it, as for a destructor.
  bool IsImplicit = false;
  /// It is given a handle or a function.
  bool MayJoinMessages = false;
};

/// A write to a holder.
struct Assignment {
  Slot To;
  TermId Address = 0;
  TermId Value = 0;
  /// As for a term that loads it.
  std::uint8_t Width = 0;
  bool IsConditional = false;
};

/// A value that a function gives its caller.
struct Output {
  /// 0 for the result, or one more than the parameter that points to it.
  unsigned Through = 0;
  TermId Value = 0;
};

/// What the parts of one collective operation have in common.
struct CollectiveKey {
  /// The `idOf` its base name.
  std::uint64_t Procedure = 0;
  /// For a reduction: one more than the identities of its operation and its
  /// datatype, or 0 where that is no constant.
  std::uint32_t Op = 0;
  std::uint32_t Datatype = 0;

  /// Whether the two calls could be parts of one operation.
  [[nodiscard]] bool mayPairWith(const CollectiveKey &Other) const {
    auto Agree = [](std::uint32_t A, std::uint32_t B) {
      return !A || !B || A == B;
    };
    return Procedure == Other.Procedure && Agree(Op, Other.Op) &&
           Agree(Datatype, Other.Datatype);
  }
  /// Its bit in a set of procedures that may claim to contain too much.
  [[nodiscard]] std::uint64_t bit() const {
    return std::uint64_t{1} << (Procedure % 64);
  }
};

/// `Call` must be a call of a collective.
CollectiveKey keyOf(const ir::Node &Call);

/// A collective, a send or a receive.
struct Operation {
  /// Its procedure is 0 for a message.
  CollectiveKey Collective;
  /// As for a call.
  TermId Guard = 0;
  bool Sends = false;
  /// Empty unless it is a literal.
  std::optional<std::int64_t> Tag;
};

struct FunctionSummary {
  ir::SymbolId Symbol = 0;
  /// A hash that the copies of one definition in several units share.
  std::uint64_t Origin = 0;
  /// One that the instantiations of one text share too.
  std::uint64_t Text = 0;
  std::vector<ir::SymbolId> Implements;
  bool IsEntry = false;
  bool IsStartup = false;
  /// See `ir::Function::IsImported`.
  bool IsImported = false;
  /// Its own unit shows that it has something to check.
  bool IsChecked = false;
  /// It cannot return without ending the program or throwing.
  bool NeverReturns = false;
  /// It returns `void *` or `char *`, and is given nothing to write to.
  bool MayAllocate = false;
  /// It is short, and hands some parameter to the one MPI procedure it uses.
  bool IsThin = false;
  /// Set if all that it does is one MPI call with its own parameters.
  ir::Model Forwards;
  Trait Traits = Trait::None;
  std::uint32_t Nodes = 0;
  /// The steps that running its own nodes is likely to take.
  std::uint32_t Cost = 0;
  std::vector<Use> Parameters;
  std::vector<HolderId> Writes;
  std::vector<CallSummary> Calls;
  std::vector<Assignment> Assignments;
  std::vector<Output> Outputs;
  std::vector<Operation> Operations;
  /// The buffers that it sums or gathers, and those that a collective fills
  /// alike at all ranks.
  std::vector<Argument> Pooled;
  std::vector<Argument> Agreed;
};

struct GlobalSummary {
  ir::SymbolId Symbol = 0;
  /// Its initialiser's value, if that is a constant of MPI.
  TermId FirstValue = 0;
};

/// A holder whose address is kept, so that a write through any pointer to such
/// a scalar may change it; or one that an initialiser gives a value of its own.
struct Exposure {
  HolderId Holder = 0;
  /// `AnyInteger` or its like; 0 for an initialiser.
  HolderId As = 0;

  auto operator<=>(const Exposure &) const = default;
};

struct UnitSummary {
  ir::SourceLanguage WrittenIn = ir::SourceLanguage::C;
  Terms Table;
  std::vector<std::vector<HolderId>> Targets{{}};
  /// The functions that it defines, and the globals that it initialises.
  std::vector<FunctionSummary> Functions;
  std::vector<GlobalSummary> Globals;
  std::vector<Exposure> Exposed;
  std::vector<HandleUse> Handles;
  /// Virtual functions, each with an overrider that the unit only declares.
  std::vector<std::pair<ir::SymbolId, ir::SymbolId>> Overriders;
  /// The functions whose address an initialiser takes.
  std::vector<ir::SymbolId> InTables;
  /// The values of MPI's constants, by their index in `mpi::constants()`.
  std::map<unsigned, std::int64_t> Constants;
  /// Those that hold for all its functions.
  Trait Traits = Trait::None;
  /// It has something to check that is in no function.
  bool IsChecked = false;
};

/// The module's ids must be assigned.
UnitSummary summarize(const ir::Module &Unit);

/// The bytes are for one build of mpi-tidy, like those of a stored module.
std::string encode(const UnitSummary &Summary);
UnitSummary decodeSummary(llvm::StringRef Bytes);

} // namespace mpitidy::link

#endif
