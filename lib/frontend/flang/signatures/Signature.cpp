#include "lib/frontend/flang/signatures/Signature.h"

#include "llvm/ADT/STLExtras.h"

namespace mpitidy::fortran {

using llvm::StringRef;
using mpi::IntegerKind;

std::optional<StringRef> integerKindOf(const mpi::Procedure &Called,
                                       const mpi::Parameter &Formal) {
  if (Formal.MayBeNarrow || Formal.FortranKind == IntegerKind::None)
    return std::nullopt;
  if (Called.HasOnlyDefaultIntegers)
    return "";
  switch (Formal.FortranKind) {
  case IntegerKind::Address:
    return "MPI_ADDRESS_KIND";
  case IntegerKind::Offset:
    return "MPI_OFFSET_KIND";
  case IntegerKind::Count:
    return "MPI_COUNT_KIND";
  default:
    return "";
  }
}

bool canRename(const mpi::Procedure &Called) {
  return !Called.Retired ||
         llvm::all_of(Called.Parameters, [](const mpi::Parameter &Each) {
           return Each.FortranKind == IntegerKind::None ||
                  Each.FortranKind == IntegerKind::Default;
         });
}

static Matched matchWith(const Expr &Call, const mpi::Procedure &Called) {
  Matched Made{&Call, &Called};
  Made.Actuals.resize(Called.Parameters.size());
  Made.TakesError = Called.ReturnsError && !Called.IsVariadic;
  std::vector<std::pair<StringRef, const Expr **>> Slots;
  for (auto [Formal, Actual] : llvm::zip_equal(Called.Parameters, Made.Actuals))
    if (!Formal.IsOnlyInC)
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
