// mpi-invalid-argument: a value that the standard does not allow there.

#include "checks/support/api/Check.h"
#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using mpi::HandleKind;
using mpi::Meaning;
using mpi::Role;

namespace {

/// Checks one argument, or one entry of it.
class ValueCheck {
public:
  ValueCheck(const MpiCall &Reached, const Argument &Given,
             const Operand &Value, std::string Subject, Reporter &Report)
      : Reached(Reached), Given(Given), Value(Value),
        Subject(std::move(Subject)), Report(Report),
        Number(Value.Holds.number()), Range(Reached.range(Number)) {}

  void run() {
    const mpi::Parameter &Formal = *Given.Formal;
    if (Formal.Handle != HandleKind::None) {
      checkHandle();
      return;
    }
    if (Formal.Is == Role::Other || Formal.Is == Role::Key ||
        Formal.Is == Role::Keyval)
      return;
    if (HandleKind Kind = Reached.kindOf(Value.Holds);
        Kind != HandleKind::None) {
      fixSwap(warn(formatv("is a {0}, not a number", mpi::describe(Kind))));
      return;
    }
    if (Value.Holds.is(engine::Value::Kind::Uninitialized) &&
        Formal.Passed == mpi::Passing::Value &&
        Given.Source->Ty->isIntegral()) {
      // The count and the tag of a message to `MPI_PROC_NULL` do not matter.
      if (llvm::none_of(Reached.arguments(), [](const Argument &Each) {
            return Each.Holds.means(Meaning::ProcNull);
          }))
        warnOfUnset();
      return;
    }
    switch (Formal.Is) {
    case Role::Count:
    case Role::Counts:
    case Role::Length:
    case Role::BlockLength:
    case Role::BlockLengths:
    case Role::Bytes:
    case Role::Starts:
    case Role::SubSizes:
    case Role::Ranks:
    case Role::RemoteRank:
      requireAtLeast(0);
      return;
    case Role::TargetDisplacement:
    case Role::FileOffset:
      // A call that moves nothing may name any place.
      if (Reached.footprints().empty() || Reached.footprints().back().matters())
        requireAtLeast(0);
      return;
    case Role::Sizes:
    case Role::ProcessCount:
    case Role::DisplacementUnit:
      requireAtLeast(1);
      return;
    case Role::Grid:
      requireAtLeast(Formal.Use == mpi::Access::In);
      return;
    case Role::Displacements:
    case Role::Stride:
      requireAtLeast(-Interval::Infinity);
      return;
    case Role::Root:
    case Role::Destination:
    case Role::Source:
    case Role::Rank:
      checkRank();
      return;
    case Role::SendTag:
    case Role::ReceiveTag:
      checkTag();
      return;
    case Role::Color:
      if (!Value.Holds.means(Meaning::Undefined))
        requireAtLeast(0);
      return;
    case Role::Order:
      if (Range.isSingle() && !Value.Holds.means(Meaning::OrderC) &&
          !Value.Holds.means(Meaning::OrderFortran))
        warn("is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN");
      return;
    case Role::Direction:
      if (Reached.Comm && Reached.exceeds(Number + 1, Reached.Comm->Dimensions))
        warn(formatv("is {0} but the topology has {1}", Number.str(),
                     quantity(Reached.Comm->Dimensions, "dimension")));
      requireAtLeast(0);
      return;
    default:
      return;
    }
  }

private:
  Fault &warn(const std::string &Predicate) {
    Fault &Found = Report.warn(Reached, Given, Subject + " " + Predicate);
    noteOrigin(Found, Value, "the value");
    return Found;
  }

  /// Whether a helper's own test of its argument is all that bounds the value.
  /// That test is for any caller, and says nothing of this one's input.
  [[nodiscard]] bool isOnlyAssumed() const {
    const engine::Place Open = Reached.Context.placeOf(Reached.Site);
    return !Range.isSingle() &&
           llvm::any_of(Reached.Context.Chosen, [&](const auto &Choice) {
             return llvm::none_of(Open, [&](const ir::Node *Call) {
               return Call->Owner == Choice.first->Owner;
             });
           });
  }

