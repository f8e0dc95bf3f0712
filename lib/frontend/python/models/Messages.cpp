// mpi4py's buffer specifications, as the arguments of the C binding.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

using mpi::Role;
using Shape = mpi::Transfer::Shape;

/// A number or a handle, marked with the expression that a fix may replace.
Code Lowering::operand(const Value &Given, const ir::Type *Ty) {
  Code Number = token(Given);
  bool IsConstant =
      Number->is(NodeKind::Integer) || Number->is(NodeKind::MpiConstant);
  if (!Given.where())
    return implied(Number);
  if (IsConstant && Number->Where == Given.where())
    return Number;
  return Make->spelled(IsConstant ? copy(Number, Ty) : Number, Given.where());
}

/// What mpi4py works out has no place in the source, so no fix can change it.
Code Lowering::implied(Code Computed) {
  bool IsSpelled = !Computed->Implicit;
  ir::Node *Made =
      Make->spelled(IsSpelled ? copy(Computed, Computed->Ty) : Computed, {});
  Made->Implicit = true;
  return Made;
}

static StringRef nameOf(const Value &Given) {
  return Given.Spelled ? lastName(*Given.Spelled) : "";
}

Code Lowering::arrayOperand(const Value &Given, const Sequence &All) {
  if (!All.Element->isIntegral() || All.Element->isByte())
    return implied(unknown(Types.pointerTo(Types.Index)));
  return Make->spelled(
      copy(All.Data, Types.pointerTo(All.Element), nameOf(Given)),
      Given.where());
}

/// `Whole` is the specification that `Buffer` is, or is part of.
Code Lowering::bufferOperand(const Value &Buffer, const Value &Whole) {
  View Own = *Buffer.Elements;
  if (Own.Data->is(NodeKind::MpiConstant))
    return Make->spelled(Own.Data, Whole.where());
  Code First = copy(Own.Data, File.Pointer, nameOf(Buffer));
  if (!Own.IsStrided)
    return Make->spelled(First, Whole.where());
  if (!Own.Type || ExpectsRefusal)
    return implied(unknown(File.Pointer));
  if (Own.Laid != View::Order::Columns)
    std::ranges::reverse(Own.Axes);
  std::vector<Code> Parts{First};
  for (const View::Axis &Each : Own.Axes)
    llvm::append_values(Parts, Each.Count, Each.Extent,
                        compute(Operator::Multiply, Each.Stride, Own.ItemSize));
  ir::Node *Pack = Make->spelled(
      Make->builtin(Builtin::Pack, File.Pointer, Parts, File.typeOf(Own.Type)),
      Buffer.where());
  // Where it is in a specification that has a name, that may serve elsewhere.
  if (Whole.Spelled && Buffer.where().Begin >= Whole.where().Begin &&
      Buffer.where().End <= Whole.where().End)
    Drafted.FixRanges[Pack] = Buffer.where();
  return Pack;
}

/// Nothing if it cannot be told which item is what.
std::optional<Lowering::Specification> Lowering::takeApart(const Value &Given,
                                                           bool IsVector) {
  if (Given.is(Kind::Array))
    return Specification{Given};
  Value Held = contentsOf(Given);
  ArrayRef<Value> Items = Held.Items;
  if (!Held.is(Kind::Tuple) || Given.is(Kind::Dictionary) || Items.size() < 2 ||
      Items.size() > 4)
    return std::nullopt;
  Specification Parts{Items[0]};
  const Value &Second = Items[1];
  if (Items.size() == 4)
    return Specification{Items[0], Second, Items[2], Items[3]};
  if (Items.size() == 3)
    Parts.Datatype = Items[2];
  if (Items.size() == 2 && (Second.is(Kind::Handle) || Second.is(Kind::Text))) {
    Parts.Datatype = Second;
  } else if (Second.is(Kind::Tuple) || (Second.is(Kind::List) && !IsVector)) {
    Value Pair = contentsOf(Second);
    if (!Pair.is(Kind::Tuple) || Pair.Items.size() != 2)
      return std::nullopt;
    Parts.Count = Pair.Items[0];
    Parts.Displacement = Pair.Items[1];
  } else if (Second.is(Kind::Unknown) || Second.is(Kind::Library)) {
    // It may be a count, a pair with a displacement, or a datatype.
    Parts.Count = IsVector || Items.size() == 2 ? Value() : Second;
    if (IsVector)
      Parts.Displacement = {};
    if (Items.size() == 2)
      Parts.Datatype = {};
  } else {
    Parts.Count = Second;
  }
  return Parts;
}

