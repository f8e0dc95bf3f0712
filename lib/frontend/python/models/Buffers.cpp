#include "lib/frontend/python/models/Buffers.h"

#include "lib/frontend/python/values/Arrays.h"
#include "lib/frontend/python/values/Dtypes.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

using Shape = mpi::Transfer::Shape;

Code queryHandle(Emitter &Emit, StringRef Procedure, const Value &Handle) {
  std::vector<Code> Operands{Emit.implied(tokenOf(Emit, Handle))};
  ir::Variable *Answer = nullptr;
  while (Operands.size() < mpi::findProcedure(Procedure)->Parameters.size()) {
    Answer = Emit.declare(Emit.Types.Index);
    Operands.push_back(Emit.address(Answer));
  }
  Emit.implyMpi(Procedure, Operands);
  return Emit.read(Answer);
}

static StringRef nameOf(const Value &Given) {
  return Given.Spelled ? lastName(*Given.Spelled) : "";
}

Code arrayOperand(Emitter &Emit, const Value &Given, const Sequence &All) {
  if (!All.Element->isIntegral() || All.Element->isByte())
    return Emit.implied(Emit.unknown(Emit.Types.pointerTo(Emit.Types.Index)));
  return Emit.spelled(
      Emit.copy(All.Data, Emit.Types.pointerTo(All.Element), nameOf(Given)),
      Given.where());
}

Code bufferOperand(Lowering &L, const Value &Buffer, const Value &Whole) {
  Emitter &Emit = L.Emit;
  View Own = *Buffer.Elements;
  if (Own.Data->is(NodeKind::MpiConstant))
    return Emit.spelled(Own.Data, Whole.where());
  Code First = Emit.copy(Own.Data, L.Types.Pointer, nameOf(Buffer));
  if (!Own.IsStrided)
    return Emit.spelled(First, Whole.where());
  if (!Own.Type || L.ExpectsRefusal)
    return Emit.implied(Emit.unknown(L.Types.Pointer));
  if (Own.Layout != View::Order::Columns)
    std::ranges::reverse(Own.Axes);
  std::vector<Code> Parts{First};
  for (const View::Axis &Each : Own.Axes)
    llvm::append_values(
        Parts, Each.Count, Each.Extent,
        Emit.apply(Operator::Multiply, Each.Stride, Own.ItemSize));
  ir::Node *Pack = Emit.spelled(
      Emit.builtin(Builtin::Pack, L.Types.Pointer, Parts, L.Types.of(Own.Type)),
      Buffer.where());
  // A fix may copy the view only if the call itself spells it. A specification
  // in a variable may be used elsewhere too.
  if (Whole.Spelled && Buffer.where().Begin >= Whole.where().Begin &&
      Buffer.where().End <= Whole.where().End)
    L.Drafted.FixRanges[Pack] = Buffer.where();
  return Pack;
}

