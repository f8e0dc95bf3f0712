#include "lib/engine/devices/DeviceTracker.h"

#include "lib/analysis/ModuleIndex.h"
#include "lib/engine/devices/KernelRun.h"
#include "lib/engine/devices/Streams.h"
#include "lib/engine/events/Overlap.h"
#include "lib/engine/events/races/DeviceRace.h"
#include "lib/engine/lifetimes/Lifetimes.h"
#include "lib/engine/races/Concurrency.h"
#include "lib/ir/Device.h"
#include "lib/ir/Search.h"

#include "llvm/ADT/StringSwitch.h"

namespace mpitidy::engine {

using ir::CopyDirection;
using ir::DeviceOperation;
using Operands = llvm::ArrayRef<Value>;

/// An MPI call is compared with only the newest work.
constexpr std::size_t MostPending = 64;

// The places of operands; see `ir::DeviceOperation`.
constexpr unsigned AfterQueue = 2;
constexpr unsigned RowOperands = 4;
constexpr unsigned KernelOperand = AfterQueue + 6;

namespace {

enum class MemoryKind : std::uint8_t { Unknown, Device, Managed, Pinned };

/// A kernel, a copy or a fill that the host has not waited for.
struct Work {
  Place Where;
  const ir::Function *Kernel = nullptr;
  std::vector<DeviceAccess> Accesses;
  Event Queued;
  Event Runs;
  /// Its status tells whether all paths have queued it, or some.
  unsigned ResourceId = 0;
  /// Holds 1 on those paths and 0 on the others, so joins keep their
  /// conditions.
  Object *Flag = nullptr;
};

class DeviceTracker final : public RaceTracker {
public:
  DeviceTracker(Concurrency &Rank, Lifetimes &Lives)
      : Rank(Rank), Heap(Rank.Heap), Lives(Lives) {}

  void enter(const MpiCall &Made, CallValidity Judged) override;
  void access(const MemoryAccess &Made, const ir::Node &By) override;
  std::optional<Value> perform(const ir::Node &Site, Operands Given) override;
  void passCall(const ir::Node &Site, const link::Effects &Does,
                Operands Given) override;

private:
  Value create(const ir::Node &Site, Operands Given);
  void launch(const ir::Node &Site, Operands Given);
  void forgetWrittenThrough(const Value &Argument, bool IsConstant);
  void copy(const ir::Node &Site, Operands Given);
  void set(const ir::Node &Site, Operands Given);
  void addRows(Operands Rows, bool Writes, std::vector<DeviceAccess> &Into);
  void touch(const ir::Node &Site, llvm::ArrayRef<DeviceAccess> Accesses);
  void queue(const ir::Node &Site, Agent Stream, Work Added);
  void waitFor(Agent Stream);
  void dropFinished();
  bool findRace(const MpiCall &Made, const InFlightBuffer &Buffer);

  [[nodiscard]] Agent streamIn(Operands Given) const {
    return Gpu->streamOf(Given[0], Given[1]);
  }
  [[nodiscard]] MemoryKind kindOf(const Object *Target) const;
  [[nodiscard]] bool isOnPath(const Work &Queued,
                              const InFlightBuffer &Buffer) const;
  [[nodiscard]] bool conflicts(const DeviceAccess &Access,
                               const InFlightBuffer &Buffer) const;