Code Lowering::extentOf(const Value &Datatype) {
  if (!Datatype.is(Kind::Handle))
    return hold(unknown());
  const mpi::Constant *Named = Datatype.Number->is(NodeKind::MpiConstant)
                                   ? mpi::findConstant(Datatype.Number->Name)
                                   : nullptr;
  if (Named && Named->Size > 0 && Named->Holds != mpi::Content::Pair)
    return literal(Named->Size);
  return ask("MPI_Type_get_extent", Datatype);
}

/// The processes that a collective has a block for.
Code Lowering::countPeers(const Value &Comm) {
  static constexpr StringRef Signs[] = {
      "Spawn", "Get_parent", "Create_intercomm", "Connect", "Accept", "ROOT"};
  bool MayBeInter = llvm::any_of(
      Signs, [&](StringRef Each) { return File.Text.mentions(Each); });
  return MayBeInter && !(Comm.Number && Comm.Number->is(NodeKind::MpiConstant))
             ? hold(unknown())
             : ask("MPI_Comm_size", Comm);
}

/// Gives counts and displacements for each peer. Those left out divide the
/// `Entries` of the buffer evenly, and put the blocks side by side.
void Lowering::placeBlocks(const Specification &Parts, Code Entries,
                           function_ref<Code()> CountPeers, Message &Into) {
  auto Table = [&](function_ref<Code(Code, Code)> Entry) {
    Code Peers = CountPeers();
    Sequence All = *sequenceOf(newRun(Peers, {Value::of(Kind::Integer)}));
    count(Peers, [&](Code Peer) {
      emit(Make->store(element(All.Data, Peer, Types.Index), Entry(Peer, Peers),
                       Types.Index));
    });
    return All;
  };
  std::optional<Sequence> Counts = sequenceOf(Parts.Count);
  if (Parts.Count.is(Kind::Integer))
    Counts = Table([&](Code, Code) { return Parts.Count.Number; });
  else if (Parts.Count.is(Kind::None))
    Counts = Table([&](Code Peer, Code Peers) {
      Code Rest = compute(Operator::Remainder, Entries, Peers);
      return compute(Operator::Add, compute(Operator::Divide, Entries, Peers),
                     compute(Operator::Greater, Rest, Peer));
    });
  std::optional<Sequence> Places = sequenceOf(Parts.Displacement);
  if (Parts.Displacement.is(Kind::Integer)) {
    Places = Table([&](Code Peer, Code) {
      return compute(Operator::Multiply, Peer, Parts.Displacement.Number);
    });
  } else if (Parts.Displacement.is(Kind::None) && Counts) {
    Places = sequenceOf(newRun(Counts->Length, {Value::of(Kind::Integer)}));
    emit(Make->builtin(Builtin::ExclusiveScan, Types.Nothing,
                       {Counts->Data, Counts->Length, Places->Data, literal(0)},
                       Counts->Element));
  }
  auto Pass = [&](const Value &Given, const std::optional<Sequence> &All) {
    return All && !Given.Presence ? arrayOperand(Given, *All)
                                  : optionalArray(Given, All);
  };
  Into.Count = Pass(Parts.Count, Counts);
  Into.Displacements = Pass(Parts.Displacement, Places);
}