std::optional<Specification>
parseSpecification(Environment &Env, const Value &Given, bool IsVector) {
  if (Given.is(Kind::Array))
    return Specification{Given};
  Value Held = Env.contentsOf(Given);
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
    Value Pair = Env.contentsOf(Second);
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

Code extentOf(Emitter &Emit, const Value &Datatype) {
  if (!Datatype.is(Kind::Handle))
    return Emit.hold(Emit.unknown());
  const mpi::Constant *Named = Datatype.Number->is(NodeKind::MpiConstant)
                                   ? mpi::findConstant(Datatype.Number->Name)
                                   : nullptr;
  if (Named && Named->Size > 0 && Named->Holds != mpi::Content::Pair)
    return Emit.literal(Named->Size);
  return queryHandle(Emit, "MPI_Type_get_extent", Datatype);
}

Code countPeers(Emitter &Emit, const Value &Comm) {
  static constexpr StringRef Signs[] = {
      "Spawn", "Get_parent", "Create_intercomm", "Connect", "Accept", "ROOT"};
  bool MayBeInter = llvm::any_of(
      Signs, [&](StringRef Each) { return Emit.File.Whole.mentions(Each); });
  return MayBeInter && !(Comm.Number && Comm.Number->is(NodeKind::MpiConstant))
             ? Emit.hold(Emit.unknown())
             : queryHandle(Emit, "MPI_Comm_size", Comm);
}

/// An array that may be `None`, for which mpi4py has a default.
static Code optionalArray(Emitter &Emit, const Value &Given,
                          const std::optional<Sequence> &All) {
  if (!All)
    return Emit.implied(Emit.unknown(Emit.Types.pointerTo(Emit.Types.Index)));
  Sequence Either = *All;
  Either.Data =
      Emit.select(Given.Presence, All->Data, Emit.unknown(Emit.Types.Pointer));
  return arrayOperand(Emit, Given, Either);
}

/// Gives counts and displacements for each peer. Those left out divide the
/// `Entries` of the buffer evenly, and put the blocks side by side.
static void placeBlocks(Environment &Env, const Specification &Parts,
                        Code Entries, function_ref<Code()> CountPeers,
                        Message &Into) {
  Emitter &Emit = Env.Emit;
  auto Table = [&](function_ref<Code(Code, Code)> Entry) {
    Code Peers = CountPeers();
    Sequence All = *sequenceOf(
        Env, newDynamicList(Emit, Peers, {Value::of(Kind::Integer)}));
    Emit.forEachIndex(Peers, [&](Code Peer) {
      Emit.addStore(Emit.element(All.Data, Peer, Env.Types.Index),
                    Entry(Peer, Peers), Env.Types.Index);
    });
    return All;
  };
  std::optional<Sequence> Counts = sequenceOf(Env, Parts.Count);
  if (Parts.Count.is(Kind::Integer))
    Counts = Table([&](Code, Code) { return Parts.Count.Number; });
  else if (Parts.Count.is(Kind::None))
    Counts = Table([&](Code Peer, Code Peers) {
      Code Rest = Emit.apply(Operator::Remainder, Entries, Peers);
      return Emit.apply(Operator::Add,
                        Emit.apply(Operator::Divide, Entries, Peers),
                        Emit.apply(Operator::Greater, Rest, Peer));
    });
  std::optional<Sequence> Places = sequenceOf(Env, Parts.Displacement);
  if (Parts.Displacement.is(Kind::Integer)) {
    Places = Table([&](Code Peer, Code) {
      return Emit.apply(Operator::Multiply, Peer, Parts.Displacement.Number);
    });
  } else if (Parts.Displacement.is(Kind::None) && Counts) {
    Places = sequenceOf(
        Env, newDynamicList(Emit, Counts->Length, {Value::of(Kind::Integer)}));
    Emit.addBuiltin(
        Builtin::ExclusiveScan,
        {Counts->Data, Counts->Length, Places->Data, Emit.literal(0)},
        Counts->Element);
  }
  auto Pass = [&](const Value &Given, const std::optional<Sequence> &All) {
    return All && !Given.Presence ? arrayOperand(Emit, Given, *All)
                                  : optionalArray(Emit, Given, All);
  };
  Into.Count = Pass(Parts.Count, Counts);
  Into.Displacements = Pass(Parts.Displacement, Places);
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

static bool mayBeNone(const Value &Count, const NameTable &Text) {
  return Count.is(Kind::Unknown) &&
         !(Count.Spelled && Text.isNumber(*Count.Spelled));
}

/// mpi4py 4 takes None for `MPI.IN_PLACE`, and mpi4py 3 does not.
static bool mayBeInPlace(const mpi::Transfer &Rule) {
  return Rule.MayBeInPlace != mpi::Transfer::InPlace::Never;
}

static Code nullOperand(Emitter &Emit, const Value &Given) {
  return Emit.spelled(Emit.integer(0, Emit.Types.Pointer), Given.where());
}

namespace {

/// Fills in what a specification tells, or mpi4py infers from its array.
class BufferDescriber {
public:
  BufferDescriber(Lowering &L, Specification Parsed, const mpi::Transfer &Rule,
                  const Value &Comm, Message &Made)
      : L(L), Parts(std::move(Parsed)), Rule(Rule), Comm(Comm), Made(Made) {}

  /// `Whole` is the specification as the program gives it.
  void describe(const Value &Whole) {
    describeDatatype();
    Code Entries = Parts.Count.is(Kind::None) ? countEntries() : nullptr;
    if (Rule.Displacements)
      placeBlocks(L.Env, Parts, Entries, [&] { return peers(); }, Made);
    else
      describeCount(Entries);
    if (Buffer.is(Kind::None) && !Entries && !mayBeInPlace(Rule))
      Made.Address = nullOperand(Emit, Whole);
    if (isKnown())
      describeAddress(Whole);
    else
      loseBuffer();
  }

private:
  [[nodiscard]] bool isKnown() const { return Array && !Array->IsGuessed; }
  [[nodiscard]] bool isInferred() const { return Made.Stated.is(Kind::None); }

  Code extent() {
    if (!Extent)
      Extent =
          isInferred() && Array ? Array->ItemSize : extentOf(Emit, Made.Stated);
    return Extent;
  }

  /// Asking for the size commits a helper to a number of processes, so it is
  /// done only on demand.
  Code peers() {
    bool IsOfAll = Rule.Peers == mpi::Length::Rule::Processes ||
                   Rule.Peers == mpi::Length::Rule::LocalProcesses;
    if (!Peers)
      Peers = IsOfAll ? countPeers(Emit, Comm) : Emit.hold(Emit.unknown());
    return Peers;
  }

  void describeDatatype() {
    Value &Stated = Made.Stated = Parts.Datatype;
    // A type code such as "d" may stand for the datatype.
    if (const Dtype *Coded = dtypeOf(L.Env, Stated);
        Coded && Coded->isNumeric()) {
      Stated = Value::handle(
          HandleKind::Datatype,
          Emit.spelled(Emit.constant(Coded->Datatype), Stated.where()));
      Stated.Spelled = Parts.Datatype.Spelled;
    }
    if (isKnown())
      Made.Held = Array->Type;
    if (!isInferred() && !Stated.Presence)
      Made.Datatype = operandFor(Emit, Stated, L.Types.Handle);
    else if (isInferred() && isKnown())
      Made.Datatype = Emit.implied(Array->Datatype);
  }

  /// How many entries of the datatype the whole array holds.
  Code countEntries() {
    if (!isKnown())
      return Emit.hold(Emit.unknown());
    if (isInferred())
      return Array->Size;
    Code Bytes = Emit.apply(Operator::Multiply, Array->Size, Array->ItemSize);
    return Emit.hold(Emit.apply(Operator::Divide, Bytes, extent()));
  }

  /// `Entries` is null if the program gives the count.
  void describeCount(Code Entries) {
    if (!Parts.Displacement.is(Kind::None) && Array) {
      Code Skipped = Emit.hold(tokenOf(Emit, Parts.Displacement));
      View Rest = *Array;
      Rest.Data =
          Emit.index(Array->Data, Skipped, extent(), L.Types.of(Array->Type));
      Buffer.Elements = std::make_shared<View>(std::move(Rest));
      if (Entries)
        Entries = Emit.apply(Operator::Subtract, Entries, Skipped);
    }
    if (Entries && Rule.Form == Shape::PerPeer)
      Entries = Emit.apply(Operator::Divide, Entries, peers());
    Made.Count = Entries ? Emit.implied(Entries)
                         : operandFor(Emit, Parts.Count, L.Types.Index);
    if (!mayBeNone(Parts.Count, L.Env.text()))
      return;
    Code IsNone = Emit.compare(Operator::Equal, Emit.hold(Made.Count),
                               tokenOf(Emit, Value::of(Kind::None)));
    Made.Count = Emit.spelled(Emit.select(IsNone, Emit.unknown(), Made.Count),
                              Parts.Count.where());
  }

  void loseBuffer() {
    L.Loops.noteBuffer(/*IsKnown=*/false);
    L.Outside.escape(Buffer);
    // All callers of a private function are in view. So this root, which does
    // not know the buffer, must not hold back a fix of the datatype.
    if (L.Root == RootKind::Function &&
        L.File.Private.contains(L.Calls.callStack().front()) &&
        Made.Datatype->is(NodeKind::MpiConstant))
      Made.Datatype = Emit.constant(Made.Datatype->Name);
  }

  void describeAddress(const Value &Whole) {
    if (Array->Type != findDtype("pickled object"))
      L.Loops.noteBuffer(/*IsKnown=*/true);
    if (Rule.Form == Shape::Single && !Rule.Displacements &&
        Parts.Displacement.is(Kind::None) &&
        isJustTooShort(*Array, Parts.Count, Made.Stated)) {
      // With a separate array of that length, the engine sees the overrun.
      llvm::SaveAndRestore At(Emit.Here, Buffer.where());
      L.Outside.escape(Buffer);
      Buffer.Elements =
          std::make_shared<View>(allocateLike(Emit, *Array, Array->Type));
    }
    Made.Address = bufferOperand(L, Buffer, Whole);
    // A `Pack` must stay the argument itself, for the check to find it.
    if (Array->IsStrided)
      return;
    if (Whole.Presence)
      allowNone(Whole.Presence, Whole);
    if (Buffer.Presence && !(Whole.Presence && Whole.is(Kind::Array)))
      allowNone(Buffer.Presence, Whole);
  }

  /// Makes the operands fit the paths on which `Presence` is 0.
  void allowNone(Code Presence, const Value &Whole) {
    const ir::Type *Pointer = L.Types.Pointer;
    Code Absent =
        mayBeInPlace(Rule) ? Emit.unknown(Pointer) : Emit.integer(0, Pointer);
    Code Either = Emit.select(Presence, Made.Address, Absent);
    Made.Address =
        Emit.spelled(Emit.copy(Either, Pointer, nameOf(Buffer)), Whole.where());
    if (!Rule.Displacements && mayBeInPlace(Rule))
      Made.Count =
          Emit.implied(Emit.select(Presence, Made.Count, Emit.unknown()));
  }

  Lowering &L;
  Emitter &Emit = L.Emit;
  const Specification Parts;
  const mpi::Transfer &Rule;
  const Value &Comm;
  Message &Made;
  /// The array that the program gives, or null.
  const View *const Array = Parts.Buffer.Elements.get();
  /// The part of it that MPI gets.
  Value Buffer = Parts.Buffer;
  Code Extent = nullptr;
  Code Peers = nullptr;
};

} // namespace

/// The text that `--trace` blames for an unknown value, or null. A callee cites
/// only its own text, so that its calls can still share a specialization.
static const Tree *originOf(Lowering &L, const Value &Given) {
  auto MayCite = [&](const Tree &Part) {
    if (L.Emit.isInRoot())
      return true;
    ir::Range Own = L.Calls.callStack().back()->Where;
    return Part.Where.Begin >= Own.Begin && Part.Where.End <= Own.End;
  };
  for (const Tree *Each : {Given.Origin, Given.Spelled})
    if (Each && MayCite(*Each))
      return Each;
  return nullptr;
}

/// An argument that is unknown because `Given` is. The value has a range for
/// `--trace`, and the block around it has none, which keeps fixes away.
static Code unknownOperand(Lowering &L, const Value &Given,
                           const ir::Type *Ty) {
  ir::Node *Made = L.Emit.make(NodeKind::Block, Ty,
                               L.Emit.unknownFrom(originOf(L, Given), Ty));
  Made->Where = {};
  return Made;
}

Message describeBuffer(Lowering &L, const Value &Given,
                       const mpi::Transfer &Rule, const Value &Comm) {
  Emitter &Emit = L.Emit;
  PythonTypes &Types = L.Types;
  bool IsVector = Rule.Displacements.has_value();
  std::optional<Specification> Parts =
      parseSpecification(L.Env, Given, IsVector);
  auto Unknown = [&](const ir::Type *Ty) {
    bool IsOptionalDatatype =
        Ty == Types.Handle && Parts && Parts->Datatype.Presence;
    if (IsOptionalDatatype)
      return unknownOperand(L, Parts->Datatype, Ty);
    return unknownOperand(L, Parts ? Parts->Buffer : Given, Ty);
  };
  const ir::Type *Table = Types.pointerTo(Types.Index);
  Message Made{Unknown(Types.Pointer), Unknown(IsVector ? Table : Types.Index),
               Unknown(Table), Unknown(Types.Handle)};
  if (Given.is(Kind::None) && !mayBeInPlace(Rule) && !IsVector)
    return {nullOperand(Emit, Given), Emit.literal(1), Made.Displacements,
            Emit.constant("MPI_BYTE")};
  if (Parts && Rule.Form != Shape::VaryingTypes) {
    BufferDescriber(L, std::move(*Parts), Rule, Comm, Made).describe(Given);
  } else {
    L.Loops.noteBuffer(/*IsKnown=*/false);
    L.Outside.escape(Given);
  }
  return Made;
}

StringRef classWithoutBuffer(Environment &Env, const Value &Given,
                             bool MayBeSpecification) {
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
  Value Held = Env.contentsOf(Given);
  if (!MayBeSpecification ||
      (!Held.Items.empty() && llvm::all_of(Held.Items, IsNumber)))
    return Given.is(Kind::List) ? "list" : "tuple";
  return Held.is(Kind::Tuple) && !Held.Items.empty()
             ? classWithoutBuffer(Env, Held.Items[0],
                                  /*MayBeSpecification=*/false)
             : "";
}

Message describeRefused(Environment &Env, const Value &Given) {
  Emitter &Emit = Env.Emit;
  const ir::Type &Class =
      Env.Types.builtinClass(classWithoutBuffer(Env, Given));
  llvm::SaveAndRestore At(Emit.Here, ir::Range());
  return {Emit.spelled(Emit.allocate(Emit.literal(Class.Size), &Class),
                       Given.where()),
          Emit.literal(1), nullptr,
          Emit.implied(Emit.unknown(Env.Types.Handle))};
}

} // namespace mpitidy::frontend::python
