#include "lib/frontend/python/models/Transfers.h"

#include "lib/frontend/python/models/Buffers.h"
#include "lib/frontend/python/values/Tokens.h"

namespace mpitidy::frontend::python {

using Shape = mpi::Transfer::Shape;
using mpi::Role;

/// mpi4py wants both buffers of a reduction to have the one datatype and count
/// that MPI gets. Where they differ, MPI is given those that show the fault.
static void reconcile(Emitter &Emit, const mpi::Procedure &Called,
                      const Message &Sent, const Message &Received,
                      std::vector<Code> &Operands) {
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
        Emit.File.Spelled.noteInferred(Edited, NameIn(*Other));
      else if (Other->Stated.is(Kind::Handle) &&
               Other->Stated.Number->Where != Edited)
        Emit.File.Spelled.noteTwin(Edited, Other->Stated.where());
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
        Emit.implied(Emit.apply(Operator::Maximum, Sent.Count, Received.Count));
}

void describeTransfers(Lowering &L, const mpi::Procedure &Called,
                       Bindings &Given, const Value &Owner,
                       std::vector<Code> &Operands) {
  Emitter &Emit = L.Emit;
  // `None` is for `MPI.NO_OP`, which ignores the origin.
  if (Given.contains("result_addr") && Given["origin_addr"].is(Kind::None))
    Given["origin_addr"] = {};
  std::vector<Message> All;
  for (const mpi::Transfer &Rule : Called.Transfers) {
    const Value &Buffer = Given[Called.Parameters[Rule.Buffer].Name];
    if (!Rule.Datatype) {
      // Only the memory of a window has no datatype.
      const View *Own = Buffer.Presence ? nullptr : Buffer.Elements.get();
      Operands[Rule.Buffer] = Own ? bufferOperand(L, Buffer, Buffer)
                                  : Emit.implied(Emit.unknown(L.Types.Pointer));
      Operands[*Rule.Count] = Emit.implied(
          Own ? Emit.apply(Operator::Multiply, Own->Size, Own->ItemSize)
              : Emit.unknown());
      if (!Own)
        L.Outside.escape(Buffer);
      continue;
    }
    // A wrapper of a communicator may take anything, and so may an argument
    // that only the root uses.
    bool IsChecked = Owner.is(Kind::Handle) && !L.ExpectsRefusal &&
                     !Rule.Displacements &&
                     !Called.Parameters[Rule.Buffer].RootOnly;
    // The count of the result is used only in place, where its buffer has the
    // input too, with a block for each rank.
    const mpi::Transfer &Arrangement =
        Called.BaseName == "MPI_Reduce_scatter_block" ? Called.Transfers.front()
                                                      : Rule;
    Message Parts = IsChecked && !classWithoutBuffer(L.Env, Buffer).empty()
                        ? describeRefused(L.Env, Buffer)
                        : describeBuffer(L, Buffer, Arrangement, Owner);
    All.push_back(Parts);
    Operands[Rule.Buffer] = Parts.Address;
    if (Rule.Displacements)
      Operands[*Rule.Displacements] = Parts.Displacements;
    if (Rule.Form == Shape::VaryingTypes)
      Parts.Datatype =
          Emit.implied(Emit.unknown(L.Types.pointerTo(L.Types.Handle)));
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
        Operands[Place] = Emit.implied(Emit.select(
            Emit.compare(Operator::Equal, Sent, Emit.constant("MPI_IN_PLACE")),
            Own, Operands[Place]));
    }
  }
  if (Called.Kind == mpi::Family::Collective && Called.find(Role::Op))
    reconcile(Emit, Called, All[0], All[1], Operands);
}

void describeTarget(Environment &Env, const mpi::Procedure &Called,
                    const Value &Target, std::vector<Code> &Operands) {
  Emitter &Emit = Env.Emit;
  const mpi::Transfer &Origin = Called.Transfers.front();
  unsigned First = *Called.find(Role::TargetDisplacement);
  Value Held = Env.contentsOf(Target);
  if (Target.is(Kind::Integer))
    Held = Value::tuple({Target});
  bool IsKnown =
      (Held.is(Kind::Tuple) || Held.is(Kind::None)) && !Target.Presence;
  std::array Defaults{Emit.literal(0), Operands[*Origin.Count],
                      Operands[*Origin.Datatype]};
  // Whether the origin or the result gives them depends on the operation.
  if (Called.Transfers.size() > 1)
    Defaults = {Emit.literal(0), Emit.unknown(),
                Emit.unknown(Env.Types.Handle)};
  for (auto [Index, Default] : llvm::enumerate(Defaults)) {
    const ir::Type *Ty = Index == 2 ? Env.Types.Handle : Env.Types.Index;
    Code &Place = Operands[First + Index];
    if (IsKnown && Index < Held.Items.size())
      Place = operandFor(Emit, Held.Items[Index], Ty);
    else
      Place = Emit.implied(IsKnown ? Default : Emit.unknown(Ty));
  }
}

} // namespace mpitidy::frontend::python