  void requireAtLeast(std::int64_t Least) {
    if (Number.has(Overflowed) && Number.constant())
      warn(formatv("has overflowed its type and is {0}", Number.str()));
    else if (Range.High < Least && Value.Holds.Named)
      warn(formatv("cannot be {0}", Value.Holds.Named->Name));
    else if (Range.High < Least && !isOnlyAssumed())
      warn(formatv("is {0} but must be {1}",
                   Range.isSingle() ? std::to_string(Range.High) : "negative",
                   Least == 0 ? "0 or more" : "positive"))
          .Excess = (0 - Number).constant();
  }

  /// MPICH's handles are all `int`, so the compiler lets them change places.
  void fixSwap(Fault &Found) {
    for (const Argument &Other : Reached.arguments())
      if (!Value.IsEntry && &Other != &Given &&
          Other.Formal->Passed == mpi::Passing::Value &&
          Reached.kindOf(Other.Holds) == Given.Formal->Handle &&
          Reached.kindOf(Given.Holds) == Other.Formal->Handle)
        Found.fix("exchange the arguments", swap(Report.Syntax, Given, Other));
  }

  void checkHandle() {
    HandleKind Wanted = Given.Formal->Handle;
    HandleKind Kind = Reached.kindOf(Value.Holds);
    const mpi::Constant *Named = Value.Holds.Named;
    // No library has a handle with so small a value, except the null file.
    constexpr std::int64_t SmallestHandle = 256;
    bool IsNumber = Range.isSingle() && Range.Low < SmallestHandle &&
                    Range.Low > -SmallestHandle && Kind == HandleKind::None &&
                    (Wanted != HandleKind::File || Range.Low != 0);
    if (Kind != HandleKind::None && Kind != Wanted)
      fixSwap(warn(formatv(
          "must be a{0} {1} but is {2}", article(Wanted), mpi::describe(Wanted),
          Named ? Named->Name.str()
                : formatv("a{0} {1}", article(Kind), mpi::describe(Kind))
                      .str())));
    else if (Value.Holds.means(Meaning::Null) && !Given.Formal->MayBeNull)
      warnOfNull();
    else if (!Named && Kind == HandleKind::None && isRankOrSize())
      warn(formatv("must be a{0} {1} but holds {2}", article(Wanted),
                   mpi::describe(Wanted),
                   Number.has(FromRank) ? "a rank" : "a number of processes"));
    else if (IsNumber)
      fixSwap(warn(formatv("is {0}, which is no {1}",
                           Named ? Named->Name.str() : Number.str(),
                           mpi::describe(Wanted))));
    else if (Value.Holds.is(engine::Value::Kind::Uninitialized) &&
             Wanted != HandleKind::Request &&
             Given.Formal->Passed != mpi::Passing::Array)
      warnOfUnset();
    else if (HandleKind Declared = declaredKind();
             Kind == HandleKind::None && Declared != HandleKind::None &&
             Declared != Wanted)
      Report.warn(Reached, Given,
                  formatv("{0} must be a{1} {2} but is declared as {3}",
                          Subject, article(Wanted), mpi::describe(Wanted),
                          mpi::handleType(Declared).Name));
  }

  void warnOfUnset() {
    // Other inputs or other ranks may set it.
    const bool IsForAllPaths =
        Reached.Context.Chosen.empty() && Reached.plan().Processes == 0;
    Report.warn(Reached, Given,
                Subject +
                    (IsForAllPaths ? " is never set" : " has not been set"));
  }

  void warnOfNull() {
    const std::string Predicate = formatv("is {0}", Value.Holds.Named->Name);
    const ir::Node *Maker = Value.Holds.Origin;
    if (Given.Formal->Handle != HandleKind::Comm || !Maker ||
        !Maker->is(ir::NodeKind::MpiCall) ||
        mpi::findProcedure(Maker->Name)->Does == mpi::Effect::FreeHandle) {
      warn(Predicate);
      return;
    }
    Report.warn(Reached, Given, Subject + " " + Predicate)
        .note(Maker->Where,
              "this gives MPI_COMM_NULL to the ranks that it leaves out")
        .computedFromSize(Number.has(FromSize))
        .Cause = Maker;
  }

