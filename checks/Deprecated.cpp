// mpi-deprecated: procedures and constants that the standard has retired.

#include "checks/support/api/Check.h"

namespace mpitidy::checks {

using llvm::formatv;

/// Common libraries lack the replacements for what is deprecated from this
/// version on.
constexpr llvm::StringRef FirstIgnoredVersion = "4.0";

static void report(llvm::StringRef Name, const mpi::Retirement &Retired,
                   ir::Range Where, ir::Range NameWhere, Reporter &Report) {
  if (!Retired || (Retired.RemovedIn.empty() &&
                   Retired.DeprecatedIn >= FirstIgnoredVersion))
    return;
  std::string Message =
      Retired.RemovedIn.empty()
          ? formatv("{0} is deprecated since MPI {1}", Name,
                    Retired.DeprecatedIn)
                .str()
          : formatv("{0} was removed in MPI {1}", Name, Retired.RemovedIn)
                .str();
  if (!Retired.Replacement.empty())
    Message += formatv("; use {0}", Retired.Replacement);
  Fault &Found = Report.warn(Where, Message);
  if (Retired.RenameSuffices &&
      Name.equals_insensitive(Report.Syntax.text(NameWhere)))
    Found.fix(formatv("use {0}", Retired.Replacement),
              {{NameWhere, Retired.Replacement.str()}},
              FixEffect::KeepsMessages);
}

void checkDeprecated(const ir::Module &Unit, Reporter &Report) {
  for (const ir::CxxBindingUse &Each : Unit.CxxBindingUses)
    report(Each.Name, mpi::CxxBindings, Each.Where, {}, Report);
  for (const ir::Node &Each : Unit.nodes()) {
    if (Each.Owner && Each.Owner->IsImported)
      continue;
    if (Each.is(ir::NodeKind::MpiCall)) {
      // A wrapper may have the old name and make the new call.
      if (const mpi::Procedure *Called = mpi::findProcedure(Each.Name);
          Called && !Each.CallsWrapper)
        report(Called->Name, Called->Retired, Each.Where, Each.NameWhere,
               Report);
    } else if (Each.is(ir::NodeKind::MpiConstant)) {
      if (const mpi::Constant *Named = mpi::findConstant(Each.Name))
        report(Named->Name, Named->Retired, Each.Where, Each.Where, Report);
    }
  }
}

} // namespace mpitidy::checks
