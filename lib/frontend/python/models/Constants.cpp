#include "lib/frontend/python/models/Constants.h"

#include "lib/mpi/ConstantValues.h"

namespace mpitidy::frontend::python {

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
  return Made;
}

Maybe mpiMember(Emitter &Emit, StringRef Name) {
  static constexpr std::pair<StringRef, StringRef> Synonyms[] = {
      {"BOOL", "C_BOOL"},           {"SIGNED_INT", "INT"},
      {"SIGNED_SHORT", "SHORT"},    {"SIGNED_LONG", "LONG"},
      {"UNSIGNED_INT", "UNSIGNED"}, {"SINT8_T", "INT8_T"},
      {"SINT16_T", "INT16_T"},      {"SINT32_T", "INT32_T"},
      {"SINT64_T", "INT64_T"},      {"TWOINT", "2INT"},
      {"INT_INT", "2INT"},          {"F_DOUBLE", "DOUBLE_PRECISION"},
      {"F_FLOAT", "REAL"},          {"F_INT", "INTEGER"},
      {"F_COMPLEX", "COMPLEX"},     {"F_DOUBLE_COMPLEX", "DOUBLE_COMPLEX"},
      {"ORDER_F", "ORDER_FORTRAN"}};
  for (auto [Own, InC] : Synonyms)
    if (Name == Own)
      Name = InC;
  const mpi::Constant *Named = mpi::findConstant(("MPI_" + Name).str());
  if (!Named || Named->SmallestValue || Named->Retired ||
      Named->Means == mpi::Meaning::Ignore || Named == &mpi::pickleDatatype()) {
    bool IsNumber = Name.upper() == Name && !Name.contains("WEIGHT") &&
                    !Name.starts_with("_") && !Name.starts_with("BUFFER");
    return IsNumber ? Maybe(Value::plain(Emit.pure(Name))) : std::nullopt;
  }
  Code Made = Emit.spelled(Emit.constant(Named->Name), Emit.Here);
  if (Named->Handle != HandleKind::None)
    return Value::handle(Named->Handle, Made);
  if (Made->Ty != Emit.Types.Pointer)
    return Value::integer(Made);
  // As an empty array, it can share a variable with the buffers of other ranks.
  return Value::array({.Data = Made,
                       .Size = Emit.literal(0),
                       .ItemSize = Emit.literal(1),
                       .Datatype = Emit.constant("MPI_BYTE"),
                       .HasShape = false});
}

} // namespace mpitidy::frontend::python