  Concurrency &Rank;
  Memory &Heap;
  Lifetimes &Lives;
  /// Empty until the rank uses a GPU.
  std::optional<Streams> Gpu;
  std::vector<Work> Pending;
  llvm::DenseSet<const Object *> Registered;
  unsigned Suspensions = 0;
};

} // namespace

MemoryKind DeviceTracker::kindOf(const Object *Target) const {
  if (Registered.contains(Target))
    return MemoryKind::Pinned;
  if (!Target)
    return MemoryKind::Unknown;
  const Contents *Held = Heap.peek(*Target);
  const ir::Node *Made = Held ? Held->SizedBy : Target->SizedBy;
  return llvm::StringSwitch<MemoryKind>(Made ? llvm::StringRef(Made->Name) : "")
      .Case(ir::DeviceMemory, MemoryKind::Device)
      .Case(ir::ManagedMemory, MemoryKind::Managed)
      .Case(ir::PinnedMemory, MemoryKind::Pinned)
      .Default(MemoryKind::Unknown);
}

void DeviceTracker::dropFinished() {
  const Event Now = Rank.step();
  std::erase_if(Pending, [&](const Work &Each) {
    if (!Rank.Order.precedes(Each.Runs, Now))
      return false;
    Heap.Now.Resources.set(Each.ResourceId, {});
    if (Heap.peek(*Each.Flag))
      Heap.Now.Objects[Each.Flag->Id] = nullptr;
    return true;
  });
}

void DeviceTracker::waitFor(Agent Stream) {
  if (Pending.empty())
    return;
  Gpu->awaitStream(Rank.Running, Stream);
  dropFinished();
}

void DeviceTracker::touch(const ir::Node &Site,
                          llvm::ArrayRef<DeviceAccess> Accesses) {
  if (Suspensions > 0)
    return;
  for (const DeviceAccess &Each : Accesses)
    if (!Each.Offset.isLost())
      Lives.touch(Value::pointer(Each.Target, Each.Offset), Each.Bytes,
                  Each.Writes ? ResourceFault::Kind::Written
                              : ResourceFault::Kind::Read,
                  Site);
}

void DeviceTracker::queue(const ir::Node &Site, Agent Stream, Work Added) {
  Added.Queued = Rank.step();
  Added.Runs = Gpu->enqueue(Rank.Running, Stream);
  if (Added.Accesses.empty() || Suspensions > 0)
    return;
  Added.Where = Rank.Here.context().placeOf(Site);
  Added.ResourceId =
      Lives.adopt(Value::integer(Heap.Algebra.fresh()), mpi::HandleKind::None)
          ->Id;
  Heap.Now.Resources.set(Added.ResourceId, {.Is = Stage::Active,
                                            .By = &Site,
                                            .Since = Rank.Here.moment(),
                                            .WasMadeHere = true,
                                            .HoldsBuffers = true});
  // Every path has a foreign object, and no call changes a constant one.
  Added.Flag = &Heap.create(Object::Kind::Foreign, nullptr);
  Added.Flag->IsConstant = true;
  Added.Flag->Initial = llvm::makeIntrusiveRefCnt<Contents>();
  Added.Flag->Initial->Background = Cell::of(Value::integer(0));
  Heap.write(*Added.Flag, Cell::of(Value::integer(1), 1).over(0, 1));
  if (Pending.size() == MostPending)
    Pending.erase(Pending.begin());
  Pending.push_back(std::move(Added));
}

/// A kernel can write only what a GPU can reach, which an aggregate that is
/// passed by value may point to.
void DeviceTracker::forgetWrittenThrough(const Value &Argument,
                                         bool IsConstant) {
  llvm::SmallSetVector<Object *, 8> Reached;
  if (Argument.Target)
    Reached.insert(Argument.Target);
  for (std::size_t Next = 0; Next < Reached.size(); ++Next) {
    Object &Each = *Reached[Next];
    for (const Cell &Held : Heap.contents(Each)->Cells)
      if (Held.Holds.Target)
        Reached.insert(Held.Holds.Target);
    const bool IsOnStack =
        Each.is(Object::Kind::Local) && kindOf(&Each) == MemoryKind::Unknown;
    if (!IsOnStack && !Each.IsConstant && (Next > 0 || !IsConstant))
      Heap.forget(Each);
  }
}

void DeviceTracker::launch(const ir::Node &Site, Operands Given) {
  const ir::Function *Kernel = Given[KernelOperand].Callee;
  const Operands Arguments = Given.drop_front(KernelOperand + 1);
  const auto Sources =
      llvm::ArrayRef(Site.Operands).take_back(Arguments.size());
  auto Size = [&](unsigned Index) {
    return Heap.Now.Known.simplify(Given[AfterQueue + Index].number());
  };
  // Loading a body changes no answer that the index has given.
  auto &Unit = const_cast<analysis::ModuleIndex &>(Rank.Unit);
  Work Added{.Kernel = Kernel};
  if (Kernel && Unit.load(*Kernel)) {
    if (!Kernel->IsOpaqueToCallers &&
        Kernel->ParameterCount == Arguments.size())
      Added.Accesses = findAccesses(Heap, Unit,
                                    {*Kernel,
                                     {Size(0), Size(1), Size(2)},
                                     {Size(3), Size(4), Size(5)},
                                     Arguments});
  } else {
    for (auto [Source, Each] : llvm::zip_equal(Sources, Arguments))
      if (Each.Target && !Each.Target->is(Object::Kind::Local))
        Added.Accesses.push_back(
            {.Target = Each.Target, .Writes = !Source->Ty->PointsToConstant});
  }
  touch(Site, Added.Accesses);
  queue(Site, streamIn(Given), std::move(Added));
  for (auto [Source, Each] : llvm::zip_equal(Sources, Arguments))
    forgetWrittenThrough(Each, Source->Ty->PointsToConstant);
  // The device may have kept any pointer that has escaped.
  for (Object &Each : Heap.objects())
    if (Each.Escaped && Heap.isAlive(Each) &&
        kindOf(&Each) != MemoryKind::Unknown)
      Heap.forget(Each);
}

/// Rows with gaps between them are represented by the first and the last.
void DeviceTracker::addRows(Operands Rows, bool Writes,
                            std::vector<DeviceAccess> &Into) {
  const Constraints &Known = Heap.Now.Known;
  const Value &Start = Rows[0];
  const Integer Offset = Known.simplify(Start.Number);
  const Integer Pitch = Known.simplify(Rows[1].number());
  const Integer Width = Known.simplify(Rows[2].number());
  const Integer Height = Known.simplify(Rows[3].number());
  if (!Start.Target || Width == 0 || Height == 0)
    return;
  if (Height == 1 || Pitch == Width) {
    Into.push_back({Start.Target, Offset, Width * Height, Writes});
  } else {
    Into.push_back({Start.Target, Offset, Width, Writes});
    Into.push_back(
        {Start.Target, Offset + Pitch * (Height - 1), Width, Writes});
  }
  // A GPU may change its memory at any time, so no value is followed into it.
  if (Writes)
    Heap.forget(Start, Pitch * (Height - 1) + Width);
  else
    Heap.escape(Start, /*ReadOnly=*/true);
}

/// NVIDIA's "API synchronization behavior" says when the host waits. Where it
/// only may, as with pageable memory, it is taken to.
void DeviceTracker::copy(const ir::Node &Site, Operands Given) {
  const Operands Written = Given.slice(AfterQueue, RowOperands);
  const Operands Read = Given.slice(AfterQueue + RowOperands, RowOperands);
  auto Goes = [&](CopyDirection Way) {
    return Given.back().constant() == static_cast<int>(Way);
  };
  auto Side = [&](const Value &Pointer, CopyDirection Across) {
    const MemoryKind Known = kindOf(Pointer.Target);
    return Known == MemoryKind::Unknown &&
                   (Goes(Across) || Goes(CopyDirection::DeviceToDevice))
               ? MemoryKind::Device
               : Known;
  };
  const MemoryKind To = Side(Written[0], CopyDirection::HostToDevice);
  const MemoryKind From = Side(Read[0], CopyDirection::DeviceToHost);
  auto IsOnHost = [](MemoryKind Kind) {
    return Kind == MemoryKind::Unknown || Kind == MemoryKind::Pinned;
  };
  const bool Waits =
      ir::deviceOperationOf(Site) == DeviceOperation::Copy
          ? To != MemoryKind::Device || From != MemoryKind::Device
          : To == MemoryKind::Unknown || (IsOnHost(To) && IsOnHost(From)) ||
                Goes(CopyDirection::HostToHost);

  Work Added;
  addRows(Read, /*Writes=*/false, Added.Accesses);
  const auto Reads = std::ssize(Added.Accesses);
  addRows(Written, /*Writes=*/true, Added.Accesses);
  touch(Site, Added.Accesses);
  if (Waits) {
    waitFor(streamIn(Given));
    return;
  }
  // Pageable data is staged before the call returns, perhaps after a wait.
  if (From == MemoryKind::Unknown) {
    Added.Accesses.erase(Added.Accesses.begin(),
                         Added.Accesses.begin() + Reads);
    waitFor(streamIn(Given));
  }
  queue(Site, streamIn(Given), std::move(Added));
}

void DeviceTracker::set(const ir::Node &Site, Operands Given) {
  Work Added;
  addRows(Given.drop_front(AfterQueue), /*Writes=*/true, Added.Accesses);
  touch(Site, Added.Accesses);
  if (ir::deviceOperationOf(Site) == DeviceOperation::SetAsync ||
      kindOf(Given[AfterQueue].Target) == MemoryKind::Device)
    queue(Site, streamIn(Given), std::move(Added));
  else
    waitFor(streamIn(Given));
}

Value DeviceTracker::create(const ir::Node &Site, Operands Given) {
  Object &Handle = Heap.create(Object::Kind::Heap, nullptr);
  Heap.begin(Handle, {}, Heap.unknownCell());
  if (ir::deviceOperationOf(Site) == DeviceOperation::CreateEvent)
    Gpu->addEvent(Handle);
  else
    Gpu->addStream(Handle, Given[0].constant() == ir::NonBlockingStream);
  return Value::pointer(&Handle);
}

/// Whether the call is a statement of its own.
static bool isResultIgnored(const ir::Node &Call) {
  return Call.Owner &&
         ir::anyNode(*Call.Owner->Body, [&](const ir::Node &Each) {
           return Each.is(ir::NodeKind::Block) &&
                  llvm::is_contained(
                      llvm::ArrayRef(Each.Operands)
                          .drop_back(Each.Ty->isIntegral() ? 1 : 0),
                      &Call);
         });
}

std::optional<Value> DeviceTracker::perform(const ir::Node &Site,
                                            Operands Given) {
  if (!Site.is(ir::Builtin::Device))
    return std::nullopt;
  if (!Gpu)
    Gpu.emplace(Rank.Order);
  using enum DeviceOperation;
  const DeviceOperation Does = ir::deviceOperationOf(Site);
  // A program that looks at the result of a query may know the work to be done.
  const bool Queries = Does == QueryStream || Does == QueryEvent;
  if (Does >= ThreadIndex || (Queries && isResultIgnored(Site)))
    return Heap.fresh(*Site.Ty);
  switch (Does) {
  case CreateStream:
  case CreateEvent:
    return create(Site, Given);
  case Pin:
    if (Given[0].Target)
      Registered.insert(Given[0].Target);
    break;
  case Launch:
    launch(Site, Given);
    break;
  case Copy:
  case CopyAsync:
    copy(Site, Given);
    break;
  case Set:
  case SetAsync:
    set(Site, Given);
    break;
  case RecordEvent:
    Gpu->record(Rank.Running, streamIn(Given), Given.back());
    break;
  case AwaitEvent:
    Gpu->awaitEvent(streamIn(Given), Given.back());
    break;
  case OrderStreams:
    if (!Pending.empty())
      Gpu->enqueue(Rank.Running, Gpu->anyStream());
    break;
  case WaitForStream:
  case QueryStream:
    waitFor(streamIn(Given));
    break;
  case WaitForEvent:
  case QueryEvent:
    Gpu->awaitEvent(Rank.Running, Given[0]);
    dropFinished();
    break;
  case Suspend:
    ++Suspensions;
    [[fallthrough]];
  case WaitForDevice:
    waitFor(Gpu->anyStream());
    break;
  case Resume:
    Suspensions -= Suspensions > 0;
    break;
  default:
    llvm_unreachable("the others are for kernels");
  }
  return Queries ? Heap.fresh(*Site.Ty) : Value::integer(0);
}

void DeviceTracker::passCall(const ir::Node &Site, const link::Effects &Does,
                             Operands /*Given*/) {
  using link::Trait;
  const bool IsInert =
      Site.Callee && Site.Callee->IsInert && !Site.Callee->MayCallBack;
  if (Gpu && !IsInert &&
      Does.has(Trait::UsesDevice | Trait::CallsUnknown | Trait::CallsLibrary |
               Trait::WritesAnything))
    waitFor(Gpu->anyStream());
}

/// A host that reads what a running kernel writes may be polling a flag.
void DeviceTracker::access(const MemoryAccess &Made, const ir::Node & /*By*/) {
  auto IsPolled = [&](const DeviceAccess &Each) {
    return Each.Writes && Each.Target == Made.At.Target;
  };
  if (!Made.Writes && llvm::any_of(Pending, [&](const Work &Each) {
        return Each.Kernel && llvm::any_of(Each.Accesses, IsPolled);
      }))
    waitFor(Gpu->anyStream());
}

bool DeviceTracker::conflicts(const DeviceAccess &Access,
                              const InFlightBuffer &Buffer) const {
  if (Access.Target != Buffer.Target || (!Access.Writes && !Buffer.IsWritten))
    return false;
  const Constraints &Known = Heap.Now.Known;
  const Integer Whole = Known.simplify(Heap.contents(*Buffer.Target)->Bytes);
  return llvm::any_of(Buffer.Blocks, [&](const Block &Each) {
    const bool CoversObject = Each.Type && Each.Type->isDense() &&
                              Buffer.Offset + Each.begin() == 0 &&
                              Known.simplify(Each.bytes()) == Whole;
    return CoversObject ||
           mustOverlap(Known, Each, Block::ofBytes(Access.Bytes),
                       Access.Offset - Buffer.Offset);
  });
}

/// Whether some path that has queued the work comes here with data to move.
bool DeviceTracker::isOnPath(const Work &Queued,
                             const InFlightBuffer &Buffer) const {
  const Status Now = Heap.Now.Resources.find(Queued.ResourceId);
  if (Now.is(Stage::Active) && !Now.IsPartial)
    return Rank.Here.followsFrom(Now, /*PastReturns=*/true);
  Constraints Known = Heap.Now.Known;
  if (Buffer.Blocks.size() == 1 && !Known.assumeSome(Buffer.Blocks[0].Count))
    return false;
  const Integer Flag =
      Heap.contents(*Queued.Flag)->pieceAt(0, 1).Holds.number();
  if (const std::optional<bool> Certain = Known.decide(Flag))
    return *Certain;
  // Work on some paths only may set a boundary where there is no neighbour.
  return Now.is(Stage::Active) && Known.range(Buffer.Partner).Low >= 0 &&
         Rank.Here.followsFrom(Now, /*PastReturns=*/false);
}

bool DeviceTracker::findRace(const MpiCall &Made,
                             const InFlightBuffer &Buffer) {
  if (Buffer.IsShared || Buffer.IsFixed || Made.range(Buffer.Partner).High < 0)
    return false;
  for (const Work &Each : llvm::reverse(Pending)) {
    const auto Access =
        llvm::find_if(Each.Accesses, [&](const DeviceAccess &One) {
          return conflicts(One, Buffer);
        });
    if (Access == Each.Accesses.end() || !isOnPath(Each, Buffer))
      continue;
    const Event Now = Rank.step();
    if (!Rank.Order.precedes(Each.Queued, Now) ||
        !Rank.Order.areConcurrent(Each.Runs, Now))
      continue;
    const int Own = Rank.Plan.Rank;
    Rank.Watcher.onRace(
        DeviceRace{{{Each.Where, nullptr, Own, Access->Writes, "", Each.Runs},
                    {Made.Context.placeOf(Made.Site), &Made.Called, Own,
                     Buffer.IsWritten, Buffer.Name, Now},
                    &Rank.Plan,
                    Scenario(Made.Context.Chosen)},
                   &Made,
                   Each.Kernel,
                   Access->By,
                   Gpu->isDefault(Each.Runs.By)});
    return true;
  }
  return false;
}

/// The memory that MPI begins to use with this call.
static llvm::SmallVector<InFlightBuffer, 2> buffersOf(const MpiCall &Made) {
  llvm::SmallVector<InFlightBuffer, 2> Buffers;
  if (Made.Called.Does == mpi::Effect::Start)
    for (const Argument &Given : Made.arguments())
      if (Given.Formal->Handle == mpi::HandleKind::Request)
        for (const Operand &Each : Made.handles(Given))
          if (const Resource *Request = Made.resource(Each.Holds))
            llvm::append_range(Buffers, Request->Buffers);
  for (const Footprint &Each : Made.footprints()) {
    if (!Each.TypeHandle || Each.Matters != Significance::Sure ||
        Made.Called.Runs == mpi::Mode::Persistent)
      continue;
    const Value *Partner = Each.Rule->Partner
                               ? &Made.arguments()[*Each.Rule->Partner].Holds
                               : nullptr;
    Buffers.push_back(
        {.Target = Each.Buffer->Holds.Target,
         .Offset = Each.Memory.Offset,
         .Blocks = Each.Blocks,
         .Partner = Partner && !Partner->Named ? Partner->number() : 0,
         .Name = Each.Memory.Name,
         .IsWritten =
             Each.Receives &&
             (!Each.Sends || Each.Rule->Moves == mpi::Transfer::Flow::Both)});
  }
  return Buffers;
}

void DeviceTracker::enter(const MpiCall &Made, CallValidity Judged) {
  if (Pending.empty() || Judged != CallValidity::Valid ||
      Rank.Unit.isUnreliable(*Rank.Plan.Root))
    return;
  // One missing wait gets one warning.
  if (llvm::any_of(buffersOf(Made), [&](const InFlightBuffer &Each) {
        return findRace(Made, Each);
      }))
    waitFor(Gpu->anyStream());
}

std::unique_ptr<RaceTracker> trackDevices(Concurrency &Rank, Lifetimes &Lives) {
  return std::make_unique<DeviceTracker>(Rank, Lives);
}

} // namespace mpitidy::engine
