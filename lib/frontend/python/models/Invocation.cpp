#include "lib/frontend/python/models/Invocation.h"

#include "lib/frontend/python/models/Buffers.h"
#include "lib/frontend/python/models/Constants.h"
#include "lib/frontend/python/models/Transfers.h"
#include "lib/frontend/python/values/Lists.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

using mpi::Access;
using mpi::Passing;
using mpi::Role;

/// No grid of processes has more dimensions.
constexpr std::int64_t MostDimensions = 8;

std::optional<Bindings> bindArguments(Emitter &Emit, const Method &Called,
                                      const Arguments &Given) {
  Bindings All;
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
      Place = Value::integer(Emit.literal(Each.Default.front() - '0'));
    } else {
      llvm::SaveAndRestore Nowhere(Emit.Here, {});
      Place = *mpiMember(Emit, Each.Default);
    }
  }
  if (Used != Given.Positional.size() + Given.Named.size())
    return std::nullopt;
  return All;
}

/// The address of a variable that holds the handle, for MPI to change.
static Code cellOf(Emitter &Emit, const Value &Handle) {
  // A value that is only guessed to be a handle may have changed unseen.
  Code Held =
      Handle.is(Kind::Handle) ? Handle.Number : Emit.unknown(Emit.Types.Handle);
  if (!Held->is(NodeKind::Load))
    Held = Emit.copy(Held, Emit.Types.Handle);
  return Emit.address(Held->operand(0).Var);
}

