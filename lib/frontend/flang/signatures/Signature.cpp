#include "lib/frontend/flang/signatures/Signature.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::fortran {

using llvm::StringRef;

bool isInFortran(const mpi::Procedure &Called, const mpi::Parameter &Formal) {
  return !llvm::any_of(Called.Parameters, [](const auto &Each) {
    return Each.Name == "argc";
  }) || (Formal.Name != "argc" && Formal.Name != "argv");
}

/// C passes these as pointers, and Fortran as integers.
static bool holdsAttribute(const mpi::Parameter &Formal) {
  return Formal.Name == "attribute_val" || Formal.Name == "extra_state";
}

std::optional<StringRef> integerKindOf(const mpi::Procedure &Called,
                                       const mpi::Parameter &Formal) {
  if (Formal.MayBeNarrow)
    return std::nullopt;
  StringRef Name = Called.Name;
  // MPI-1 had no integers but the default ones.
  bool IsOld = Called.Retired.DeprecatedIn == "2.0";
  if (Formal.IsWide || holdsAttribute(Formal) || Formal.Name == "baseptr") {
    if (IsOld)
      return "";
    if (Called.IsLargeCount || Name.ends_with("_x") ||
        Formal.Is == mpi::Role::Count)
      return "MPI_COUNT_KIND";
    return Name.starts_with("MPI_File_") && Formal.Name != "extent"
               ? "MPI_OFFSET_KIND"
               : "MPI_ADDRESS_KIND";
  }
  if (Formal.Passed == mpi::Passing::Value ||
      Formal.Entries == mpi::Entry::Int || Formal.Entries == mpi::Entry::Handle)
    return "";
  return std::nullopt;
}

bool canRename(const mpi::Procedure &Called) {
  return !Called.Retired ||
         llvm::none_of(Called.Parameters, [](const mpi::Parameter &Each) {
           return Each.IsWide || holdsAttribute(Each);
         });
}

static Matched matchWith(const Expr &Call, const mpi::Procedure &Called) {
  Matched Made{&Call, &Called};
  Made.Actuals.resize(Called.Parameters.size());
  Made.TakesError = Called.ReturnsError && !Called.IsVariadic;
  std::vector<std::pair<StringRef, const Expr **>> Slots;
  for (auto [Formal, Actual] : llvm::zip_equal(Called.Parameters, Made.Actuals))
    if (isInFortran(Called, Formal))
      Slots.emplace_back(Formal.Name, &Actual);
  std::size_t Required = Slots.size();
  const Expr *Error = nullptr;
  if (Made.TakesError)
    Slots.emplace_back("ierror", &Error);
  Made.Wanted = Slots.size();

  Made.IsComplete = true;
  for (auto [Index, Given] : llvm::enumerate(Call.Operands)) {
    std::size_t Place = Index;
    if (!Given->Keyword.empty())
      Place = llvm::find(llvm::make_first_range(Slots), Given->Keyword)
                  .getCurrent() -
              Slots.begin();
    if (Place < Slots.size())
      *Slots[Place].second = Given;
    else
      Made.IsComplete = false;
  }
  Made.Error = Error;
  for (const auto &Each : llvm::ArrayRef(Slots).take_front(Required))
    Made.IsComplete &= *Each.second != nullptr;
  return Made;
}

Matched matchArguments(const Expr &Call) {
  const mpi::Procedure &Called = *mpi::findProcedure(Call.Name);
  Matched Small = matchWith(Call, Called);
  if (Call.Through == Binding::Legacy || !Called.HasLargeCountForm)
    return Small;
  // In `mpi_f08` one generic name covers the large-count form too.
  Matched Large = matchWith(Call, *mpi::findProcedure(Call.Name + "_c"));
  if (!Small.IsComplete || Small.Wanted != Large.Wanted)
    return Large.IsComplete && !Small.IsComplete ? Large : Small;
  for (auto [Narrow, Wide, Actual] : llvm::zip_equal(
           Called.Parameters, Large.Called->Parameters, Small.Actuals))
    if (Wide.IsWide && !Narrow.IsWide && Actual->Ty.Kind == 8)
      return Large;
  return Small;
}

} // namespace mpitidy::fortran