  /// Whether the value is what MPI answered when it was asked for one of them.
  [[nodiscard]] bool isRankOrSize() const {
    const Symbol *Whole = Number.symbol();
    return Whole && Whole->By == Symbol::Rule::Free && !Whole->Chosen &&
           ((Number.traits() == FromRank && Whole->Range.Low == 0) ||
            (Number.traits() == FromSize && Whole->Range.Low == 1));
  }

  /// The kind of handle that the argument's type names. A cast has none.
  [[nodiscard]] HandleKind declaredKind() const {
    const ir::Node *Written = Given.Source;
    while (Written->is(ir::NodeKind::Convert) && Written->Implicit)
      Written = Written->Operands[0];
    const ir::Type *Ty = Given.Formal->Passed == mpi::Passing::Value
                             ? Written->Ty
                             : Written->Ty->Element;
    return Ty && !Written->is(ir::NodeKind::Convert)
               ? handleKindOf(ir::withoutArrays(*Ty))
               : HandleKind::None;
  }

  static llvm::StringRef article(HandleKind Kind) {
    return llvm::StringRef("aeiou").contains(mpi::describe(Kind).front()) ? "n"
                                                                          : "";
  }

  void checkRank() {
    Role Is = Given.Formal->Is;
    bool TakesWildcard = Is == Role::Source && Reached.Called.TakesWildcards;
    if (const mpi::Constant *Named = Value.Holds.Named;
        Named && Range.High < 0) {
      bool MayBeInter =
          !Reached.Comm || Reached.Comm->Is != Communicator::Kind::Intra;
      bool IsLegal =
          Is == Role::Root
              ? MayBeInter && (Named->Means == Meaning::Root ||
                               Named->Means == Meaning::ProcNull)
              : (Named->Means == Meaning::ProcNull &&
                 (Is != Role::Rank || Reached.argument(Role::Window))) ||
                    (Named->Means == Meaning::AnySource && TakesWildcard);
      if (IsLegal)
        return;
      Fault &Found = warn(formatv("cannot be {0}", Named->Name));
      if (TakesWildcard && Named->Means == Meaning::AnyTag)
        Found.fix("use MPI_ANY_SOURCE", replace(Value, "MPI_ANY_SOURCE"));
    } else if (Reached.Comm &&
               Reached.exceeds(Number + 1, Reached.Comm->Peers)) {
      std::string Size = quantity(Reached.Comm->Peers, "process", "processes");
      warn(!Number.constant() || Size.empty()
               ? "is not less than the size of the communicator"
               : formatv("is {0} but the communicator has {1}", Number.str(),
                         Size)
                     .str())
          .Size = SizeRelation::NeedsMoreRanks;
    } else if (std::optional<std::int64_t> AtFirst = failsToWrap()) {
      warn(formatv("is {0} at rank 0, because the remainder of a negative "
                   "number is negative; add the number of processes first",
                   *AtFirst));
    } else if (!Given.spellsSpecialRank()) {
      requireAtLeast(0);
    }
  }

  /// For `(rank - k) % size`: the `-k` that it is at rank 0. The remainder says
  /// that the call is meant for that rank too, whatever guards it.
  [[nodiscard]] std::optional<std::int64_t> failsToWrap() const {
    const Symbol *Wrapped = Number.symbol();
    if (!Wrapped || Wrapped->By != Symbol::Rule::Remainder || Range.Low >= 0 ||
        (Value.Holds.Origin && !Value.Holds.Origin->Ty->Signed))
      return std::nullopt;
    const std::int64_t Step = Wrapped->Left.constantPart();
    const Integer Own = Wrapped->Left - Step;
    // In a world the rank is a number, even where the size is not known.
    if (Step >= 0 || (!Own.symbol() && (Own != 0 || !Own.has(FromRank))) ||
        Reached.range(Own).Low > 0 ||
        Reached.constraints().decide(Own) == true ||
        Reached.constraints().decide(Number - Step) == true)
      return std::nullopt;
    // Only a rank has its two partners in a ring at equal distances from it.
    auto IsOpposite = [&](const Argument &Other) {
      const Symbol *Partner = Other.Holds.number().symbol();
      return (Other.Formal->Is == Role::Source ||
              Other.Formal->Is == Role::Destination) &&
             Partner && Partner->By == Symbol::Rule::Remainder &&
             Partner->Right == Wrapped->Right && Partner->Left == Own - Step;
    };
    const bool IsRank = Own.has(FromRank) && Wrapped->Right.has(FromSize);
    return IsRank || llvm::any_of(Reached.arguments(), IsOpposite)
               ? std::optional(Step)
               : std::nullopt;
  }