/// Puts the rank into a variable whose name is `comm.Get_rank()`, if a fix for
/// this call may have to tell the root from the other ranks. Otherwise returns
/// null.
static const ir::Variable *nameRank(Environment &Env, const Value &Comm,
                                    Bindings &Given) {
  Emitter &Emit = Env.Emit;
  auto DataOf = [&](StringRef Name) -> Code {
    std::optional<Specification> Parts =
        Given.contains(Name)
            ? parseSpecification(Env, Given[Name], /*IsVector=*/false)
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
  ir::Variable *Rank = Emit.declare(Env.Types.Index);
  Rank->Name = Env.File.Spelled.text(Comm.where()) + ".Get_rank()";

  Emit.callMpi("MPI_Comm_rank",
               {Emit.implied(tokenOf(Emit, Comm)), Emit.address(Rank)});
  return Rank;
}

Code statusOperand(Environment &Env, const Value *Given, bool AreSeveral) {
  Emitter &Emit = Env.Emit;
  const ir::Type *Ty = Env.Types.pointerTo(Env.Types.Status);
  if (!Given || Given->is(Kind::None))
    return Emit.constant(AreSeveral ? "MPI_STATUSES_IGNORE"
                                    : "MPI_STATUS_IGNORE");
  if (Given->is(Kind::Status) && !Given->Presence)
    return Emit.copy(Given->Number, Ty);
  Env.Outside.escape(*Given);
  return Emit.implied(Emit.unknown(Ty));
}

namespace {

/// What a call gives back through its arguments.
struct Outputs {
  std::vector<Value> Results;
  /// Each is a handle's variable, and its entry in the array that MPI is given.
  std::vector<std::pair<Code, Code>> CopiedBack;
};

} // namespace

Value invokeMpi(Lowering &L, const Method &Called, const Value &Owner,
                Bindings Given) {
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  PythonTypes &Types = L.Types;
  const mpi::Procedure &Procedure = *Called.Calls;
  std::vector<Code> Operands(Procedure.Parameters.size());
  Value Self = Owner.is(Kind::Library) ? Value() : Env.materialize(Owner);
  describeTransfers(L, Procedure, Given, Self, Operands);
  if (Given.contains("target"))
    describeTarget(Env, Procedure, Given["target"], Operands);
  if (Given.contains("filetype") && Given["filetype"].is(Kind::None))
    Given["filetype"] = Given["etype"];

  Outputs Answers;
  Code Length = nullptr;
  bool HasUsedSelf = false;
  auto PassArray = [&](const mpi::Parameter &Formal, const Value &Argument) {
    std::optional<Sequence> All =
        Argument.Presence ? std::nullopt : sequenceOf(Env, Argument);
    if (!Length)
      Length = All ? All->Length : Emit.unknown();
    if (!All) {
      L.Outside.escape(Argument);
      return Emit.implied(Emit.unknown(Types.pointerTo(Types.Index)));
    }
    if (Value Held = Env.contentsOf(Argument);
        Formal.Use == Access::InOut && Held.is(Kind::Tuple))
      for (auto [Index, Each] : llvm::enumerate(Held.Items))
        if (Each.is(Kind::Handle) && Each.Number->is(NodeKind::Load))
          Answers.CopiedBack.emplace_back(
              Each.Number,
              Emit.element(All->Data,
                           Emit.literal(static_cast<std::int64_t>(Index)),
                           Types.Index));
    return arrayOperand(Emit, Argument, *All);
  };
  auto Receive = [&](const mpi::Parameter &Formal) -> Code {
    if (Formal.Passed == Passing::Array) {
      Value All = newDynamicList(Emit, Emit.hold(Emit.unknown()),
                                 {{.Is = Kind::Integer, .IsWeak = true}});
      Answers.Results.push_back(Env.container(Kind::List, All));
      Length = Emit.literal(MostDimensions);
      return Emit.copy(sequenceOf(Env, All)->Data,
                       Types.pointerTo(Types.Index));
    }
    bool IsHandle = Formal.Handle != HandleKind::None;
    ir::Variable *Var = Emit.declare(IsHandle ? Types.Handle : Types.Index);
    if (Formal.Handle == HandleKind::Request)
      L.Calls.noteRequest(Var);
    if (Formal.Entries != mpi::Entry::Pointer)
      Answers.Results.push_back(
          IsHandle
              ? Value::handle(Formal.Handle, Emit.read(Var))
              : Value{.Is = Kind::Integer,
                      .IsWeak = true,
                      .IsTruth = Formal.Is == Role::Flag,
                      .IsNatural = Procedure.Does == mpi::Effect::CommRank ||
                                   Procedure.Does == mpi::Effect::CommSize,
                      .Number = Emit.read(Var)});
    return Emit.address(Var);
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
      Operand = statusOperand(Env, Argument, Formal.Passed == Passing::Array);
    else if (!Argument)
      Operand = Receive(Formal);
    else if (Formal.Passed == Passing::Array)
      Operand = PassArray(Formal, *Argument);
    else if (Formal.Passed == Passing::Reference)
      Operand = cellOf(Emit, *Argument);
    else if (Formal.Passed != Passing::Value || Argument->is(Kind::None))
      Operand = Emit.implied(Emit.unknown(
          Formal.Passed == Passing::Value ? Types.Index : Types.Pointer));
    else
      Operand = operandFor(Emit, *Argument,
                           Formal.Handle == HandleKind::None ? Types.Index
                                                             : Types.Handle);
    if (Argument && Argument->is(Kind::Function))
      L.Outside.escape(*Argument);
  }
  for (Code &Operand : Operands)
    if (!Operand)
      Operand = Emit.implied(Length ? Length : Emit.unknown());
  const ir::Variable *Rank =
      Procedure.find(Role::Root) ? nameRank(Env, Owner, Given) : nullptr;
  bool IsGuessed = Owner.is(Kind::Unknown) &&
                   !(Owner.Spelled &&
                     L.File.Text.Guesses.isAnnotated(lastName(*Owner.Spelled)));
  Emit.callMpi(Procedure.Name, Operands, IsGuessed);
  if (Rank)
    Emit.add(Emit.lifetime(NodeKind::EndOfLife, Rank));
  for (auto [Handle, Entry] : Answers.CopiedBack)
    Emit.write(Handle->operand(0).Var, Emit.load(Entry, Types.Index));

  if (Procedure.Does == mpi::Effect::Abort)
    Env.Now.Live = false;
  if (Procedure.Does == mpi::Effect::TypeCommit)
    return Self;
  if (Answers.Results.size() > 1)
    return Value::tuple(std::move(Answers.Results));
  return Answers.Results.empty() ? Value::plain() : Answers.Results.front();
}

} // namespace mpitidy::frontend::python
