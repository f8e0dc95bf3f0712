// What a check is given, and how it reports.

#ifndef MPITIDY_CHECKS_SUPPORT_API_CHECK_H
#define MPITIDY_CHECKS_SUPPORT_API_CHECK_H

#include "checks/support/api/Finding.h"
#include "lib/engine/events/Observer.h"

#include "llvm/Support/FormatVariadic.h"

#include <deque>

namespace mpitidy::checks {

/// What a fix does that its edits do not show.
enum class FixEffect : std::uint8_t {
  /// It may change messages, and whatever gets the values that it edits.
  Any,
  /// It rewrites a call, which sends and receives as before.
  KeepsMessages,
  /// It adds room or a guarantee that no right program can notice.
  OnlyAdds,
  /// A receive that had room for the old count has room for the new.
  LowersCount,
  /// A list gets elements where it had only capacity.
  FillsList,
};

/// A finding in one state of one call. Whether it is reported, and whether its
/// fix is safe, is settled when all states have been seen.
struct Fault : Finding {
  /// The argument that must matter for a state to count as free of this fault.
  unsigned Blamed = 0;
  /// The call is wrong whatever its arguments are.
  bool BlamesWholeCall = false;
  /// Both quantities in conflict come from the communicator's size.
  bool ClaimsAnyCount = false;
  /// A large enough world would cure it.
  bool IsAboutRanks = false;
  /// For a fault in the text: it is none with two processes.
  bool SuitsTwo = false;
  /// It follows from an earlier call, whatever was guessed on the way to that.
  bool IsFirm = false;
  /// The earlier call that is to blame, if other faults may follow from it too.
  const ir::Node *Cause = nullptr;
  /// For a fault between ranks or in the text: the call that it is laid on,
  /// whether the ranks fail to end well by it, and whether it is too unsure to
  /// be told.
  const ir::Node *Culprit = nullptr;
  bool Stalls = false;
  bool IsUncertain = false;
  /// The fix changes nothing in the states that are right as they are.
  bool FixSuitsAll = false;
  /// It adds a call that any state can take.
  bool FixOnlyAdds = false;
  /// By how much it is wrong, so that a count that would cure it is foreseen.
  std::optional<std::int64_t> Excess;
  FixEffect Effect = FixEffect::Any;
  /// The address of a handle or a list whose state the fix changes.
  const ir::Node *FixChanges = nullptr;
  /// The fix follows from the sizes of the buffer's types.
  bool FixAssumesSizes = false;
  /// The datatype that the fix gives the call, if that is the change.
  const mpi::Constant *NewDatatype = nullptr;

  Fault &note(ir::Range At, std::string Text);
  /// The evident repair. Does nothing if there are no edits.
  Fault &fix(std::string Does, ir::Edits Edits, FixEffect Has = FixEffect::Any,
             const ir::Node *Changes = nullptr);
  /// One repair among several.
  Fault &suggest(std::string Does, ir::Edits Edits);
  /// Records that `Needed` exceeds `Present`.
  Fault &figures(const engine::Integer &Needed, const engine::Integer &Present);
};

class Reporter {
public:
  explicit Reporter(const ir::Syntax &Language) : Language(Language) {}

  Fault &warn(ir::Range Where, std::string Message);
  /// Warns at the call.
  Fault &warn(const engine::MpiCall &Reached, const engine::Argument &Blamed,
              std::string Message);

  /// Warns at a call that the state of a resource forbids, and notes the call
  /// that brought that about.
  Fault &warn(const engine::MpiCall &Reached, const engine::Argument &Blamed,
              std::string Message, const engine::Status &Cause,
              std::string Note);

  const ir::Syntax &Language;
  llvm::StringRef Check;
  std::deque<Fault> Faults;
};

#define CALL_CHECK(Name, Function, Sharing)                                    \
  void Function(const engine::MpiCall &Call, Reporter &Report);
#define ACCESS_CHECK(Name, Function)                                           \
  void Function(const engine::RemotePointerUse &Access, Reporter &Report);
#define RESOURCE_CHECK(Name, Function)                                         \
  void Function(const engine::ResourceFault &Misuse, Reporter &Report);
#define TRAFFIC_CHECK(Name, Function)                                          \
  void Function(const engine::Traffic &Exchanged, Reporter &Report);
#define DIVERGENCE_CHECK(Name, Function)                                       \
  void Function(const engine::DivergentCollective &Divergent, Reporter &Report);
#define TEXT_CHECK(Name, Checker)                                              \
  void Checker(const ir::Function &Owner, Reporter &Report);
#define SOURCE_CHECK(Name, Function)                                           \
  void Function(const ir::Module &Unit, Reporter &Report);
#include "checks/Checks.def"

} // namespace mpitidy::checks

#endif
