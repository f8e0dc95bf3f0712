#include "lib/frontend/flang/bindings/Bindings.h"

#include "lib/mpi/ConstantValues.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mpitidy::fortran {

using llvm::StringRef;
using Form = NamedConstant::Form;

/// Handles are numbered from here, far from any rank, tag or count.
constexpr std::int64_t FirstHandle = 0x7A000000;

/// The constants that describe the Fortran bindings themselves.
constexpr NamedConstant OfBindings[] = {
    {"MPI_VERSION", 4},
    {"MPI_SUBVERSION", 0},
    {"MPI_ABI_VERSION", 1},
    {"MPI_ABI_SUBVERSION", 0},
    {"MPI_ADDRESS_KIND", 8},
    {"MPI_OFFSET_KIND", 8},
    {"MPI_COUNT_KIND", 8},
    {"MPI_INTEGER_KIND", 4},
    {"MPI_STATUS_SIZE", StatusSize},
    {"MPI_SOURCE", 3},
    {"MPI_TAG", 4},
    {"MPI_ERROR", 5},
    {"MPI_SUBARRAYS_SUPPORTED", 0, Form::Logical},
    {"MPI_ASYNC_PROTECTS_NONBLOCKING", 0, Form::Logical},
    {"MPI_CONVERSION_FN_NULL", 0, Form::Procedure},
    {"MPI_CONVERSION_FN_NULL_C", 0, Form::Procedure},
};

static NamedConstant fromModel(const mpi::Constant &Known) {
  NamedConstant Made{Known.Name, FirstHandle + Known.Identity, Form::Integer,
                     Known.Handle};
  // A Fortran string has no terminator.
  if (Known.SmallestValue)
    Made.Value = Known.SmallestValue - 1;
  if (Known.Name.ends_with("_FN"))
    Made.Is = Form::Procedure;
  if (llvm::is_contained(
          {mpi::Meaning::InPlace, mpi::Meaning::Bottom, mpi::Meaning::Ignore},
          Known.Means))
    Made.Is = Form::Variable;
  if (Known.Means == mpi::Meaning::Bottom)
    Made.Value = 0;
  return Made;
}

llvm::ArrayRef<NamedConstant> namedConstants() {
  static const std::vector<NamedConstant> All = [] {
    std::vector<NamedConstant> Made(std::begin(OfBindings),
                                    std::end(OfBindings));
    for (const mpi::ConstantValue &Each : mpi::constantValues())
      Made.push_back({Each.Name, Each.Value});
    for (const mpi::Constant &Each : mpi::constants())
      if (!mpi::findConstantValue(Each.Name))
        Made.push_back(fromModel(Each));
    return Made;
  }();
  return All;
}

const NamedConstant *findNamedConstant(StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<const NamedConstant *> Made;
    for (const NamedConstant &Each : namedConstants())
      Made[Each.Name.lower()] = &Each;
    return Made;
  }();
  return Name.starts_with("mpi") ? ByName.lookup(Name) : nullptr;
}

std::vector<StringRef> findLookalikes(StringRef Name) {
  // A name with other digits may be a datatype that only some libraries have.
  auto Digits = [](StringRef Text) {
    return llvm::filter_to_vector(Text, llvm::isDigit);
  };
  std::vector<StringRef> Found;
  for (unsigned Distance = 1; Distance <= 2 && Found.empty(); ++Distance)
    for (const NamedConstant &Each : namedConstants())
      if (Name.edit_distance_insensitive(Each.Name) == Distance &&
          Digits(Name) == Digits(Each.Name))
        Found.push_back(Each.Name);
  return Found;
}

bool isAddressConstant(StringRef Name) {
  return findNamedConstant(Name.lower())->Is == Form::Variable;
}

static bool isForCOnly(StringRef Name) {
  return Name.starts_with("MPI_T_") || Name.ends_with("_c") ||
         Name.contains("2f") || Name.contains("2c") ||
         Name.ends_with("_toint") || Name.ends_with("_fromint");
}

const mpi::Procedure *findFortranProcedure(StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<StringRef> Made;
    for (StringRef Each : mpi::procedureNames())
      if (!isForCOnly(Each))
        Made[Each.lower()] = Each;
    return Made;
  }();
  Name.consume_front("p");
  return Name.starts_with("mpi") ? mpi::findProcedure(ByName.lookup(Name))
                                 : nullptr;
}

} // namespace mpitidy::fortran
