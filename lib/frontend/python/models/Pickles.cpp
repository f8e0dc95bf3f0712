// The lower-case methods. Each becomes its capitalised twin, on buffers that
// hold the tokens of the objects, so that numbers arrive as they were sent.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

using mpi::Role;

/// The buffer that `irecv` makes if it is given none.
constexpr std::int64_t DefaultRoom = 32768;

static const Dtype *pickleType() { return findDtype("pickled object"); }

/// Containers may hold themselves.
constexpr unsigned DeepestObject = 2;

Code Lowering::leastPickledBytes(const Value &Object, unsigned Depth) {
  Value Held = contentsOf(Object);
  if (Object.Presence && Depth > 0)
    return literal(0);
  if (const View *Own = Held.Elements.get())
    return Own->Type && Own->Type->Name == "object"
               ? Own->Size
               : compute(Operator::Multiply, Own->Size, Own->ItemSize);
  if (Held.is(Kind::Text) && Held.Number)
    return Held.Number;
  // A real takes nine bytes and an integer two. Anything else may be the same
  // object again.
  if (Held.is(Kind::Run) && !Held.Items.empty()) {
    const Value &Item = Held.Items[0];
    std::int64_t Whole = Item.is(Kind::Integer) && !Item.IsTruth ? 2 : 1;
    return compute(Operator::Multiply, lengthOf(Held),
                   literal(Item.is(Kind::Real) && Item.IsWeak ? 9 : Whole));
  }
  Code Largest = literal(0);
  if (Held.is(Kind::Tuple) && Depth < DeepestObject)
    for (const Value &Each : Held.Items)
      if (Code Own = leastPickledBytes(Each, Depth + 1);
          ir::literalValue(Own) != 0)
        Largest = hold(compute(Operator::Maximum, Largest, Own));
  return Largest;
}

Value Lowering::pickles(Code Count) {
  return Value::array(allocateArray(describe(pickleType(), Count)));
}

/// Only a message can be too long for what receives it.
Value Lowering::pickle(const Value &Object, bool HasSize) {
  if (Object.is(Kind::Array))
    readArray(*Object.Elements);
  Code Count = literal(1);
  if (HasSize && !Object.Presence)
    Count = compute(Operator::Add, Count,
                    compute(Operator::Divide, leastPickledBytes(Object),
                            literal(pickleType()->Size)));
  Value Made = pickles(Count);
  emit(Make->store(Made.Elements->Data,
                   Object.is(Kind::Handle) ? unknown() : token(Object),
                   File.typeOf(pickleType())));
  return Made;
}

Value Lowering::roomForPickle(const Method &Called, const Value &Owner,
                              const Value &Buffer) {
  // A wrapper of a communicator, or an option, may have another default.
  Code Bytes = nullptr;
  if (Called.Calls->Runs == mpi::Mode::Blocking || Buffer.Presence ||
      !Owner.is(Kind::Handle))
    return pickles(unknown());
  if (Buffer.is(Kind::None) && !File.Text.mentions("irecv_bufsz") &&
      !File.Text.AttributeStores.contains("irecv_bufsz"))
    Bytes = literal(DefaultRoom);
  else if (Buffer.is(Kind::Integer))
    Bytes = Buffer.Number;
  else if (Buffer.is(Kind::Array))
    Bytes = leastPickledBytes(Buffer);
  if (!Bytes)
    return pickles(unknown());
  Code Unit = literal(pickleType()->Size);
  return pickles(compute(
      Operator::Divide,
      compute(Operator::Add, Bytes, literal(pickleType()->Size - 1)), Unit));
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

Maybe Lowering::callPickling(const Method &Called, const Value &Owner,
                             const Arguments &Given) {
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
  std::optional<Bound> All = match(Twin, Given);
  if (!All)
    return std::nullopt;
  if (Procedure.Transfers.empty()) {
    Value Result = invoke(Called, Owner, *All);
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

  Value Self = settle(Owner);
  if (All->contains("op") && !reducesNumbers((*All)["op"]))
    escape(std::exchange((*All)["op"], {}));
  if (All->contains("root"))
    (*All)["root"] = settle((*All)["root"]);
  Value One = Value::integer(literal(1));
  Maybe Arrived;
  for (const mpi::Transfer &Rule : Procedure.Transfers) {
    Value &Buffer = (*All)[Procedure.Parameters[Rule.Buffer].Name];
    bool Sends = Rule.Moves != mpi::Transfer::Flow::Receive;
    bool IsTable = Rule.Form == mpi::Transfer::Shape::PerPeer;
    if (Sends && IsTable)
      Buffer = pickleEach(Buffer);
    else if (Sends)
      Buffer = pickle(Buffer, IsMessage);
    else if (IsMessage)
      Buffer = roomForPickle(Called, Self, Buffer);
    else
      Buffer = pickles(IsTable ? countPeers(Self) : literal(1));
    if (Rule.Moves != mpi::Transfer::Flow::Send)
      Arrived = Buffer;
    if (IsTable)
      Buffer = Value::tuple(
          {Buffer, One,
           Value::handle(HandleKind::Datatype, constant("MPI_PICKLE"))});
  }
  Value Result = invoke(Called, Self, *All);
  if (!Arrived || Procedure.Runs != mpi::Mode::Blocking)
    return Result;

  const mpi::Transfer &Last = Procedure.Transfers.back();
  Sequence Objects = *sequenceOf(*Arrived);
  Objects.Sample = {.IsPlain = true, .IsGathered = true};
  auto Take = [&] {
    if (Last.Form != mpi::Transfer::Shape::PerPeer)
      return itemOf(Objects, literal(0));
    Value List = newRun(Objects.Length, {Objects.Sample});
    copyItems(Objects, sequenceOf(List)->Data, Types.Index);
    return container(Kind::List, List);
  };
  if (!Procedure.Parameters[Last.Buffer].RootOnly)
    return Take();
  // Across an intercommunicator, the root is not named by its rank.
  const Value &Root = (*All)["root"];
  if (Root.Number && Root.Number->is(NodeKind::MpiConstant))
    return Value::plain();
  return choose(
      compute(Operator::Equal, ask("MPI_Comm_rank", Self), token(Root)), Take,
      [] { return Value::of(Kind::None); });
}

/// The objects of a sequence, one for each rank.
Value Lowering::pickleEach(const Value &Objects) {
  Value Held = contentsOf(Objects);
  if (!Held.is(Kind::Run) && !Held.is(Kind::Tuple))
    return {};
  Value Made = pickles(lengthOf(Objects));
  if (std::optional<Sequence> Items = sequenceOf(Objects);
      Items && Items->Sample.mayBeInteger())
    copyItems(*Items, Made.Elements->Data, File.typeOf(pickleType()));
  Made.Presence = Objects.Presence;
  Made.Spelled = Objects.Spelled;
  return Made;
}

} // namespace mpitidy::frontend::python
