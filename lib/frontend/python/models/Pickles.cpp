#include "lib/frontend/python/models/Pickles.h"

#include "lib/frontend/python/models/Buffers.h"
#include "lib/frontend/python/models/Invocation.h"
#include "lib/frontend/python/tables/Limits.h"
#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Joins.h"
#include "lib/frontend/python/values/Lists.h"
#include "lib/frontend/python/values/Tokens.h"
#include "lib/ir/Intrinsics.h"

namespace mpitidy::frontend::python {

using mpi::Role;

/// The size of the buffer that `irecv` makes if it is given none.
constexpr std::int64_t DefaultRoom = 32768;

/// A lower bound on the size of the object's pickle.
static Code leastPickledBytes(Environment &Env, const Value &Object,
                              unsigned Depth = 0) {
  Emitter &Emit = Env.Emit;
  Value Held = Env.contentsOf(Object);
  if (Object.Presence && Depth > 0)
    return Emit.literal(0);
  if (const View *Own = Held.Elements.get())
    return Own->Type && Own->Type->Name == "object"
               ? Own->Size
               : Emit.apply(Operator::Multiply, Own->Size, Own->ItemSize);
  if (Held.is(Kind::Text) && Held.Number)
    return Held.Number;
  // A real takes nine bytes and an integer two. Anything else may be the same
  // object again.
  if (Held.is(Kind::DynamicList) && !Held.Items.empty()) {
    const Value &Item = Held.Items[0];
    std::int64_t Whole = Item.is(Kind::Integer) && !Item.IsTruth ? 2 : 1;
    return Emit.apply(
        Operator::Multiply, lengthOf(Env, Held),
        Emit.literal(Item.is(Kind::Real) && Item.IsWeak ? 9 : Whole));
  }
  Code Largest = Emit.literal(0);
  if (Held.is(Kind::Tuple) && Depth < limits::PickleDepth)
    for (const Value &Each : Held.Items)
      if (Code Own = leastPickledBytes(Env, Each, Depth + 1);
          ir::literalValue(Own) != 0)
        Largest = Emit.hold(Emit.apply(Operator::Maximum, Largest, Own));
  return Largest;
}

static const Dtype *pickleType() { return findDtype("pickled object"); }

static Value allocatePickles(Emitter &Emit, Code Count) {
  return Value::array(
      allocateArray(Emit, describeArray(Emit, pickleType(), Count)));
}

/// A buffer with the object's token. `HasSize` makes it as long as the pickle
/// at least is, which matters only to a point-to-point message.
static Value pickle(Environment &Env, const Value &Object, bool HasSize) {
  Emitter &Emit = Env.Emit;
  if (Object.is(Kind::Array))
    readArray(Emit, *Object.Elements);
  Code Count = Emit.literal(1);
  if (HasSize && !Object.Presence)
    Count =
        Emit.apply(Operator::Add, Count,
                   Emit.apply(Operator::Divide, leastPickledBytes(Env, Object),
                              Emit.literal(pickleType()->Size)));
  Value Made = allocatePickles(Emit, Count);
  Emit.addStore(Made.Elements->Data,
                Object.is(Kind::Handle) ? Emit.unknown()
                                        : tokenOf(Emit, Object),
                Env.Types.of(pickleType()));
  return Made;
}

/// A buffer with the objects of a sequence, one for each rank.
static Value pickleEach(Environment &Env, const Value &Objects) {
  Value Held = Env.contentsOf(Objects);
  if (!Held.is(Kind::DynamicList) && !Held.is(Kind::Tuple))
    return {};
  Value Made = allocatePickles(Env.Emit, lengthOf(Env, Objects));
  if (std::optional<Sequence> Items = sequenceOf(Env, Objects);
      Items && Items->ItemType.mayBeInteger())
    copyItems(Env.Emit, *Items, Made.Elements->Data,
              Env.Types.of(pickleType()));
  Made.Presence = Objects.Presence;
  Made.Spelled = Objects.Spelled;
  return Made;
}

/// The buffer into which `recv` or `irecv` receives.
static Value roomForPickle(Environment &Env, const Method &Called,
                           const Value &Owner, const Value &Buffer) {
  Emitter &Emit = Env.Emit;
  // A wrapper of a communicator, or an option, may have another default.
  Code Bytes = nullptr;
  if (Called.Calls->Runs == mpi::Mode::Blocking || Buffer.Presence ||
      !Owner.is(Kind::Handle))
    return allocatePickles(Emit, Emit.unknown());
  if (Buffer.is(Kind::None) && !Env.File.Whole.mentions("irecv_bufsz") &&
      Env.File.Whole.foreignStores("irecv_bufsz") == 0)
    Bytes = Emit.literal(DefaultRoom);
  else if (Buffer.is(Kind::Integer))
    Bytes = Buffer.Number;
  else if (Buffer.is(Kind::Array))
    Bytes = leastPickledBytes(Env, Buffer);
  if (!Bytes)
    return allocatePickles(Emit, Emit.unknown());
  Code Unit = Emit.literal(pickleType()->Size);
  return allocatePickles(
      Emit, Emit.apply(Operator::Divide,
                       Emit.apply(Operator::Add, Bytes,
                                  Emit.literal(pickleType()->Size - 1)),
                       Unit));
}

/// Whether the operation does to tokens what Python's does to objects.
static bool reducesNumbers(const Value &Op) {
  const mpi::Constant *Named =
      Op.is(Kind::Handle) && Op.Number->is(NodeKind::MpiConstant)
          ? mpi::findConstant(Op.Number->Name)
          : nullptr;
  return Named && Named->Means >= mpi::Meaning::Sum &&
         Named->Means <= mpi::Meaning::Maximum;
}

Maybe callPickling(Lowering &L, const Method &Called, const Value &Owner,
                   const Arguments &Given) {
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  const mpi::Procedure &Procedure = *Called.Calls;
  bool IsMessage = Procedure.Kind == mpi::Family::PointToPoint;
  Method Twin = Called;
  for (Method::Parameter &Each : Twin.Parameters) {
    if (Each.Name == "sendbuf")
      Each.Name = "sendobj";
    else if (Each.Name == "buf" && Procedure.BaseName == "MPI_Recv")
      Each.Default = "None";
    else if (Each.Name == "buf")
      Each.Name = "obj";
  }
  if (!IsMessage)
    std::erase_if(Twin.Parameters,
                  [](const auto &Each) { return Each.Name == "recvbuf"; });
  std::optional<Bindings> All = bindArguments(Emit, Twin, Given);
  if (!All)
    return std::nullopt;
  if (Procedure.Transfers.empty()) {
    Value Result = invokeMpi(L, Called, Owner, *All);
    bool Tests = Procedure.find(Role::Flag).has_value();
    if (Called.Of != HandleKind::Request)
      return Result;
    // These yield what has arrived as well.
    if (Procedure.Does == mpi::Effect::CompleteAny || Tests) {
      Value Both = Result.is(Kind::Tuple) ? Result : Value::tuple({Result});
      Both.Items.push_back(Value::plain());
      return Both;
    }
    return Value::plain();
  }

  Value Self = Env.materialize(Owner);
  if (All->contains("op") && !reducesNumbers((*All)["op"]))
    L.Outside.escape(std::exchange((*All)["op"], {}));
  if (All->contains("root"))
    (*All)["root"] = Env.materialize((*All)["root"]);
  Value One = Value::integer(Emit.literal(1));
  Maybe Arrived;
  for (const mpi::Transfer &Rule : Procedure.Transfers) {
    Value &Buffer = (*All)[Procedure.Parameters[Rule.Buffer].Name];
    bool Sends = Rule.Moves != mpi::Transfer::Flow::Receive;
    bool IsTable = Rule.Form == mpi::Transfer::Shape::PerPeer;
    if (Sends && IsTable)
      Buffer = pickleEach(Env, Buffer);
    else if (Sends)
      Buffer = pickle(Env, Buffer, IsMessage);
    else if (IsMessage)
      Buffer = roomForPickle(Env, Called, Self, Buffer);
    else
      Buffer = allocatePickles(Emit, IsTable ? countPeers(Emit, Self)
                                             : Emit.literal(1));
    if (Rule.Moves != mpi::Transfer::Flow::Send)
      Arrived = Buffer;
    if (!Sends && Procedure.Parameters[Rule.Buffer].RootOnly)
      Emit.addBuiltin(ir::Builtin::Forget, Buffer.Elements->Data)->Name =
          ir::LeavesUnset;
    if (IsTable)
      Buffer = Value::tuple(
          {Buffer, One,
           Value::handle(HandleKind::Datatype, Emit.constant("MPI_PICKLE"))});
  }
  Value Result = invokeMpi(L, Called, Self, *All);
  if (!Arrived || Procedure.Runs != mpi::Mode::Blocking)
    return Result;

  const mpi::Transfer &Last = Procedure.Transfers.back();
  Sequence Objects = *sequenceOf(Env, *Arrived);
  Objects.ItemType = {.IsPlain = true, .IsGathered = true};
  auto Take = [&] {
    if (Last.Form != mpi::Transfer::Shape::PerPeer)
      return itemOf(Emit, Objects, Emit.literal(0));
    Value List = newDynamicList(Emit, Objects.Length, {Objects.ItemType});
    copyItems(Emit, Objects, sequenceOf(Env, List)->Data, L.Types.Index);
    return Env.container(Kind::List, List);
  };
  if (!Procedure.Parameters[Last.Buffer].RootOnly)
    return Take();
  // Across an intercommunicator, the root is not named by its rank.
  const Value &Root = (*All)["root"];
  if (Root.Number && Root.Number->is(NodeKind::MpiConstant))
    return Value::plain();
  Result = branch(Env,
                  Emit.apply(Operator::Equal,
                             queryHandle(Emit, "MPI_Comm_rank", Self),
                             tokenOf(Emit, Root)),
                  Take, [] { return Value::of(Kind::None); });
  noteRootResult(Env, Result, Objects.Data);
  return Result;
}

} // namespace mpitidy::frontend::python