/// An array that may be `None`, for which mpi4py has a default.
Code Lowering::optionalArray(const Value &Given,
                             const std::optional<Sequence> &All) {
  if (!All)
    return implied(unknown(Types.pointerTo(Types.Index)));
  Sequence Either = *All;
  Either.Data = select(Given.Presence, All->Data, unknown(File.Pointer));
  return arrayOperand(Given, Either);
}

/// Whether the count runs over the end of a slice. One element or one row may
/// stand for those from there on, as a pointer would; the count is then a
/// multiple of its length.
static bool isJustTooShort(const View &Slice, const Value &Count,
                           const Value &Datatype) {
  std::int64_t Length = ir::literalValue(Slice.Size).value_or(0);
  std::int64_t Wanted = Count.constant().value_or(0);
  const mpi::Constant *Named = Datatype.is(Kind::Handle)
                                   ? mpi::findConstant(Datatype.Number->Name)
                                   : nullptr;
  return Slice.IsPart && !Slice.IsStrided && Slice.Type && Length > 0 &&
         Wanted > Length && Wanted % Length != 0 &&
         (Datatype.is(Kind::None) ||
          (Named && Named->Size == Slice.Type->Size));
}

static bool mayBeNone(const Value &Count, const Outline &Text) {
  return Count.is(Kind::Unknown) &&
         !(Count.Spelled && Text.isNumber(*Count.Spelled));
}

