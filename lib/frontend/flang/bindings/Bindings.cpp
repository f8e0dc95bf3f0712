#include "lib/frontend/flang/bindings/Bindings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ErrorHandling.h"

namespace mpitidy::fortran {

using llvm::StringRef;
using Form = NamedConstant::Form;

/// Handles are numbered from here, far from any rank, tag or count.
constexpr std::int64_t FirstHandle = 0x7A000000;

/// Where a library may choose the value, it is MPICH's.
constexpr NamedConstant Valued[] = {
#include "lib/frontend/flang/bindings/Constants.def"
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
    std::vector<NamedConstant> Made(std::begin(Valued), std::end(Valued));
    for (const mpi::Constant &Each : mpi::constants())
      if (llvm::none_of(Valued, [&](const NamedConstant &Own) {
            return Own.Name == Each.Name;
          }))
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
  // With other digits it may be a datatype that only some libraries have.
  auto Digits = [](StringRef Text) {
    return llvm::filter_to_vector(Text, llvm::isDigit);
  };
  std::vector<StringRef> Found;
  for (unsigned Slips = 1; Slips <= 2 && Found.empty(); ++Slips)
    for (const NamedConstant &Each : namedConstants())
      if (Name.edit_distance_insensitive(Each.Name) == Slips &&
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

StringRef handleTypeName(mpi::HandleKind Kind) {
  switch (Kind) {
  case mpi::HandleKind::None:
    return "";
  case mpi::HandleKind::Comm:
    return "MPI_Comm";
  case mpi::HandleKind::Datatype:
    return "MPI_Datatype";
  case mpi::HandleKind::Op:
    return "MPI_Op";
  case mpi::HandleKind::Group:
    return "MPI_Group";
  case mpi::HandleKind::Request:
    return "MPI_Request";
  case mpi::HandleKind::Window:
    return "MPI_Win";
  case mpi::HandleKind::File:
    return "MPI_File";
  case mpi::HandleKind::Info:
    return "MPI_Info";
  case mpi::HandleKind::Errhandler:
    return "MPI_Errhandler";
  case mpi::HandleKind::Message:
    return "MPI_Message";
  case mpi::HandleKind::Session:
    return "MPI_Session";
  }
  llvm_unreachable("unknown kind of handle");
}

} // namespace mpitidy::fortran
