// mpi-reduction-op: an operation that the datatype does not have.

#include "checks/support/api/Check.h"
#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"
#include "lib/mpi/Reduction.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;

static void suggestRepair(Fault &Found, const Argument &Op,
                          const Footprint &Data) {
  const mpi::Constant &Basic = *Data.Type->Basic;
  const ir::Type *Element = Data.Memory.Element;
  if (const mpi::Constant *Meant = mpi::counterpartOf(*Op.Holds.Named, Basic)) {
    Found.fix(formatv("use {0}", Meant->Name), replace(Op, Meant->Name.str()));
  } else if (Basic.Size == 1 && Element && Element->isByte() &&
             !Element->HasFixedPrecision && Data.Type->Predefined) {
    const mpi::Constant &New =
        *mpi::datatypeFor(Element->Signed ? "signed char" : "unsigned char");
    if (mpi::isReductionDefined(*Op.Holds.Named, New))
      Found
          .fix(formatv("use {0}", New.Name),
               replace(*Data.TypeHandle, New.Name.str()))
          .Repair.NewDatatype = &New;
  }
}

void checkReductionOp(const MpiCall &Call, Reporter &Report) {
  const Argument *Op = Call.argument(mpi::Role::Op);
  const auto *Data =
      llvm::find_if(Call.footprints(), [](const Footprint &Each) {
        return Each.Matters != Significance::None;
      });
  if (!Op || Data == Call.footprints().end())
    return;
  const mpi::Constant *Named = Op->Holds.Named;
  bool IsOneSided = Call.Called.Kind == mpi::Family::OneSided;
  if (!Named) {
    if (IsOneSided && Call.kindOf(Op->Holds) == mpi::HandleKind::Op)
      Report.warn(
          Call, *Op,
          formatv("{0} takes only predefined operations", Call.Called.Name));
    return;
  }
  if (Named->Handle != mpi::HandleKind::Op ||
      Named->Means == mpi::Meaning::Null)
    return;
  const Datatype *Type = Data->Type;
  if (!IsOneSided && mpi::isOneSidedOnly(*Named)) {
    Report.warn(Call, *Op,
                formatv("{0} is only for one-sided calls", Named->Name));
  } else if (Type && Type->Constructor && !IsOneSided) {
    Report
        .warn(Call, *Op,
              formatv("{0} is defined only on predefined datatypes, and this "
                      "one is derived",
                      Named->Name))
        .note(Type->Constructor->Where, "the datatype is built here");
  } else if (Type && Type->Basic &&
             !mpi::isReductionDefined(*Named, *Type->Basic)) {
    Fault &Found = Report.warn(
        Call, *Op,
        formatv("{0} is not defined on {1}{2}", Named->Name, Type->Basic->Name,
                mpi::isReductionTolerated(*Named, *Type->Basic)
                    ? ", although some libraries allow it"
                    : ""));
    noteOrigin(Found, *Op, "the operation");
    noteOrigin(Found, *Data->TypeHandle, "the datatype");
    suggestRepair(Found, *Op, *Data);
  }
}

} // namespace mpitidy::checks