Lowering::Message Lowering::message(const Value &Given,
                                    const mpi::Transfer &Rule,
                                    const Value &Comm) {
  bool IsVector = Rule.Displacements.has_value();
  auto Unknown = [&](const ir::Type *Ty) { return implied(unknown(Ty)); };
  const ir::Type *Table = Types.pointerTo(Types.Index);
  Message Made{Unknown(File.Pointer), Unknown(IsVector ? Table : Types.Index),
               Unknown(Table), Unknown(File.Handle)};
  // mpi4py 4 takes None for MPI.IN_PLACE, and mpi4py 3 does not.
  bool MayBeInPlace = Rule.MayBeInPlace != mpi::Transfer::InPlace::Never;
  Code Null = Make->integer(0, File.Pointer);
  if (Given.is(Kind::None) && !MayBeInPlace && !IsVector)
    return {Make->spelled(Null, Given.where()), literal(1), Made.Displacements,
            constant("MPI_BYTE")};
  std::optional<Specification> Parts = takeApart(Given, IsVector);
  if (!Parts || Rule.Form == Shape::VaryingTypes) {
    ++UnknownBuffers;
    escape(Given);
    return Made;
  }

  const View *Own = Parts->Buffer.Elements.get();
  Value Datatype = Parts->Datatype;
  if (const Dtype *Coded = dtypeOf(Datatype); Coded && Coded->isNumeric()) {
    Datatype = Value::handle(
        HandleKind::Datatype,
        Make->spelled(constant(Coded->Datatype), Datatype.where()));
    Datatype.Spelled = Parts->Datatype.Spelled;
  }
  bool IsInferred = Datatype.is(Kind::None);
  Made.Stated = Datatype;
  if (Own && !Own->IsGuessed)
    Made.Held = Own->Type;
  if (!IsInferred && !Datatype.Presence)
    Made.Datatype = operand(Datatype, File.Handle);
  else if (IsInferred && Own && !Own->IsGuessed)
    Made.Datatype = implied(Own->Datatype);
  Code Extent = nullptr;
  auto Unit = [&] {
    if (!Extent)
      Extent = IsInferred && Own ? Own->ItemSize : extentOf(Datatype);
    return Extent;
  };
  // Asking for the size would commit a helper to a number of processes.
  Code Peers = nullptr;
  auto CountPeers = [&] {
    bool IsOfAll = Rule.Peers == mpi::Length::Rule::Processes ||
                   Rule.Peers == mpi::Length::Rule::LocalProcesses;
    if (!Peers)
      Peers = IsOfAll ? countPeers(Comm) : hold(unknown());
    return Peers;
  };
  Code Entries = nullptr;
  if (Parts->Count.is(Kind::None) && (!Own || Own->IsGuessed))
    Entries = hold(unknown());
  else if (Parts->Count.is(Kind::None) && IsInferred)
    Entries = Own->Size;
  else if (Parts->Count.is(Kind::None))
    Entries = hold(
        compute(Operator::Divide,
                compute(Operator::Multiply, Own->Size, Own->ItemSize), Unit()));

  Value Buffer = Parts->Buffer;
  if (IsVector) {
    placeBlocks(*Parts, Entries, CountPeers, Made);
  } else {
    if (!Parts->Displacement.is(Kind::None) && Own) {
      Code Skipped = hold(token(Parts->Displacement));
      View Rest = *Own;
      Rest.Data =
          Make->index(Own->Data, Skipped, Unit(), File.typeOf(Own->Type));
      Buffer.Elements = std::make_shared<View>(std::move(Rest));
      if (Entries)
        Entries = compute(Operator::Subtract, Entries, Skipped);
    }
    if (Entries && Rule.Form == Shape::PerPeer)
      Entries = compute(Operator::Divide, Entries, CountPeers());
    Made.Count =
        Entries ? implied(Entries) : operand(Parts->Count, Types.Index);
    if (mayBeNone(Parts->Count, File.Text))
      Made.Count =
          Make->spelled(select(Make->compare(Operator::Equal, hold(Made.Count),
                                             token(Value::of(Kind::None))),
                               unknown(), Made.Count),
                        Parts->Count.where());
  }
  if (Buffer.is(Kind::None) && !Entries && !MayBeInPlace)
    Made.Address = Make->spelled(Null, Given.where());
  if (!Own || Own->IsGuessed) {
    ++UnknownBuffers;
    escape(Buffer);
    // Its callers in view are all that rely on how the datatype is spelled.
    if (Prologue && File.Private.contains(CallStack.front()) &&
        Made.Datatype->is(NodeKind::MpiConstant))
      Made.Datatype = constant(Made.Datatype->Name);
    return Made;
  }
  KnownBuffers += Own->Type != findDtype("pickled object");
  if (Rule.Form == Shape::Single && !IsVector &&
      Parts->Displacement.is(Kind::None) &&
      isJustTooShort(*Own, Parts->Count, Datatype)) {
    // On its own, it has nothing behind it for the count to run into.
    llvm::SaveAndRestore At(Make->Here, Buffer.where());
    escape(Buffer);
    Buffer.Elements = std::make_shared<View>(allocateLike(*Own, Own->Type));
  }
  Made.Address = bufferOperand(Buffer, Given);
  // A `Pack` must stay the argument itself, for the check to find it.
  for (Code Presence : {Given.Presence, Buffer.Presence}) {
    if (!Presence || Own->IsStrided)
      continue;
    Code Absent = MayBeInPlace ? unknown(File.Pointer) : Null;
    Made.Address = Make->spelled(copy(select(Presence, Made.Address, Absent),
                                      File.Pointer, nameOf(Buffer)),
                                 Given.where());
    if (!IsVector && MayBeInPlace)
      Made.Count = implied(select(Presence, Made.Count, unknown()));
    if (Given.is(Kind::Array))
      break;
  }
  return Made;
}

/// The class of what is given as a buffer, if that certainly has none.
StringRef Lowering::classWithoutBuffer(const Value &Given,
                                       bool MayBeSpecification) const {
  auto IsNumber = [](const Value &Each) {
    return Each.isNumber() && Each.IsWeak && !Each.IsTruth && !Each.isComplex();
  };
  if (Given.Presence)
    return "";
  if (IsNumber(Given))
    return Given.is(Kind::Integer) ? "int" : "float";
  if (Given.is(Kind::Dictionary))
    return "dict";
  if (Given.is(Kind::Text) && Given.Name)
    return "str";
  if (!Given.is(Kind::List) && !Given.is(Kind::Tuple))
    return "";
  Value Held = contentsOf(Given);
  if (!MayBeSpecification ||
      (!Held.Items.empty() && llvm::all_of(Held.Items, IsNumber)))
    return Given.is(Kind::List) ? "list" : "tuple";
  return Held.is(Kind::Tuple) && !Held.Items.empty()
             ? classWithoutBuffer(Held.Items[0], /*MayBeSpecification=*/false)
             : "";
}

