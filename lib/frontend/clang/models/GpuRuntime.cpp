// The runtimes of CUDA and HIP. A function that has no model here is a
// library's, which may wait for any stream.

#include "lib/frontend/clang/lowering/LibraryModels.h"
#include "lib/frontend/clang/lowering/Values.h"
#include "lib/frontend/clang/models/Gpu.h"

using namespace clang;

namespace mpitidy::frontend::library {

using ir::Builtin;
using ir::DeviceOperation;
using ir::Node;

namespace {

enum class Model : std::uint8_t {
  Allocate,
  Free,
  /// It is one `DeviceOperation`.
  Operation,
  /// It only writes its results, and waits for nothing.
  Quiet,
};

struct Row {
  /// Without `cuda` or `hip`.
  StringRef Name;
  /// A letter for each leading parameter:
  ///   o  where a result goes     P  where the pitch goes
  ///   t  memory that is written  T  its pitch
  ///   f  memory that is read     F  its pitch
  ///   w  bytes, of each row      h  rows
  ///   k  direction or flags      s  stream
  ///   e  event                   .  of no interest
  StringRef Parameters;
  Model Is = Model::Operation;
  DeviceOperation Does = DeviceOperation::OrderStreams;
  /// For an allocation.
  StringRef Memory;
};

} // namespace

static constexpr Row allocator(StringRef Name, StringRef Parameters,
                               StringRef Memory) {
  return {Name, Parameters, Model::Allocate, {}, Memory};
}

static constexpr Row operation(StringRef Name, StringRef Parameters,
                               DeviceOperation Does) {
  return {Name, Parameters, Model::Operation, Does};
}

static constexpr Row Rows[] = {
    allocator("Malloc", "ow", ir::DeviceMemory),
    allocator("MallocAsync", "ow", ir::DeviceMemory),
    allocator("MallocFromPoolAsync", "ow", ir::DeviceMemory),
    allocator("ExtMallocWithFlags", "ow", ir::DeviceMemory),
    allocator("MallocPitch", "oPwh", ir::DeviceMemory),
    allocator("MallocManaged", "ow", ir::ManagedMemory),
    allocator("MallocHost", "ow", ir::PinnedMemory),
    allocator("HostAlloc", "ow", ir::PinnedMemory),
    allocator("HostMalloc", "ow", ir::PinnedMemory),
    {"Free", "t", Model::Free},
    {"FreeAsync", "t", Model::Free},
    {"FreeHost", "t", Model::Free},
    {"HostFree", "t", Model::Free},
    operation("HostRegister", "f", DeviceOperation::Pin),
    operation("HostUnregister", "", DeviceOperation::WaitForDevice),
    operation("Memcpy", "tfwk", DeviceOperation::Copy),
    operation("Memcpy2D", "tTfFwhk", DeviceOperation::Copy),
    operation("MemcpyWithStream", "tfwks", DeviceOperation::Copy),
    operation("MemcpyAsync", "tfwks", DeviceOperation::CopyAsync),
    operation("Memcpy2DAsync", "tTfFwhks", DeviceOperation::CopyAsync),
    operation("MemcpyPeerAsync", "t.f.ws", DeviceOperation::CopyAsync),
    operation("MemcpyDtoDAsync", "tfws", DeviceOperation::CopyAsync),
    operation("MemcpyDtoHAsync", "tfws", DeviceOperation::CopyAsync),
    operation("MemcpyHtoDAsync", "tfws", DeviceOperation::CopyAsync),
    operation("Memset", "t.w", DeviceOperation::Set),
    operation("Memset2D", "tT.wh", DeviceOperation::Set),
    operation("MemsetAsync", "t.ws", DeviceOperation::SetAsync),
    operation("Memset2DAsync", "tT.whs", DeviceOperation::SetAsync),
    operation("StreamCreate", "o", DeviceOperation::CreateStream),
    operation("StreamCreateWithFlags", "ok", DeviceOperation::CreateStream),
    operation("StreamCreateWithPriority", "ok", DeviceOperation::CreateStream),
    operation("StreamSynchronize", "s", DeviceOperation::WaitForStream),
    operation("StreamQuery", "s", DeviceOperation::QueryStream),
    operation("StreamWaitEvent", "se", DeviceOperation::AwaitEvent),
    operation("StreamBeginCapture", "", DeviceOperation::Suspend),
    operation("StreamBeginCaptureToGraph", "", DeviceOperation::Suspend),
    operation("StreamEndCapture", "", DeviceOperation::Resume),
    operation("EventCreate", "o", DeviceOperation::CreateEvent),
    operation("EventCreateWithFlags", "o", DeviceOperation::CreateEvent),
    operation("EventRecord", "es", DeviceOperation::RecordEvent),
    operation("EventRecordWithFlags", "es", DeviceOperation::RecordEvent),
    operation("EventSynchronize", "e", DeviceOperation::WaitForEvent),
    operation("EventQuery", "e", DeviceOperation::QueryEvent),
    operation("DeviceSynchronize", "", DeviceOperation::WaitForDevice),
    operation("ThreadSynchronize", "", DeviceOperation::WaitForDevice),
    operation("DeviceReset", "", DeviceOperation::WaitForDevice),
};

static bool isQuiet(StringRef Name) {
  return Name.starts_with("GetDevice") || Name.starts_with("GetError") ||
         Name.starts_with("DeviceGet") || Name.starts_with("Occupancy") ||
         llvm::is_contained({"GetLastError", "PeekAtLastError", "SetDevice",
                             "DeviceCanAccessPeer", "DriverGetVersion",
                             "RuntimeGetVersion", "MemGetInfo", "MemAdvise",
                             "MemPrefetchAsync", "EventElapsedTime",
                             "EventDestroy", "StreamDestroy"},
                            Name);
}

/// The ranges and marks that profilers show.
static bool isAnnotation(StringRef Name) {
  return Name.starts_with("nvtxRange") || Name.starts_with("nvtxMark") ||
         Name.starts_with("roctxRange") || Name.starts_with("roctxMark");
}

static bool fits(const Row &Known, const Invocation &Call) {
  return Call.Given.size() >= Known.Parameters.size() &&
         llvm::all_of(llvm::zip(Known.Parameters, Call.Given),
                      [](const auto &Both) {
                        const auto [Letter, Given] = Both;
                        return Letter == '.' ||
                               (StringRef("oPtfse").contains(Letter)
                                    ? Given->getType()->isPointerType()
                                    : Given->getType()->isIntegerType());
                      });
}

Node *deviceOperation(Body &Code, DeviceOperation Does, const ir::Type *Ty,
                      Operands From, StringRef Name) {
  Node *Made = spelled(Code.Make.builtin(Builtin::Device, Ty, From));
  Made->setNumber(static_cast<std::int64_t>(Does));
  Made->Name = Name;
  return Made;
}

static const ir::Type *handleType(Body &Code) {
  return Code.TypeOf.pointerTo(Code.Context.VoidTy.withConst());
}

Node *deviceHandle(Body &Code, const Expr *Handle) {
  return Code.Make.convert(Code.Values.value(Handle), handleType(Code));
}

Steps queueOperands(Body &Code, const Expr *Stream) {
  const bool IsPerThread =
      llvm::any_of(std::array{"CUDA_API_PER_THREAD_DEFAULT_STREAM",
                              "HIP_API_PER_THREAD_DEFAULT_STREAM"},
                   [&](StringRef Macro) {
                     return Code.Context.Idents.get(Macro).hasMacroDefinition();
                   });
  return {
      Code.Make.size(static_cast<int>(IsPerThread ? ir::SpecialStream::PerThread
                                                  : ir::SpecialStream::Legacy)),
      Stream ? deviceHandle(Code, Stream) : Code.Make.zero(handleType(Code))};
}

namespace {

class RuntimeCall {
public:
  RuntimeCall(Body &Code, const Invocation &Call, const Row &Known,
              StringRef Name)
      : Code(Code), Make(Code.Make), Call(Call), Known(Known), Name(Name),
        Ty(Code.Values.resultType(Call.Site)) {}

