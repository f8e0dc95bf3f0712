#include "lib/frontend/python/models/Invocation.h"

#include "lib/frontend/python/models/Buffers.h"
#include "lib/frontend/python/models/Constants.h"
#include "lib/frontend/python/models/Transfers.h"
#include "lib/frontend/python/tables/Limits.h"
#include "lib/frontend/python/values/Lists.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

using mpi::Access;
using mpi::Passing;
using mpi::Role;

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
  Emit.implyMpi("MPI_Comm_rank",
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

/// Makes the operands of one call that are no buffers, and keeps what the call
/// gives back through them.
class OperandBuilder {
public:
  explicit OperandBuilder(Lowering &L) : L(L) {}

  /// Sets the operands that are still null.
  void complete(const Method &Called, const Value &Self, const Bindings &Given,
                std::vector<Code> &Operands) {
    bool HasUsedSelf = false;
    for (auto [Formal, Operand] :
         llvm::zip(Called.Calls->Parameters, Operands)) {
      auto Found = Given.find(Formal.Name);
      const Value *Argument = Found == Given.end() ? nullptr : &Found->second;
      if (!Argument && !Operand && Formal.Handle == Called.Of &&
          Formal.Use != Access::Out && !std::exchange(HasUsedSelf, true))
        Argument = &Self;
      if (Operand || (!Argument && Formal.Is == Role::Length))
        continue;
      if (Formal.Entries == mpi::Entry::Status)
        Operand = statusOperand(Env, Argument, Formal.Passed == Passing::Array);
      else
        Operand =
            Argument ? input(Formal, *Argument) : output(*Called.Calls, Formal);
      if (Argument && Argument->is(Kind::Function))
        L.Outside.escape(*Argument);
    }
    for (Code &Operand : Operands)
      if (!Operand)
        Operand = Emit.implied(Length ? Length : Emit.unknown());
  }

  /// Takes the outputs after the call, and returns them as mpi4py does.
  Value takeOutputs() {
    for (auto [Handle, Entry] : CopiedBack)
      Emit.write(Handle->operand(0).Var, Emit.load(Entry, Types.Index));
    if (Results.size() > 1)
      return Value::tuple(std::move(Results));
    return Results.empty() ? Value::plain() : Results.front();
  }

private:
  Code input(const mpi::Parameter &Formal, const Value &Argument) {
    if (Formal.Passed == Passing::Array)
      return inputArray(Formal, Argument);
    if (Formal.Passed == Passing::Reference)
      return cellOf(Emit, Argument);
    if (Formal.Passed != Passing::Value)
      return Emit.implied(Emit.unknown(Types.Pointer));
    if (Argument.is(Kind::None))
      return Emit.implied(Emit.unknown());
    return operandFor(Emit, Argument,
                      Formal.Handle == HandleKind::None ? Types.Index
                                                        : Types.Handle);
  }

  Code inputArray(const mpi::Parameter &Formal, const Value &Argument) {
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
          CopiedBack.emplace_back(
              Each.Number,
              Emit.element(All->Data,
                           Emit.literal(static_cast<std::int64_t>(Index)),
                           Types.Index));
    return arrayOperand(Emit, Argument, *All);
  }

  Code output(const mpi::Procedure &Called, const mpi::Parameter &Formal) {
    if (Formal.Passed == Passing::Array) {
      Value All = newDynamicList(Emit, Emit.hold(Emit.unknown()),
                                 {{.Is = Kind::Integer, .IsWeak = true}});
      Results.push_back(Env.container(Kind::List, All));
      Length = Emit.literal(limits::GridDimensions);
      return Emit.copy(sequenceOf(Env, All)->Data,
                       Types.pointerTo(Types.Index));
    }
    bool IsHandle = Formal.Handle != HandleKind::None;
    ir::Variable *Var = Emit.declare(IsHandle ? Types.Handle : Types.Index);
    if (Formal.Handle == HandleKind::Request)
      L.Calls.noteRequest(Var);
    if (Formal.Entries != mpi::Entry::Pointer)
      Results.push_back(
          IsHandle ? Value::handle(Formal.Handle, Emit.read(Var))
                   : Value{.Is = Kind::Integer,
                           .IsWeak = true,
                           .IsTruth = Formal.Is == Role::Flag,
                           .IsNatural = Called.Does == mpi::Effect::CommRank ||
                                        Called.Does == mpi::Effect::CommSize,
                           .Number = Emit.read(Var)});
    return Emit.address(Var);
  }

  Lowering &L;
  Emitter &Emit = L.Emit;
  Environment &Env = L.Env;
  PythonTypes &Types = L.Types;
  /// The length of the call's arrays, which mpi4py passes for the program.
  Code Length = nullptr;
  std::vector<Value> Results;
  /// Each is a handle's variable, and its entry in the array that MPI is given.
  std::vector<std::pair<Code, Code>> CopiedBack;
};

} // namespace

Value invokeMpi(Lowering &L, const Method &Called, const Value &Owner,
                Bindings Given) {
  const mpi::Procedure &Procedure = *Called.Calls;
  std::vector<Code> Operands(Procedure.Parameters.size());
  Value Self = Owner.is(Kind::Library) ? Value() : L.Env.materialize(Owner);
  describeTransfers(L, Procedure, Given, Self, Operands);
  if (Given.contains("target"))
    describeTarget(L.Env, Procedure, Given["target"], Operands);
  if (Given.contains("filetype") && Given["filetype"].is(Kind::None))
    Given["filetype"] = Given["etype"];
  OperandBuilder Others(L);
  Others.complete(Called, Self, Given, Operands);

  const ir::Variable *Rank =
      Procedure.find(Role::Root) ? nameRank(L.Env, Owner, Given) : nullptr;
  bool IsGuessed = Owner.is(Kind::Unknown) &&
                   !(Owner.Spelled && L.Env.text().Guesses.isAnnotated(
                                          lastName(*Owner.Spelled)));
  L.Emit.callMpi(Procedure.Name, Operands, IsGuessed);
  if (Rank)
    L.Emit.add(L.Emit.lifetime(NodeKind::EndOfLife, Rank));
  Value Result = Others.takeOutputs();
  if (Procedure.Does == mpi::Effect::Abort)
    L.Env.Now.Live = false;
  return Procedure.Does == mpi::Effect::TypeCommit ? Self : Result;
}

} // namespace mpitidy::frontend::python