/// To the checks, it is a container that is passed in place of its elements.
Lowering::Message Lowering::refusedMessage(const Value &Given) {
  const ir::Type &Class = File.builtinClass(classWithoutBuffer(Given));
  llvm::SaveAndRestore At(Make->Here, ir::Range());
  return {Make->spelled(allocate(literal(Class.Size), &Class), Given.where()),
          literal(1), nullptr, implied(unknown(File.Handle))};
}

void Lowering::describeTransfers(const mpi::Procedure &Called, Bound &Given,
                                 const Value &Owner,
                                 std::vector<Code> &Operands) {
  // `None` is for `MPI.NO_OP`, which ignores the origin.
  if (Given.contains("result_addr") && Given["origin_addr"].is(Kind::None))
    Given["origin_addr"] = {};
  std::vector<Message> All;
  for (const mpi::Transfer &Rule : Called.Transfers) {
    const Value &Buffer = Given[Called.Parameters[Rule.Buffer].Name];
    if (!Rule.Datatype) {
      // The memory of a window.
      const View *Own = Buffer.Presence ? nullptr : Buffer.Elements.get();
      Operands[Rule.Buffer] =
          Own ? bufferOperand(Buffer, Buffer) : implied(unknown(File.Pointer));
      Operands[*Rule.Count] =
          implied(Own ? compute(Operator::Multiply, Own->Size, Own->ItemSize)
                      : unknown());
      if (!Own)
        escape(Buffer);
      continue;
    }
    // A wrapper of a communicator may take anything, and so may an argument
    // that only the root uses.
    bool IsChecked = Owner.is(Kind::Handle) && !ExpectsRefusal &&
                     !Rule.Displacements &&
                     !Called.Parameters[Rule.Buffer].RootOnly;
    // The count of the result is used only in place, where its buffer has the
    // input too, with a block for each rank.
    const mpi::Transfer &Layout = Called.BaseName == "MPI_Reduce_scatter_block"
                                      ? Called.Transfers.front()
                                      : Rule;
    Message Parts = IsChecked && !classWithoutBuffer(Buffer).empty()
                        ? refusedMessage(Buffer)
                        : message(Buffer, Layout, Owner);
    All.push_back(Parts);
    Operands[Rule.Buffer] = Parts.Address;
    if (Rule.Displacements)
      Operands[*Rule.Displacements] = Parts.Displacements;
    if (Rule.Form == Shape::VaryingTypes)
      Parts.Datatype = implied(unknown(Types.pointerTo(File.Handle)));
    // A reduction has one count and one datatype, which are the receive
    // buffer's where it works in place.
    for (auto [Index, Own] : {std::pair(Rule.Count, Parts.Count),
                              {Rule.Datatype, Parts.Datatype}}) {
      if (!Index || (Called.Parameters[*Index].Name == "recvcounts" &&
                     !Rule.Displacements))
        continue;
      unsigned Place = *Index;
      Code Sent = Operands[Called.Transfers.front().Buffer];
      const Value &Source = Given["sendbuf"];
      bool MayBeInPlace = !Source.Elements || !Source.Elements->Type;
      if (!Operands[Place] || Sent->is(NodeKind::MpiConstant))
        Operands[Place] = Own;
      else if (MayBeInPlace && Source.Elements && Sent->is(NodeKind::Load))
        Operands[Place] = implied(select(
            Make->compare(Operator::Equal, Sent, constant("MPI_IN_PLACE")), Own,
            Operands[Place]));
    }
  }
  if (Called.Kind == mpi::Family::Collective && Called.find(Role::Op))
    reconcile(Called, All[0], All[1], Operands);
}

