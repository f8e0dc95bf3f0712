// mpi-array-length: MPI uses more entries of an argument array than there are.

#include "checks/support/api/Check.h"
#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"
#include "checks/support/sizes/SuspectCounts.h"
#include "lib/engine/Limits.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using Rule = mpi::Length::Rule;

static Integer lengthOf(const MpiCall &Call, const Argument &Array) {
  Region In = Call.region(Array);
  return In.MemberRoom.isLost() ? In.Available : In.MemberRoom;
}

/// "'count' is 8", "the communicator has 4 processes".
static std::string describeNeed(const MpiCall &Call, const Argument &Array) {
  const mpi::Length &Needs = Array.Formal->Needs;
  Integer Needed = Call.entriesNeeded(Array);
  if (Needed.str().empty())
    return "MPI uses more";
  if (Needs.By == Rule::Argument && Needs.Factor == 1)
    return formatv("{0} is {1}", describe(Call.arguments()[Needs.Index]),
                   Needed.str());
  if (Needs.By == Rule::Processes || Needs.By == Rule::LocalProcesses)
    return "the communicator has " + quantity(Needed, "process", "processes");
  return "MPI uses " + Needed.str();
}

/// The length of the arrays that share one count, if all have the same and all
/// their entries are set.
static std::optional<std::int64_t> commonLength(const MpiCall &Call,
                                                unsigned Count) {
  std::optional<std::int64_t> Common;
  for (const Argument &Each : Call.arguments()) {
    const mpi::Length &Needs = Each.Formal->Needs;
    if (Needs.By != Rule::Argument || Needs.Index != Count || Each.Holds.Named)
      continue;
    if (!Each.entryType() || Call.region(Each).Offset != 0)
      return std::nullopt;
    std::optional<std::int64_t> Length =
        lengthOf(Call, Each)
            .exactlyDividedBy(Each.entryType()->Size * Needs.Factor)
            .constant();
    if (Length <= 0 || Length > engine::limits::ArgumentEntries ||
        (Common && Length != Common))
      return std::nullopt;
    for (std::int64_t Index = 0;
         Index < *Length && Each.Formal->Use != mpi::Access::Out; ++Index)
      if (Call.entry(Each, Index).Holds.is(Value::Kind::Uninitialized))
        return std::nullopt;
    Common = Length;
  }
  return Common;
}

static bool checkLength(const MpiCall &Call, const Argument &Array,
                        Reporter &Report) {
  std::int64_t Size = Array.entryType()->Size;
  Integer Needed = Call.entriesNeeded(Array);
  Integer Present = lengthOf(Call, Array);
  if (!Call.exceeds(Needed * Size, Present, Needed))
    return false;
  Region In = Call.region(Array);
  std::string Has =
      quantity(Present.exactlyDividedBy(Size), "entry", "entries");
  if (Has.empty())
    Has = quantity(Present, "byte");
  const std::string Name = In.describe(describe(Array));
  Fault &Found = Report.warn(
      Call, Array,
      Call.range(Present).High < 0
          ? formatv("{0} points past the end of {1}", describe(Array),
                    In.describe("its array"))
                .str()
          : formatv("{0} but {1} has {2}{3}", describeNeed(Call, Array), Name,
                    Has.empty() ? "fewer entries" : Has,
                    In.Offset == 0 || In.Phase ? "" : " left")
                .str());
  Found.figures(Needed * Size, Present);
  noteSize(Found, In);
  const mpi::Length &Needs = Array.Formal->Needs;
  if (In.ReservedBy) {
    if (Present == 0 && Array.Formal->Use == mpi::Access::Out)
      Found.fix("resize it", Report.Syntax.useResize(*In.ReservedBy),
                FixEffect::FillsList, In.ReservedBy->Operands[0]);
  } else if (Needs.By == Rule::Argument && Needed.constant()) {
    const Argument &Count = Call.arguments()[Needs.Index];
    noteOrigin(Found, Count, "the count");
    std::optional<std::int64_t> Common = commonLength(Call, Needs.Index);
    // If the count is computed, the arrays are more likely too short than it is
    // too large.
    const ir::Node *Origin = Count.Holds.Origin;
    bool IsSpelled =
        Origin && (Origin->is(ir::NodeKind::Integer) ||
                   (isConstant(*Origin) && !Call.Site.Owner->IsInstantiation));
    // With one variable for an array, the count may mean its neighbours too.
    bool IsLoneRequest =
        Array.Formal->Handle == mpi::HandleKind::Request && Common == 1;
    // Later calls rely on the dimensions of a grid.
    if (Common && IsSpelled && !IsLoneRequest && !Present.has(FromSize) &&
        !Call.argument(mpi::Role::Grid))
      Found.fix(formatv("use {0}", *Common),
                replace(Count, std::to_string(*Common)));
    else if (Common)
      Found.suggest(formatv("use {0}", *Common),
                    replace(Count, std::to_string(*Common)));
  }
  return true;
}

