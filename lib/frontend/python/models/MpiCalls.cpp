// Calls of mpi4py's methods and functions.

#include "lib/frontend/python/lowering/Lowering.h"

namespace mpitidy::frontend::python {

using mpi::Access;
using mpi::Passing;
using mpi::Role;

/// More than any grid of processes has.
constexpr std::int64_t MostDimensions = 8;

Code Lowering::emitMpi(StringRef Procedure, ArrayRef<Code> Operands,
                       bool IsGuessed) {
  ir::Node *Call = Make->make(NodeKind::MpiCall, Types.Index, Operands);
  Call->Name = Procedure;
  Call->Implicit = false;
  Call->IsGuessed = IsGuessed;
  Current->ReachesMpi = true;
  const mpi::Procedure &Called = *mpi::findProcedure(Procedure);
  Communications += Called.Does != mpi::Effect::CommRank &&
                    Called.Does != mpi::Effect::CommSize;
  if (Active.Statement)
    Drafted.FixRanges[Call] = Active.Statement->Where;
  emit(Call);
  return Call;
}

/// The last number that the procedure tells of a handle.
Code Lowering::ask(StringRef Procedure, const Value &Handle) {
  std::vector<Code> Operands{implied(token(Handle))};
  ir::Variable *Answer = nullptr;
  while (Operands.size() < mpi::findProcedure(Procedure)->Parameters.size()) {
    Answer = temporary(Types.Index);
    emit(Make->lifetime(NodeKind::Declare, Answer));
    Operands.push_back(Make->address(Answer));
  }
  emitMpi(Procedure, Operands);
  return read(Answer);
}

/// An unknown value is a communicator only if its name or its uses say so.
HandleKind Lowering::handleKindOf(const Value &Owner, StringRef Method) const {
  if (Owner.is(Kind::Library)) {
    StringRef Class = *Owner.Name;
    return Class.consume_front("mpi4py.MPI.") ? kindOfClass(Class)
                                              : HandleKind::None;
  }
  if (!Owner.is(Kind::Unknown))
    return Owner.Handle;
  if (Owner.Spelled && File.Text.isCommunicator(lastName(*Owner.Spelled)))
    return HandleKind::Comm;
  return Method.starts_with("Create_") &&
                 !File.Text.Guesses.isOwnMethod(Method) &&
                 findMethod(HandleKind::Datatype, Method)
             ? HandleKind::Datatype
             : HandleKind::None;
}

std::optional<Lowering::Bound> Lowering::match(const Method &Called,
                                               const Arguments &Given) {
  Bound All;
  std::size_t Used = 0;
  for (auto [Index, Each] : llvm::enumerate(Called.Parameters)) {
    Value &Place = All[Each.Becomes];
    if (const Value *Found = Given.find(Index, Each.Name)) {
      Place = *Found;
      ++Used;
    } else if (Each.Default.empty()) {
      return std::nullopt;
    } else if (Each.Default == "None") {
      Place = Value::of(Kind::None);
    } else if (llvm::isDigit(Each.Default.front())) {
      Place = Value::integer(literal(Each.Default.front() - '0'));
    } else {
      llvm::SaveAndRestore Nowhere(Make->Here, {});
      Place = *mpiMember(Each.Default);
    }
  }
  if (Used != Given.Positional.size() + Given.Named.size())
    return std::nullopt;
  return All;
}

/// The address of a variable that holds the handle, for MPI to change.
Code Lowering::cellOf(const Value &Handle) {
  // What the name of an unknown one stands for may have changed unseen.
  Code Held = Handle.is(Kind::Handle) ? Handle.Number : unknown(File.Handle);
  if (!Held->is(NodeKind::Load))
    Held = copy(Held, File.Handle);
  return Make->address(Held->operand(0).Var);
}

/// A variable whose name is `comm.Get_rank()`, where a fix may have to tell the
/// root from the other ranks; or null.
const ir::Variable *Lowering::nameRank(const Value &Comm, Bound &Given) {
  auto DataOf = [&](StringRef Name) -> Code {
    std::optional<Specification> Parts =
        Given.contains(Name) ? takeApart(Given[Name], /*IsVector=*/false)
                             : std::nullopt;
    return Parts && Parts->Buffer.Elements ? Parts->Buffer.Elements->Data
                                           : nullptr;
  };
  Code Sent = DataOf("sendbuf");
  if (!Sent || !Comm.Spelled ||
      (Sent != DataOf("recvbuf") && !Sent->is(NodeKind::MpiConstant)) ||
      contains(*Comm.Spelled, [](const Tree &Each) {
        return !Each.is(Form::Name) && !Each.is(Form::Attribute);
      }))
    return nullptr;
  ir::Variable *Rank = temporary(Types.Index);
  Rank->Name = File.Spelled.text(Comm.where()) + ".Get_rank()";
  emit(Make->lifetime(NodeKind::Declare, Rank));
  emitMpi("MPI_Comm_rank", {implied(token(Comm)), Make->address(Rank)});
  return Rank;
}

namespace {

/// What a call gives back through its arguments.
struct Outputs {
  std::vector<Value> Results;
  /// Handles that are passed in a copy of their list, and where that is.
  std::vector<std::pair<Code, Code>> Lent;
};

} // namespace

Value Lowering::invoke(const Method &Called, const Value &Owner, Bound Given) {
  const mpi::Procedure &Procedure = *Called.Calls;
  std::vector<Code> Operands(Procedure.Parameters.size());
  Value Self = Owner.is(Kind::Library) ? Value() : settle(Owner);
  describeTransfers(Procedure, Given, Self, Operands);
  if (Given.contains("target"))
    describeTarget(Procedure, Given["target"], Operands);
  if (Given.contains("filetype") && Given["filetype"].is(Kind::None))
    Given["filetype"] = Given["etype"];

  Outputs Answers;
  Code Length = nullptr;
  bool HasUsedSelf = false;
  auto PassArray = [&](const mpi::Parameter &Formal, const Value &Argument) {
    std::optional<Sequence> All =
        Argument.Presence ? std::nullopt : sequenceOf(Argument);
    if (!Length)
      Length = All ? All->Length : unknown();
    if (!All) {
      escape(Argument);
      return implied(unknown(Types.pointerTo(Types.Index)));
    }
    if (Value Held = contentsOf(Argument);
        Formal.Use == Access::InOut && Held.is(Kind::Tuple))
      for (auto [Index, Each] : llvm::enumerate(Held.Items))
        if (Each.is(Kind::Handle) && Each.Number->is(NodeKind::Load))
          Answers.Lent.emplace_back(
              Each.Number,
              element(All->Data, literal(static_cast<std::int64_t>(Index)),
                      Types.Index));
    return arrayOperand(Argument, *All);
  };
  auto Receive = [&](const mpi::Parameter &Formal) -> Code {
    if (Formal.Passed == Passing::Array) {
      Value All =
          newRun(hold(unknown()), {{.Is = Kind::Integer, .IsWeak = true}});
      Answers.Results.push_back(container(Kind::List, All));
      Length = literal(MostDimensions);
      return copy(sequenceOf(All)->Data, Types.pointerTo(Types.Index));
    }
    bool IsHandle = Formal.Handle != HandleKind::None;
    ir::Variable *Var = temporary(IsHandle ? File.Handle : Types.Index);
    if (Formal.Handle == HandleKind::Request)
      Requests.insert(Var);
    emit(Make->lifetime(NodeKind::Declare, Var));
    if (Formal.Entries != mpi::Entry::Pointer)
      Answers.Results.push_back(
          IsHandle
              ? Value::handle(Formal.Handle, read(Var))
              : Value{.Is = Kind::Integer,
                      .IsWeak = true,
                      .IsTruth = Formal.Is == Role::Flag,
                      .IsNatural = Procedure.Does == mpi::Effect::CommRank ||
                                   Procedure.Does == mpi::Effect::CommSize,
                      .Number = read(Var)});
    return Make->address(Var);
  };
  for (auto [Formal, Operand] : llvm::zip(Procedure.Parameters, Operands)) {
    auto Found = Given.find(Formal.Name);
    const Value *Argument = Found == Given.end() ? nullptr : &Found->second;
    if (!Argument && !Operand && Formal.Handle == Called.Of &&
        Formal.Use != Access::Out && !std::exchange(HasUsedSelf, true))
      Argument = &Self;
    if (Operand || (!Argument && Formal.Is == Role::Length))
      continue;
    if (Formal.Entries == mpi::Entry::Status)
      Operand = statusOperand(Argument, Formal.Passed == Passing::Array);
    else if (!Argument)
      Operand = Receive(Formal);
    else if (Formal.Passed == Passing::Array)
      Operand = PassArray(Formal, *Argument);
    else if (Formal.Passed == Passing::Reference)
      Operand = cellOf(*Argument);
    else if (Formal.Passed != Passing::Value || Argument->is(Kind::None))
      Operand = implied(unknown(
          Formal.Passed == Passing::Value ? Types.Index : File.Pointer));
    else
      Operand =
          operand(*Argument, Formal.Handle == HandleKind::None ? Types.Index
                                                               : File.Handle);
    if (Argument && Argument->is(Kind::Function))
      escape(*Argument);
  }
  for (Code &Operand : Operands)
    if (!Operand)
      Operand = implied(Length ? Length : unknown());
  const ir::Variable *Rank =
      Procedure.find(Role::Root) ? nameRank(Owner, Given) : nullptr;
  bool IsGuessed = Owner.is(Kind::Unknown) &&
                   !(Owner.Spelled &&
                     File.Text.Guesses.isAnnotated(lastName(*Owner.Spelled)));
  emitMpi(Procedure.Name, Operands, IsGuessed);
  if (Rank)
    emit(Make->lifetime(NodeKind::EndOfLife, Rank));
  for (auto [Handle, Entry] : Answers.Lent)
    write(Handle->operand(0).Var, Make->load(Entry, Types.Index));

  if (Procedure.Does == mpi::Effect::Abort)
    Now.Live = false;
  if (Procedure.Does == mpi::Effect::TypeCommit)
    return Self;
  if (Answers.Results.size() > 1)
    return Value::tuple(std::move(Answers.Results));
  return Answers.Results.empty() ? Value::plain() : Answers.Results.front();
}

Code Lowering::statusOperand(const Value *Given, bool AreSeveral) {
  const ir::Type *Ty = Types.pointerTo(File.Status);
  if (!Given || Given->is(Kind::None))
    return constant(AreSeveral ? "MPI_STATUSES_IGNORE" : "MPI_STATUS_IGNORE");
  if (Given->is(Kind::Status) && !Given->Presence)
    return copy(Given->Number, Ty);
  escape(*Given);
  return implied(unknown(Ty));
}

Maybe Lowering::callMpiMethod(const Value &Owner, StringRef Name,
                              Arguments Given) {
  if (Owner.is(Kind::Status)) {
    if (Name.consume_front("Get_"))
      return statusField(Owner, Name, Given.find(0, "datatype"));
    emit(Make->builtin(Builtin::Forget, Types.Nothing, Owner.Number));
    return Value::plain();
  }
  HandleKind Of = handleKindOf(Owner, Name);
  if (Of == HandleKind::None)
    return std::nullopt;
  const Method *Pickling = findPickling(Of, Name);
  const Method *Called = Pickling ? Pickling : findMethod(Of, Name);
  if (!Called) {
    static constexpr StringRef Local[] = {
        "Get_name",  "Set_name",     "Get_attr",     "Is_inter",
        "Is_intra",  "Get_dim",      "Get_topo",     "Set_errhandler",
        "Pack_size", "Get_topology", "Shared_query", "tomemory"};
    return llvm::is_contained(Local, Name) ? Maybe(Value::plain())
                                           : std::nullopt;
  }
  // `MPI.Request.Wait(request)`.
  Value Self = Owner;
  bool TakesObject =
      llvm::any_of(Called->Calls->Parameters, [&](const mpi::Parameter &Each) {
        return Each.Handle == Of && Each.Use != Access::Out &&
               llvm::none_of(Called->Parameters, [&](const auto &Own) {
                 return Own.Becomes == Each.Name;
               });
      });
  if (Owner.is(Kind::Library) && TakesObject) {
    if (Given.Positional.empty())
      return std::nullopt;
    Self = Given.Positional.front();
    Given.Positional.erase(Given.Positional.begin());
  }
  if (Pickling)
    return callPickling(*Called, Self, Given);
  std::optional<Bound> All = match(*Called, Given);
  return All ? Maybe(invoke(*Called, Self, std::move(*All))) : std::nullopt;
}

Maybe Lowering::mpiProperty(const Value &Owner, StringRef Name) {
  HandleKind Of = handleKindOf(Owner, "");
  if (Of == HandleKind::None)
    return std::nullopt;
  if (Name == "rank" || Name == "size" || Name == "remote_size")
    if (const Method *Getter = findMethod(Of, ("Get_" + Name).str()))
      return invoke(*Getter, Owner, {});
  if (Of == HandleKind::Datatype && Name == "extent")
    return Value::integer(extentOf(Owner));
  // Programs do not free the group of this property, and mpi4py's do not.
  if (Of == HandleKind::Comm && Name == "group") {
    Value Group = invoke(*findMethod(Of, "Get_group"), Owner, {});
    escape(Group);
    return Group;
  }
  return std::nullopt;
}

Value Lowering::callMpiFunction(StringRef Name, const Arguments &Given) {
  static constexpr StringRef Local[] = {
      "Get_processor_name", "Get_version",    "Get_library_version",
      "get_vendor",         "Query_thread",   "Is_initialized",
      "Alloc_mem",          "Is_thread_main", "Init",
      "Init_thread",        "Attach_buffer",  "Info.Create",
      "Get_address"};
  if (Name == "Wtime" || Name == "Wtick")
    return {.Is = Kind::Real, .IsWeak = true};
  if ((Name == "Init" || Name == "Init_thread") &&
      File.Started.Is != Startup::By::Anyone)
    initialize();
  if (llvm::is_contained(Local, Name))
    return callHarmless(Given.all(), /*OnlyReads=*/false);
  if (Name == "Is_finalized") {
    ir::Variable *Flag = temporary(Types.Index);
    emit(Make->lifetime(NodeKind::Declare, Flag));
    emitMpi("MPI_Finalized", Make->address(Flag));
    return Value::truth(read(Flag));
  }
  if (Name == "Status" && Given.are(0)) {
    Code Made = allocate(literal(File.Status->Size), File.Status);
    emit(Make->builtin(Builtin::Forget, Types.Nothing, Made));
    return Value::of(Kind::Status, Made);
  }
  if (Name == "Finalize") {
    emitMpi("MPI_Finalize", {});
    return Value::of(Kind::None);
  }
  if (Name == "Compute_dims" && Given.are(2) && Given.IsComplete) {
    Value Grid = Given.Positional[1];
    if (Grid.is(Kind::Integer))
      Grid = binary(
          "Mult",
          container(Kind::List, Value::tuple({Value::integer(literal(0))})),
          Grid);
    if (std::optional<Sequence> Wanted = sequenceOf(Grid)) {
      Value Made =
          newRun(Wanted->Length, {{.Is = Kind::Integer, .IsWeak = true}});
      Sequence All = *sequenceOf(Made);
      copyItems(*Wanted, All.Data, Types.Index);
      emitMpi("MPI_Dims_create",
              {operand(Given.Positional[0], Types.Index), implied(All.Length),
               arrayOperand(Given.Positional[1], All)});
      return container(Kind::List, Made);
    }
  }
  return callUnseen(Given.all());
}

Value Lowering::statusField(const Value &Status, StringRef Name,
                            const Value *Datatype) {
  if (Name == "count") {
    ir::Variable *Count = temporary(Types.Index);
    emit(Make->lifetime(NodeKind::Declare, Count));
    emitMpi("MPI_Get_count",
            {statusOperand(&Status, /*AreSeveral=*/false),
             Datatype ? operand(*Datatype, File.Handle) : constant("MPI_BYTE"),
             Make->address(Count)});
    return {.Is = Kind::Integer, .IsWeak = true, .Number = read(Count)};
  }
  for (const ir::Field &Each : File.Status->Fields)
    if (Each.Name == "MPI_" + Name.upper())
      return {.Is = Kind::Integer,
              .IsWeak = true,
              .Number = hold(Make->load(
                  Make->member(Status.Number, Name, Each.Offset, Each.Ty),
                  Each.Ty))};
  return Value::plain();
}

} // namespace mpitidy::frontend::python