/// mpi4py wants both buffers of a reduction to have the one datatype and count
/// that MPI gets. Where they differ, MPI is given those that show the fault.
void Lowering::reconcile(const mpi::Procedure &Called, const Message &Sent,
                         const Message &Received, std::vector<Code> &Operands) {
  auto NameIn = [](const Message &Each) {
    const Value &Stated = Each.Stated;
    if (Stated.is(Kind::None))
      return Each.Held ? Each.Held->Datatype : StringRef();
    return Stated.is(Kind::Handle) ? StringRef(Stated.Number->Name)
                                   : StringRef();
  };
  for (auto [Own, Other] : {std::pair(&Sent, &Received), {&Received, &Sent}}) {
    if (!Own->Stated.is(Kind::Handle))
      continue;
    // A fix replaces the argument, or the constant that it has come from.
    for (ir::Range Edited : {Own->Stated.where(), Own->Stated.Number->Where}) {
      if (Other->Stated.is(Kind::None))
        File.Spelled.noteInferred(Edited, NameIn(*Other));
      else if (Other->Stated.is(Kind::Handle) &&
               Other->Stated.Number->Where != Edited)
        File.Spelled.noteTwin(Edited, Other->Stated.where());
    }
  }
  const mpi::Transfer &Rule = Called.Transfers.back();
  // mpi4py 3 compares nothing in `Reduce`.
  bool MustAgree =
      Called.BaseName == "MPI_Allreduce" || Called.BaseName == "MPI_Scan";
  if (MustAgree && Received.Held && !Sent.Held &&
      !Sent.Stated.is(Kind::Handle)) {
    Operands[*Rule.Datatype] = Received.Datatype;
    if (!Sent.Count->Where)
      Operands[*Rule.Count] = Received.Count;
  }
  if (!Sent.Held || !Received.Held)
    return;
  if (NameIn(Sent) == Sent.Held->Datatype && !NameIn(Received).empty() &&
      NameIn(Received) != Received.Held->Datatype)
    Operands[*Rule.Datatype] = Received.Datatype;
  if (MustAgree && !Sent.Count->Where && !Received.Count->Where &&
      NameIn(Sent) == NameIn(Received))
    Operands[*Rule.Count] =
        implied(compute(Operator::Maximum, Sent.Count, Received.Count));
}

/// The target of a one-sided call: a displacement, a count and a datatype, of
/// which the last ones may be left to the origin's.
void Lowering::describeTarget(const mpi::Procedure &Called, const Value &Target,
                              std::vector<Code> &Operands) {
  const mpi::Transfer &Origin = Called.Transfers.front();
  unsigned First = *Called.find(Role::TargetDisplacement);
  Value Held = contentsOf(Target);
  if (Target.is(Kind::Integer))
    Held = Value::tuple({Target});
  bool IsKnown =
      (Held.is(Kind::Tuple) || Held.is(Kind::None)) && !Target.Presence;
  std::array Defaults{literal(0), Operands[*Origin.Count],
                      Operands[*Origin.Datatype]};
  // Whether the origin or the result gives them depends on the operation.
  if (Called.Transfers.size() > 1)
    Defaults = {literal(0), unknown(), unknown(File.Handle)};
  for (auto [Index, Default] : llvm::enumerate(Defaults)) {
    const ir::Type *Ty = Index == 2 ? File.Handle : Types.Index;
    Code &Place = Operands[First + Index];
    if (IsKnown && Index < Held.Items.size())
      Place = operand(Held.Items[Index], Ty);
    else
      Place = implied(IsKnown ? Default : unknown(Ty));
  }
}

} // namespace mpitidy::frontend::python