  void checkTag() {
    bool Receives =
        Given.Formal->Is == Role::ReceiveTag && Reached.Called.TakesWildcards;
    if (Receives &&
        (Value.Holds.Named ? Value.Holds.means(Meaning::AnyTag) : Number == -1))
      return;
    requireAtLeast(0);
    if (Receives && Value.Holds.means(Meaning::AnySource))
      Report.Faults.back().fix("use MPI_ANY_TAG",
                               replace(Value, "MPI_ANY_TAG"));
  }

  const MpiCall &Reached;
  const Argument &Given;
  const Operand &Value;
  std::string Subject;
  Reporter &Report;
  Integer Number;
  Interval Range;
};

} // namespace

/// Libraries ignore the datatype of a block that is empty.
static bool describesNothing(const MpiCall &Call, const Argument &Given,
                             std::int64_t Index) {
  const Argument *Counts = Call.argument(Role::BlockLengths);
  for (const Footprint &Each : Call.footprints()) {
    if (Each.TypeHandle != &Given)
      continue;
    if (Given.Formal->Is == Role::Datatype)
      return llvm::none_of(Call.footprints(), [&](const Footprint &Other) {
        return Other.TypeHandle == &Given &&
               Other.Matters != Significance::None;
      });
    Counts = Each.Count;
  }
  return Given.Formal->Is == Role::Datatypes && Counts &&
         Call.range(Call.entry(*Counts, Index).Holds.number()).Low <= 0;
}

static void checkArgument(const MpiCall &Call, const Argument &Given,
                          Reporter &Report) {
  const mpi::Parameter &Formal = *Given.Formal;
  if (Formal.Passed == mpi::Passing::Value) {
    if (!describesNothing(Call, Given, 0))
      ValueCheck(Call, Given, Given, describe(Given), Report).run();
  } else if (Formal.Passed == mpi::Passing::Reference && Given.Holds.isNull()) {
    // The arguments of the program and a status may be left out.
    if (Formal.Entries != mpi::Entry::Status &&
        Formal.Entries != mpi::Entry::Other &&
        Call.Called.Does != mpi::Effect::Init && !Call.Called.IsForTools)
      noteOrigin(
          Report.warn(Call, Given, describe(Given) + " is a null pointer"),
          Given, "it");
  } else if (Formal.Use != mpi::Access::Out &&
             (Formal.Is != Role::Other || Formal.Handle != HandleKind::None) &&
             Formal.Is != Role::Buffer) {
    // Entries of another width are left to mpi-type-mismatch.
    Region In = Call.region(Given);
    if (!In.Element || !Given.entryType() ||
        In.Element->Size != Given.entryType()->Size)
      return;
    for (auto [Index, Entry] : llvm::enumerate(Call.entries(Given)))
      if (!describesNothing(Call, Given, static_cast<std::int64_t>(Index)))
        ValueCheck(Call, Given, Entry,
                   Formal.Passed == mpi::Passing::Array
                       ? formatv("entry {0} of {1}",
                                 Index + firstSubscript(Call), describe(Given))
                             .str()
                       : describe(Given),
                   Report)
            .run();
  }
}

static void checkSubarray(const MpiCall &Call, const Argument &Parts,
                          Reporter &Report) {
  int Index = -1;
  for (auto [Size, Part, Start] :
       llvm::zip(Call.entries(*Call.argument(Role::Sizes)), Call.entries(Parts),
                 Call.entries(*Call.argument(Role::Starts)))) {
    ++Index;
    Integer End = Start.Holds.number() + Part.Holds.number();
    if (!Call.exceeds(End, Size.Holds.number(), Part.Holds.number()))
      continue;
    std::string Figures = formatv("ends at {0} but the array at {1}", End.str(),
                                  Size.Holds.Number.str());
    bool HasFigures = !End.str().empty() && !Size.Holds.Number.str().empty();
    Report
        .warn(Call, Parts,
              formatv("in dimension {0} the subarray {1}",
                      Index + firstSubscript(Call),
                      HasFigures ? Figures : "ends beyond the array"))
        .figures(End, Size.Holds.Number);
  }
}