  Node *lower() {
    passOthers();
    switch (Known.Is) {
    case Model::Allocate:
      return allocate();
    case Model::Free:
      return free();
    case Model::Operation:
      return operate();
    case Model::Quiet:
      break;
    }
    return Make.then(All, Call.Site->getType()->isPointerType()
                              ? Make.unknown(Ty)
                              : Make.zero(Ty));
  }

private:
  [[nodiscard]] const Expr *given(char Letter) const {
    const std::size_t Place = Known.Parameters.find(Letter);
    return Place == StringRef::npos ? nullptr : Call.Given[Place];
  }
  Node *number(char Letter, std::int64_t Otherwise = 0) {
    const Expr *Given = given(Letter);
    return Given ? Make.adapt(Code.Values.value(Given), Code.TypeOf.size())
                 : Make.size(Otherwise);
  }
  Node *device(DeviceOperation Does, Operands From = {}) {
    return deviceOperation(Code, Does, Ty, From, Name);
  }

  /// Runs the arguments that the model has no use for.
  void passOthers() {
    for (const auto [Place, Given] : llvm::enumerate(Call.Given)) {
      if (Place < Known.Parameters.size() && Known.Parameters[Place] != '.')
        continue;
      const QualType Target = Given->getType()->getPointeeType();
      if (!Target.isNull() && !Target.isConstQualified() &&
          !Target->isIncompleteType() && !Target->isFunctionType())
        All.push_back(
            Make.builtin(Builtin::Overwrite, {Code.Values.value(Given)}));
      else if (!Given->isDefaultArgument())
        All.push_back(Code.Values.effect(Given));
    }
  }

