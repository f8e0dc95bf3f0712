#include "lib/engine/races/ProbeTracker.h"

namespace mpitidy::engine {

using mpi::Effect;
using mpi::Meaning;
using mpi::Role;

/// The member of the status that an access is to; empty if it is to none.
static llvm::StringRef memberAt(const Argument &Status, const Value &At) {
  if (At.Target != Status.Holds.Target || !Status.entryType())
    return "";
  for (const ir::Field &Each : Status.entryType()->Fields)
    if (Status.Holds.Number + Each.Offset == At.Number)
      return Each.Name;
  return "";
}

static std::optional<Argument> statusOf(const MpiCall &Made) {
  const Argument *Given = Made.argument(Role::Status);
  if (!Given || !Given->Holds.Target || Given->Holds.Named)
    return std::nullopt;
  return *Given;
}

static bool areSame(const std::optional<Argument> &One,
                    const std::optional<Argument> &Other) {
  return One && Other && One->Holds.sameAs(Other->Holds);
}

namespace {

class ProbeTracker final : public RaceTracker {
public:
  explicit ProbeTracker(Traffic &Exchanged) : Exchanged(Exchanged) {}

  void enter(const MpiCall & /*Made*/, CallValidity /*Judged*/) override {
    FirstOperation = Exchanged.Operations.size();
  }
  void leave(const MpiCall &Made, CallValidity Judged) override;
  void access(const MemoryAccess &Made, const ir::Node & /*By*/) override {
    if (Latest && !Made.Writes)
      read(Made.At);
  }

private:
  /// The latest probe, if it takes any source.
  struct Probe {
    ProbedReceive *Record = nullptr;
    const Communicator *Comm = nullptr;
    Value Tag;
    /// Empty once another call has written it.
    std::optional<Argument> Status;
    /// What the program has made of the length.
    Integer Count;
    std::optional<Argument> ReceiveStatus;
    bool IsSizedByProbe = false;
    bool RepeatsTag = false;
  };

  void read(const Value &At);
  void readMember(llvm::StringRef OfProbe, llvm::StringRef OfReceive);
  void receive(const MpiCall &Made);

  Traffic &Exchanged;
  std::optional<Probe> Latest;
  /// The index that the first operation of the current call gets.
  std::size_t FirstOperation = 0;
};

} // namespace

void ProbeTracker::read(const Value &At) {
  readMember(Latest->Status ? memberAt(*Latest->Status, At) : "",
             Latest->ReceiveStatus ? memberAt(*Latest->ReceiveStatus, At) : "");
}

/// A program that asks the receive's own status does not go by the probe's.
void ProbeTracker::readMember(llvm::StringRef OfProbe,
                              llvm::StringRef OfReceive) {
  ProbedReceive &Record = *Latest->Record;
  if (Record.Receive && !Latest->RepeatsTag)
    return;
  Record.UsesSource = (Record.UsesSource || OfProbe == "MPI_SOURCE") &&
                      OfReceive != "MPI_SOURCE";
  Record.UsesTag =
      (Record.UsesTag || OfProbe == "MPI_TAG") && OfReceive != "MPI_TAG";
}

void ProbeTracker::receive(const MpiCall &Made) {
  const Value &Tag = Made.argument(Role::ReceiveTag)->Holds;
  const bool RepeatsTag = Tag.sameAs(Latest->Tag);
  const auto Posted = llvm::drop_begin(Exchanged.Operations, FirstOperation);
  const auto Own = llvm::find_if(Posted, [&](const Operation &Each) {
    return Each.Rank == Made.plan().Rank && Each.is(Operation::Kind::Receive);
  });
  ProbedReceive &Record = *Latest->Record;
  if (Record.Receive || Own == Posted.end() ||
      !Made.argument(Role::Source)->Holds.means(Meaning::AnySource) ||
      (!RepeatsTag && !Latest->Tag.means(Meaning::AnyTag))) {
    Latest.reset();
    return;
  }
  Record.Receive = &*Own;
  Record.UsesSource &= RepeatsTag;
  Record.UsesTag &= RepeatsTag;
  Latest->RepeatsTag = RepeatsTag;
  Latest->IsSizedByProbe = Own->Data.Count == Latest->Count;
  Latest->ReceiveStatus = statusOf(Made);
  if (areSame(Latest->Status, Latest->ReceiveStatus))
    Latest->Status.reset();
}

void ProbeTracker::leave(const MpiCall &Made, CallValidity Judged) {
  const Effect Does = Made.Called.Does;
  if (Does == Effect::Probe || Does == Effect::MatchedProbe) {
    Latest.reset();
    if (Does == Effect::Probe && Judged == CallValidity::Valid &&
        Made.argument(Role::Source)->Holds.means(Meaning::AnySource))
      Latest = {.Record = &Exchanged.Probed.emplace_back(
                    ProbedReceive{.Probe = Made.Context.placeOf(Made.Site)}),
                .Comm = Made.Comm,
                .Tag = Made.argument(Role::ReceiveTag)->Holds,
                .Status = statusOf(Made)};
    return;
  }
  if (!Latest)
    return;
  const bool IsProbed = areSame(statusOf(Made), Latest->Status);
  const bool IsReceived = areSame(statusOf(Made), Latest->ReceiveStatus);
  if (Does == Effect::GetCount || Does == Effect::MeasureOrUndefined) {
    if (IsProbed) {
      Latest->Record->UsesLength = true;
      Latest->Count = Made.scalar(*Made.argument(Role::Result)).number();
    } else if (IsReceived && !Latest->IsSizedByProbe) {
      Latest->Record->UsesLength = false;
    }
  } else if (Does == Effect::StatusGet) {
    readMember(IsProbed ? Made.Called.StatusMember : "",
               IsReceived ? Made.Called.StatusMember : "");
  } else if (Made.argument(Role::ReceiveTag) && Made.Comm == Latest->Comm) {
    receive(Made);
  } else if (IsProbed || IsReceived) {
    Latest.reset();
  }
}

std::unique_ptr<RaceTracker> makeProbeTracker(Traffic &Exchanged) {
  return std::make_unique<ProbeTracker>(Exchanged);
}

} // namespace mpitidy::engine