static void checkGrid(const MpiCall &Call, const Argument &Grid,
                      Reporter &Report) {
  std::vector<std::int64_t> Lengths = Call.constants(Grid);
  Integer Cells = Lengths.empty() ? Integer() : 1;
  for (std::int64_t Length : Lengths)
    Cells = Cells * std::max<std::int64_t>(Length, 1);
  const Argument *Divided = Call.argument(Role::ProcessCount);
  Integer Processes =
      Call.Comm ? Call.Comm->Size : Call.number(Role::ProcessCount);
  if (!Cells.constant() || !Processes.constant())
    return;
  bool CanGrow = llvm::is_contained(Lengths, 0);
  bool Divides = CanGrow ? *Processes.constant() % *Cells.constant() == 0
                         : Cells == Processes;
  if (Divided ? Divides : Cells.constant() <= Processes.constant())
    return;
  Fault &Found =
      Report.warn(Call, Grid,
                  CanGrow ? formatv("{0} processes cannot be divided over "
                                    "dimensions that multiply to {1}",
                                    Processes.str(), Cells.str())
                                .str()
                          : formatv("a grid of {0} does not fit {1}",
                                    quantity(Cells, "process", "processes"),
                                    Processes.str())
                                .str());
  Found.Size = SizeRelation::NeedsMoreRanks;
}

/// What the procedure needs its communicator to be, if it is known not to be
/// that; or else empty.
static llvm::StringRef unmetRequirement(const MpiCall &Call) {
  using enum mpi::Requirement;
  std::optional<mpi::Topology> Shape = Call.Comm->Shape;
  auto Lacks = [&](mpi::Topology Wanted) { return Shape && Shape != Wanted; };
  switch (Call.Called.Requires) {
  case None:
    return "";
  case Intra:
    return Call.isInter() ? "an intracommunicator" : "";
  case Inter:
    return Call.Comm->Is == Communicator::Kind::Intra ? "an intercommunicator"
                                                      : "";
  case AnyTopology:
    return Shape == mpi::Topology::None ? "a topology" : "";
  case Cartesian:
    return Lacks(mpi::Topology::Cartesian) ? "a Cartesian topology" : "";
  case Graph:
    return Lacks(mpi::Topology::Graph) ? "a graph topology" : "";
  case DistributedGraph:
    return Lacks(mpi::Topology::DistributedGraph)
               ? "a distributed graph topology"
               : "";
  }
  llvm_unreachable("unknown requirement");
}

static void checkCommunicator(const MpiCall &Call, Reporter &Report) {
  if (!Call.Comm)
    return;
  llvm::StringRef Needed = unmetRequirement(Call);
  if (Needed.empty())
    return;
  const Argument &Given = *Call.argument(Role::Comm);
  const mpi::Constant *Named = Call.predefined(Given.Holds);
  const Resource *Behind = Call.resource(Given.Holds);
  std::string Name = Named ? Named->Name.str() : describe(Given);
  if (!Named && Behind && !Behind->Name.empty())
    Name = "'" + Behind->Name + "'";
  Fault &Found = Report.warn(
      Call, Given,
      formatv("{0} needs {1}, which {2} {3}", Call.Called.Name, Needed, Name,
              Needed.ends_with("topology") ? "does not have" : "is not"));
  Found.RestsOn = Basis::TestableProperty;
  if (Behind && Behind->MadeBy)
    Found.note(Behind->site().Where, "the communicator is made here");
}

void checkInvalidArgument(const MpiCall &Call, Reporter &Report) {
  // Handles go first, because a misplaced one makes other arguments look wrong.
  for (bool Handles : {true, false})
    for (const Argument &Each : Call.arguments())
      if (Each.Matters == Significance::Sure &&
          (Each.Formal->Handle != HandleKind::None) == Handles)
        checkArgument(Call, Each, Report);
  if (Report.Faults.empty())
    checkCommunicator(Call, Report);
  if (const Argument *Parts = Call.argument(Role::SubSizes))
    checkSubarray(Call, *Parts, Report);
  if (const Argument *Grid = Call.argument(Role::Grid))
    checkGrid(Call, *Grid, Report);
}

} // namespace mpitidy::checks