  /// Stores the result in the pointer itself, whatever its address is cast to.
  Node *yieldThroughPointer(Node *Result) {
    const Expr *Address = given('o');
    for (const Expr *Inner = Address; Inner;) {
      const QualType Target = Inner->getType()->getPointeeType();
      if (!Target.isNull() && Target->isPointerType())
        Address = Inner;
      const auto *Cast = dyn_cast<CastExpr>(Inner->IgnoreParens());
      Inner =
          Cast && llvm::is_contained({CK_BitCast, CK_NoOp}, Cast->getCastKind())
              ? Cast->getSubExpr()
              : nullptr;
    }
    const ir::Type *Pointer =
        Code.TypeOf.lower(Address->getType()->getPointeeType());
    All.push_back(Make.store(Code.Values.value(Address),
                             Make.convert(Result, Pointer), Pointer));
    return Make.then(All, Make.zero(Ty));
  }

  Node *allocate() {
    All.push_back(device(DeviceOperation::OrderStreams));
    Node *Bytes = number('w');
    if (const Expr *Where = given('P')) {
      const ir::Type *Size = Code.TypeOf.size();
      Node *Pitch =
          Make.binary(ir::Operator::Maximum, Bytes, Make.unknown(Size));
      Bytes = Make.binary(ir::Operator::Multiply,
                          Make.store(Code.Values.value(Where), Pitch, Size),
                          number('h'));
    }
    Node *Memory = spelled(Make.builtin(
        Builtin::Allocate, Code.TypeOf.lower(Code.Context.VoidPtrTy), {Bytes}));
    Memory->Name = Known.Memory;
    return yieldThroughPointer(Memory);
  }

  Node *free() {
    All.push_back(device(Name.ends_with("Async")
                             ? DeviceOperation::OrderStreams
                             : DeviceOperation::WaitForDevice));
    All.push_back(
        spelled(Make.builtin(Builtin::Free, {Code.Values.value(given('t'))})));
    return Make.then(All, Make.zero(Ty));
  }

  Node *transfer() {
    Steps From = queueOperands(Code, given('s'));
    const Saved Width = Make.save(number('w'), All);
    const Saved Height = Make.save(number('h', 1), All);
    From.append(
        {Code.Values.value(given('t')), number('T'), Width(), Height()});
    if (given('f'))
      From.append({deviceHandle(Code, given('f')), number('F'), Width(),
                   Height(),
                   number('k', static_cast<int>(ir::CopyDirection::Inferred))});
    All.push_back(device(Known.Does, From));
    // Some releases of HIP wait in all these calls, and none says that it
    // won't.
    if (Name.starts_with("hip") && !Name.ends_with("Async"))
      All.push_back(device(DeviceOperation::WaitForDevice));
    return Make.sequence(All);
  }

  Node *operate() {
    if (given('t'))
      return transfer();
    if (given('o'))
      return yieldThroughPointer(deviceOperation(
          Code, Known.Does, handleType(Code), {number('k')}, Name));
    Steps From = given('s') ? queueOperands(Code, given('s')) : Steps();
    for (const char Letter : {'e', 'f'})
      if (given(Letter))
        From.push_back(deviceHandle(Code, given(Letter)));
    return Make.then(All, device(Known.Does, From));
  }

  Body &Code;
  Builder &Make;
  const Invocation &Call;
  const Row &Known;
  StringRef Name;
  const ir::Type *Ty;
  Steps All;
};

} // namespace

Node *callGpuRuntime(Body &Code, const Invocation &Call) {
  if (isa<CXXMethodDecl>(Call.Callee) || Call.Result)
    return nullptr;
  StringRef Name = Call.name();
  if (isAnnotation(Name))
    return changeArguments(Code, Call);
  // These share a stream with what may wait for it unseen: the directives of
  // OpenACC and OpenMP, which are not lowered, or MPICH itself.
  if (llvm::is_contained({"acc_get_cuda_stream", "acc_set_cuda_stream",
                          "omp_get_interop_ptr", "MPIX_Stream_create"},
                         Name))
    return Code.Make.sequence({deviceOperation(Code, DeviceOperation::Suspend,
                                               Code.TypeOf.nothing(), {}, Name),
                               changeArguments(Code, Call)});
  // The headers rename functions for the per-thread default stream.
  for (const StringRef Suffix : {"_ptds", "_ptsz", "_spt", "_v2"})
    Name.consume_back(Suffix);
  StringRef Bare = Name;
  if ((!Bare.consume_front("cuda") && !Bare.consume_front("hip")) ||
      !Call.Site->getType()->isScalarType() ||
      (!Call.Callee->isExternC() && !Code.TheUnit.Reach.isSystem(Call.Callee)))
    return nullptr;
  if (isQuiet(Bare))
    return RuntimeCall(Code, Call, {Bare, "", Model::Quiet}, Name).lower();
  const Row *Known = std::ranges::find(Rows, Bare, &Row::Name);
  return Known != std::end(Rows) && fits(*Known, Call)
             ? RuntimeCall(Code, Call, *Known, Name).lower()
             : nullptr;
}

} // namespace mpitidy::frontend::library
