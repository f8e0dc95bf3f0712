// A check's description of a fault, beyond the text that the user sees.

#ifndef MPITIDY_CHECKS_SUPPORT_API_FAULT_H
#define MPITIDY_CHECKS_SUPPORT_API_FAULT_H

#include "checks/support/api/Finding.h"
#include "lib/engine/events/Path.h"
#include "lib/engine/symbolic/Integer.h"
#include "lib/mpi/Constant.h"

namespace mpitidy::checks {

/// The evidence on which the claim of a fault rests.
enum class Basis : std::uint8_t {
  /// The state of the run at the fault, and so the path that led there.
  Run,
  /// A property of a handle that any unknown condition on the way may have
  /// tested, such as the kind of a communicator.
  TestableProperty,
  /// An earlier call from which the fault follows, whatever path led to that.
  EarlierCall,
  /// The messages in view. Unseen code may add to them.
  IncompleteTraffic,
  /// One order of arrival, in a world for which another order is free of it.
  ArrivalOrder,
  /// A test of the rank, without a world that shows the ranks together.
  RankTest,
  /// The program's text, without a run.
  Text,
};

/// How a fault shows itself.
enum class Symptom : std::uint8_t {
  /// An argument, the data or the state of a resource is wrong.
  Misuse,
  /// A message or a collective finds no partner.
  NoPartner,
};

/// The relation of a fault to the number of processes.
enum class SizeRelation : std::uint8_t {
  Unknown,
  /// The code computes both sides of the conflict from the communicator's size,
  /// so it is written for any process count.
  ComputedFromSize,
  /// The call names more ranks than the communicator has.
  NeedsMoreRanks,
  /// The code is right for two processes and wrong for more.
  WrongBeyondTwo,
};

/// The effect of a fix, which its edits do not show.
enum class FixEffect : std::uint8_t {
  /// The fix may change messages, and any code that reads the edited values.
  Any,
  /// The fix rewrites a call, which still sends and receives the same data.
  KeepsMessages,
  /// The fix adds room or a guarantee that no correct program can notice.
  OnlyAdds,
  /// A receive that had room for the old count has room for the new.
  LowersCount,
  /// A list gets elements where it had only capacity.
  FillsList,
};

/// The states of the call for which a fix is known to be right.
enum class FixScope : std::uint8_t {
  /// Only the states that have the fault.
  FaultyStates,
  /// Also the states of other inputs and process counts.
  AnyInput,
  /// Also the states that are free of the fault in the same run.
  AnyState,
};

/// The facts about a fault's edits that the review of fixes needs.
struct FixFacts {
  FixEffect Effect = FixEffect::Any;
  FixScope Suits = FixScope::FaultyStates;
  /// The address of a handle or a list whose state the fix changes, or null.
  const ir::Node *Changes = nullptr;
  /// The datatype that the fix gives the call, if that is the change.
  const mpi::Constant *NewDatatype = nullptr;
  /// The fix follows from the sizes of the buffer's types.
  bool AssumesSizes = false;
};

/// A finding in one state of the program. The policy decides whether it is
/// reported, and the review of fixes whether its fix is safe.
struct Fault : Finding {
  Basis RestsOn = Basis::Run;
  Symptom Shows = Symptom::Misuse;
  SizeRelation Size = SizeRelation::Unknown;
  /// The position of the wrong argument; empty if the whole call is wrong.
  std::optional<unsigned> BlamedArgument;
  /// The MPI call to blame, for a fault between ranks or in a function's text.
  const ir::Node *BlamedCall = nullptr;
  /// For a fault between ranks: the calls that lead to that one.
  engine::Place BlamedPlace;
  /// The earlier statement that causes it, if other faults may share the cause.
  const ir::Node *Cause = nullptr;
  /// The amount by which a need exceeds what is present, if that is a number.
  std::optional<std::int64_t> Excess;
  FixFacts Repair;

  /// Does nothing if `At` is nowhere.
  Fault &note(ir::Range At, std::string Text);
  /// Offers the one evident repair. Does nothing if there are no edits.
  Fault &fix(std::string Does, ir::Edits Edits, FixEffect Has = FixEffect::Any,
             const ir::Node *Changes = nullptr);
  /// Offers one repair among several. Does nothing if there are no edits.
  Fault &suggest(std::string Does, ir::Edits Edits);
  /// If the warning is at the first of `Calls` and that is in a wrapper, moves
  /// it to the call of the wrapper, which is what the user must change.
  Fault &blameCaller(const engine::Place &Calls);
  /// Records that `Needed` exceeds `Present`.
  Fault &figures(const engine::Integer &Needed, const engine::Integer &Present);
  /// Sets `Size` to `ComputedFromSize` if `Holds`.
  Fault &computedFromSize(bool Holds);
};

} // namespace mpitidy::checks

#endif
