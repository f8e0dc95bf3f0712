#include "lib/frontend/python/emission/Emitter.h"
#include "lib/ir/Fold.h"

#include "lib/mpi/ConstantValues.h"
#include "lib/mpi/Procedure.h"

namespace mpitidy::frontend::python {

Emitter::Emitter(Unit &File, Draft &Drafted)
    : Builder(Drafted.Arena, File.Types, nullptr), File(File),
      Types(File.Types), Drafted(Drafted) {
  Drafted.Root.Body = Out;
}

ir::Node *Emitter::addBuiltin(Builtin Does, ArrayRef<Code> Given,
                              const ir::Type *Element) {
  ir::Node *Made = builtin(Does, Types.Nothing, Given, Element);
  add(Made);
  return Made;
}

/// Gives a constant MPICH's value if programs compute with that value. The
/// others only have to differ from each other and from any rank, tag or count.
static std::int64_t valueOf(const mpi::Constant &Named) {
  constexpr std::int64_t FirstArbitrary = 0x4C000000;
  switch (Named.Means) {
  case mpi::Meaning::ProcNull:
  case mpi::Meaning::AnyTag:
  case mpi::Meaning::AnySource:
  case mpi::Meaning::Root:
  case mpi::Meaning::Undefined:
  case mpi::Meaning::NoPrecede:
  case mpi::Meaning::NoSucceed:
    return *mpi::findConstantValue(Named.Name);
  // These three are addresses in the C binding.
  case mpi::Meaning::InPlace:
    return -1;
  case mpi::Meaning::Bottom:
    return 0;
  case mpi::Meaning::Ignore:
    return 1;
  default:
    if (const auto Bit = mpi::findConstantValue(Named.Name);
        Bit && Named.Name.starts_with("MPI_MODE_"))
      return *Bit;
    return FirstArbitrary + Named.Identity;
  }
}

Code Emitter::constant(StringRef Name) {
  const mpi::Constant &Named = *mpi::findConstant(Name);
  const ir::Type *Ty =
      Named.Handle == HandleKind::None ? Types.Index : Types.Handle;
  bool IsAddress = Named.Means == mpi::Meaning::InPlace ||
                   Named.Means == mpi::Meaning::Bottom ||
                   Named.Means == mpi::Meaning::Ignore;
  ir::Node *Made = make(NodeKind::MpiConstant, IsAddress ? Types.Pointer : Ty);
  Made->Name = Name;
  Made->setNumber(valueOf(Named));
  Made->Where = {};
  Made->Owner = Current;
  File.noteConstant(*Made);
  return Made;
}

Code Emitter::callMpi(StringRef Procedure, ArrayRef<Code> Given,
                      bool IsGuessed) {
  ir::Node *Call = make(NodeKind::MpiCall, Types.Index, Given);
  Call->Name = Procedure;
  Call->Implicit = false;
  Call->IsGuessed = IsGuessed;
  Current->ReachesMpi = true;
  const mpi::Procedure &Called = *mpi::findProcedure(Procedure);
  Communications += Called.Does != mpi::Effect::CommRank &&
                    Called.Does != mpi::Effect::CommSize;
  if (Statement)
    Drafted.FixRanges[Call] = Statement->Where;
  add(Call);
  return Call;
}

void Emitter::implyMpi(StringRef Procedure, ArrayRef<Code> Given) {
  const_cast<ir::Node *>(callMpi(Procedure, Given))->Implicit = true;
}

void Emitter::callUnknown() {
  ++Communications;
  ++UnknownCalls;
  ir::Node *Call = action(NodeKind::Call);
  Call->NameWhere = NameHere;
  add(Call);
}

void Emitter::forEachIndex(Code Limit, function_ref<void(Code)> Body) {
  ir::Variable *Counter = temporary(Types.Index);
  write(Counter, literal(0));
  add(action(NodeKind::Loop, {compare(Operator::Less, read(Counter), Limit),
                              blockOf([&] { Body(read(Counter)); }),
                              make(NodeKind::Update, Types.Index,
                                   {address(Counter), literal(1)})}));
}

ir::Node *Emitter::blockOf(function_ref<void()> Fill) {
  ir::Node *Made = block();
  extend(Made, Fill);
  return Made;
}

void Emitter::extend(ir::Node *Block, function_ref<void()> Fill) {
  llvm::SaveAndRestore Inside(Out, Block);
  Fill();
}

void Emitter::extendRoot(ir::Node *Block, function_ref<void()> Fill) {
  llvm::SaveAndRestore At(Here, isInRoot() ? Here : OutermostCall);
  llvm::SaveAndRestore InRoot(Current, &Drafted.Root);
  llvm::SaveAndRestore NoStatement(Statement, {});
  extend(Block, Fill);
}

void Emitter::callNew(ir::Function &Callee, function_ref<void()> Fill) {
  ir::Node *Call = action(NodeKind::Call);
  Call->Callee = &Callee;
  Call->Implicit = false;
  add(Call);

  ir::Function &Caller = *Current;
  llvm::SaveAndRestore From(OutermostCall, isInRoot() ? Here : OutermostCall);
  // Code that a decorator writes is shown at its call.
  llvm::SaveAndRestore At(Here, Callee.Where ? Callee.Where : Here);
  llvm::SaveAndRestore InCallee(Current, &Callee);
  llvm::SaveAndRestore NoStatement(Statement, {});
  Callee.Body = blockOf(Fill);
  Caller.ReachesMpi |= Callee.ReachesMpi;
}

ir::Variable *Emitter::declare(const ir::Type *Ty) {
  ir::Variable *Made = temporary(Ty);
  add(lifetime(NodeKind::Declare, Made));
  return Made;
}

Code Emitter::read(const ir::Variable *Var) {
  return load(address(Var), Var->Ty);
}

void Emitter::write(const ir::Variable *Var, Code New) {
  addStore(address(Var), New, Var->Ty);
}

Code Emitter::copy(Code Computed, const ir::Type *Ty, StringRef Name) {
  ir::Variable *Var = temporary(Ty);
  Var->Name = Name;
  write(Var, Computed);
  return read(Var);
}

Code Emitter::hold(Code Computed) {
  if (Computed->is(NodeKind::Integer) || Computed->is(NodeKind::MpiConstant) ||
      (Computed->is(NodeKind::Load) && Computed->operand(0).Var))
    return Computed;
  if (Computed->Ty->is(ir::TypeKind::Pointer))
    return copy(Computed, Types.Pointer);
  return copy(Computed,
              Computed->Ty == Types.Handle ? Types.Handle : Types.Index);
}

Code Emitter::allocate(Code Bytes, const ir::Type *Element) {
  return hold(
      builtin(Builtin::Allocate, Types.pointerTo(Element), Bytes, Element));
}

Code Emitter::implied(Code Computed) {
  bool IsSpelled = !Computed->Implicit;
  ir::Node *Made =
      spelled(IsSpelled ? copy(Computed, Computed->Ty) : Computed, {});
  Made->Implicit = true;
  return Made;
}

Code Emitter::literal(std::int64_t Number) {
  ir::Node *Made = integer(Number);
  Made->Where = {};
  Made->Owner = Current;
  return Made;
}

Code Emitter::unknownFrom(const Tree *Origin, const ir::Type *Ty) {
  llvm::SaveAndRestore At(Here, Origin && Origin->Where ? Origin->Where : Here);
  ir::Node *Made = unknown(Ty);
  if (Origin && Origin->is(Form::Parameter))
    Made->Name = Origin->Text;
  return Made;
}

Code Emitter::pure(StringRef Name, ArrayRef<Code> Given) {
  ir::Node *Made = builtin(Builtin::Pure, Types.Index, Given);
  Made->Name = Name;
  return Made;
}

Code Emitter::input(StringRef Name, ArrayRef<Code> From) {
  ir::Node *Made = builtin(Builtin::ParseInput, Types.Index, From);
  Made->Name = Name;
  return Made;
}

Code Emitter::apply(Operator Op, Code Left, Code Right) {
  std::optional<std::int64_t> A = ir::literalValue(Left);
  std::optional<std::int64_t> B = ir::literalValue(Right);
  if (auto Folded = A && B ? ir::fold(Op, *A, *B) : std::nullopt)
    return literal(*Folded);
  if (Op == Operator::Multiply && (A == 0 || B == 0))
    return literal(0);
  return Op >= Operator::Equal ? compare(Op, Left, Right)
                               : compute(Op, Left, Right);
}

Code Emitter::negate(Code Test) {
  if (std::optional<std::int64_t> Known = ir::literalValue(Test))
    return literal(*Known == 0);
  return make(NodeKind::Not, Types.Truth, Test);
}

Code Emitter::select(Code Test, Code Then, Code Else) {
  if (std::optional<std::int64_t> Known = ir::literalValue(Test))
    return *Known ? Then : Else;
  return make(NodeKind::If, Then->Ty, {Test, Then, Else});
}

Code Emitter::element(Code First, Code Index, const ir::Type *Element) {
  return index(First, Index, literal(Element->Size), Element);
}

} // namespace mpitidy::frontend::python
