#include "lib/mpi/Reduction.h"

#include "lib/mpi/Constant.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <cstdint>

namespace mpitidy::mpi {
namespace {

/// Operations that apply to the same datatypes.
enum class OpClass : std::uint8_t {
  None,
  Ordering,
  Arithmetic,
  Logical,
  Bitwise,
  Locating,
  OneSided,
};

} // namespace

static OpClass classify(const Constant &Op) {
  return llvm::StringSwitch<OpClass>(Op.Name)
      .Cases({"MPI_MAX", "MPI_MIN"}, OpClass::Ordering)
      .Cases({"MPI_SUM", "MPI_PROD"}, OpClass::Arithmetic)
      .Cases({"MPI_LAND", "MPI_LOR", "MPI_LXOR"}, OpClass::Logical)
      .Cases({"MPI_BAND", "MPI_BOR", "MPI_BXOR"}, OpClass::Bitwise)
      .Cases({"MPI_MAXLOC", "MPI_MINLOC"}, OpClass::Locating)
      .Cases({"MPI_REPLACE", "MPI_NO_OP"}, OpClass::OneSided)
      .Default(OpClass::None);
}

static bool isInteger(const Constant &Datatype) {
  return Datatype.Holds == Content::Signed ||
         Datatype.Holds == Content::Unsigned;
}

bool isReductionDefined(const Constant &Op, const Constant &Datatype) {
  const bool IsOrdered = isInteger(Datatype) || Datatype.Holds == Content::Real;
  switch (classify(Op)) {
  case OpClass::Ordering:
    return IsOrdered;
  case OpClass::Arithmetic:
    return IsOrdered || Datatype.Holds == Content::Complex;
  case OpClass::Logical:
    return Datatype.Holds == Content::Logical ||
           (isInteger(Datatype) && Datatype.Binding == Language::C);
  case OpClass::Bitwise:
    return isInteger(Datatype) || Datatype.Name == "MPI_BYTE";
  case OpClass::Locating:
    return Datatype.Holds == Content::Pair;
  case OpClass::OneSided:
    return true;
  case OpClass::None:
    break;
  }
  return false;
}

bool isReductionTolerated(const Constant &Op, const Constant &Datatype) {
  // Both libraries treat one-byte characters as small integers.
  if (Datatype.Holds == Content::Character && Datatype.Size == 1)
    return !isOneSidedOnly(Op) &&
           isReductionDefined(Op, *findConstant("MPI_SIGNED_CHAR"));

  // Open MPI refuses only the Fortran integers of the default size.
  return classify(Op) == OpClass::Logical &&
         llvm::is_contained({"MPI_AINT", "MPI_OFFSET", "MPI_COUNT",
                             "MPI_INTEGER1", "MPI_INTEGER2", "MPI_INTEGER8"},
                            Datatype.Name);
}

const Constant *counterpartOf(const Constant &Op, const Constant &Datatype) {
  if (classify(Op) != OpClass::Ordering)
    return nullptr;
  bool IsMaximum = Op.Means == Meaning::Maximum;
  if (Datatype.Holds == Content::Logical)
    return findConstant(IsMaximum ? "MPI_LOR" : "MPI_LAND");
  if (Datatype.Holds == Content::Pair)
    return findConstant(IsMaximum ? "MPI_MAXLOC" : "MPI_MINLOC");
  return nullptr;
}

bool isOneSidedOnly(const Constant &Op) {
  return classify(Op) == OpClass::OneSided;
}

} // namespace mpitidy::mpi
