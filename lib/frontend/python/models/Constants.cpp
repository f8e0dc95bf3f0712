#include "lib/frontend/python/models/Constants.h"

namespace mpitidy::frontend::python {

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