/// A capacity that is stated too large does harm only if MPI has enough to
/// write.
static bool checkCapacity(const MpiCall &Call, const Argument &Array,
                          Reporter &Report) {
  std::int64_t Size = Array.entryType()->Size;
  Integer Present = lengthOf(Call, Array);
  Integer Stated = Call.entriesNeeded(Array);
  Integer Offered = Call.entriesOffered(Array);
  if (!Call.exceeds(Stated * Size, Present, Stated) ||
      !Call.exceeds(Offered * Size, Present, Offered))
    return false;
  Integer Written = Call.exceeds(Offered, Stated) ? Stated : Offered;
  std::string Most = quantity(Written, "entry", "entries");
  std::string Has = Present.exactlyDividedBy(Size).str();
  Region In = Call.region(Array);
  Fault &Found = Report.warn(
      Call, Array,
      Most.empty() || Has.empty()
          ? formatv("{0} may write more entries than {1} has", Call.Called.Name,
                    In.describe(describe(Array)))
                .str()
          : formatv("{0} may write {1} but {2} has {3}", Call.Called.Name, Most,
                    In.describe(describe(Array)), Has)
                .str());
  Found.figures(Written * Size, Present);
  noteSize(Found, In);
  return true;
}

/// The displacement and the datatype of an empty block are not looked at.
static bool isOfEmptyBlock(const MpiCall &Call, const Argument &Array,
                           std::int64_t Index) {
  return llvm::any_of(Call.footprints(), [&](const Footprint &Each) {
    return (Each.Displacements == &Array || Each.TypeHandle == &Array) &&
           Call.range(Call.entry(*Each.Count, Index).Holds.number()).Low <= 0;
  });
}

static void checkInitialized(const MpiCall &Call, const Argument &Array,
                             Reporter &Report) {
  for (auto [Index, Entry] : llvm::enumerate(Call.entries(Array))) {
    if (!Entry.Holds.is(Value::Kind::Uninitialized) ||
        isOfEmptyBlock(Call, Array, static_cast<std::int64_t>(Index)))
      continue;
    Region In = Call.region(Array);
    noteSize(Report.warn(Call, Array,
                         formatv("{0} but entry {1} of {2} is never set",
                                 describeNeed(Call, Array),
                                 static_cast<std::int64_t>(Index) +
                                     firstSubscript(Call, In.Name),
                                 In.describe(describe(Array)))),
             In);
    return;
  }
}

/// Finds a pointer just past its array, such as `&requests[n]`.
static void checkReference(const MpiCall &Call, const Argument &Given,
                           Reporter &Report) {
  Region In = Call.region(Given);
  if (In.Available.isLost() || !Given.entryType() ||
      In.Offset.constant().value_or(1) < 0 || !Call.exceeds(1, In.Available))
    return;
  std::int64_t Size = Given.entryType()->Size;
  std::string Index =
      (In.Offset.exactlyDividedBy(Size) + firstSubscript(Call, In.Name)).str();
  std::string Has =
      quantity(In.Bytes.exactlyDividedBy(Size), "entry", "entries");
  Fault &Found = Report.warn(
      Call, Given,
      Index.empty() || Has.empty()
          ? formatv("{0} points past the end of {1}", describe(Given),
                    In.describe("its array"))
                .str()
          : formatv("{0} is entry {1} of {2}, which has {3}", describe(Given),
                    Index, In.describe("an array"), Has)
                .str());
  Found.figures(In.Offset + Size, In.Bytes);
  // An index that follows from the length, as in a loop's last iteration, is
  // wrong whatever the other iterations do.
  if (!In.Offset.constant() && In.Available.constant() &&
      Call.Context.Reached == Certainty::UnderUnknownBranch)
    Found.RestsOn = Basis::EarlierCall;
  noteSize(Found, In);
}

void checkArrayLength(const MpiCall &Call, Reporter &Report) {
  for (const Argument &Each : Call.arguments())
    if (Each.Formal->Passed == mpi::Passing::Reference && Each.matters() &&
        Each.Holds.Target)
      checkReference(Call, Each, Report);
  llvm::SmallVector<const Argument *> Arrays;
  for (const Argument &Each : Call.arguments())
    if (Each.Formal->Passed == mpi::Passing::Array && Each.matters() &&
        !Each.Holds.Named && Each.entryType())
      Arrays.push_back(&Each);
  for (const Argument *Each : Arrays)
    if (Each->Formal->Needs.IsCapacity ? checkCapacity(Call, *Each, Report)
                                       : checkLength(Call, *Each, Report))
      return;
  for (const Argument *Each : Arrays) {
    bool IsMissing =
        Each->Holds.isNull() || Each->Holds.is(Value::Kind::Uninitialized);
    // Null stands for the statuses, arguments or codes that are not wanted.
    bool MayBeMissing =
        Each->Formal->Entries == mpi::Entry::Status ||
        Each->Formal->Entries == mpi::Entry::Other ||
        (Each->Formal->Entries == mpi::Entry::Int && Each->Formal->MayBeNull);
    Integer Used =
        Each->Formal->Needs.IsCapacity ? Call.entriesOffered(*Each) : 1;
    if (IsMissing && !MayBeMissing && Each->Matters == Significance::Sure &&
        Call.range(Call.entriesNeeded(*Each)).Low > 0 &&
        Call.range(Used).Low > 0)
      noteOrigin(
          Report.warn(Call, *Each,
                      formatv("{0} but {1} is {2}", describeNeed(Call, *Each),
                              Call.region(*Each).describe(describe(*Each)),
                              Each->Holds.isNull() ? "null" : "never set")),
          *Each, "the null pointer");
    else if (Each->Formal->Use != mpi::Access::Out &&
             Each->Matters == Significance::Sure)
      checkInitialized(Call, *Each, Report);
  }
  if (Report.Faults.empty())
    checkSingleStatus(Call, Report);
}

} // namespace mpitidy::checks
