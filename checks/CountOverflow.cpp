// optin-mpi-count-overflow: a 64-bit size narrowed to an `int` count.

#include "checks/support/api/Check.h"
#include "checks/support/edits/Editing.h"
#include "checks/support/messages/Wording.h"

namespace mpitidy::checks {

using namespace engine;
using llvm::formatv;
using mpi::Role;

static bool mayOverflow(const MpiCall &Call, const Operand &Given) {
  Integer Number = Given.Holds.number();
  return Number.has(Narrowed) &&
         Call.range(Number).High > std::numeric_limits<int>::max();
}

/// The large-count form helps only if the value is narrowed at the call, and if
/// no array argument needs a wider type.
static ir::Edits useLargeCountForm(const MpiCall &Call,
                                   const ir::Syntax &Syntax) {
  if (Call.unit().MpiVersion < 4 || !Call.Called.HasLargeCountForm)
    return {};
  std::string Name = mpi::largeCountForm(Call.Site.Name);
  const mpi::Procedure &Large = *mpi::findProcedure(Name);
  ir::Edits Edits{{Call.Site.NameWhere, Name}};
  for (auto [Each, Wider] : llvm::zip(Call.arguments(), Large.Parameters)) {
    if (Each.Formal->Entries != Wider.Entries)
      return {};
    if (!mayOverflow(Call, Each))
      continue;
    const ir::Node &Wide = Each.Source->unconverted();
    if (Wide.Ty->Size <= Each.Source->Ty->Size ||
        (!Each.Source->Implicit &&
         !append(Edits, replace(Each, Syntax.text(Wide.Where)))))
      return {};
  }
  return Edits;
}

void checkCountOverflow(const MpiCall &Call, Reporter &Report) {
  for (const Argument &Each : Call.arguments()) {
    Role Is = Each.Formal->Is;
    if (Each.Matters == Significance::None || Each.Formal->IsWide)
      continue;
    std::vector<Operand> Values;
    if (Is == Role::Count || Is == Role::BlockLength || Is == Role::Bytes ||
        (Is == Role::Length && Call.Called.HasLargeCountForm))
      Values.push_back(Each);
    else if (Is == Role::Counts || Is == Role::Displacements ||
             Is == Role::BlockLengths)
      Values = Call.entries(Each);
    for (const Operand &Given : Values) {
      if (!mayOverflow(Call, Given))
        continue;
      Fault &Found =
          Report.warn(Call, Each,
                      formatv("{0} is narrowed from 64 bits to 'int' and "
                              "overflows beyond 2147483647",
                              describe(Each)));
      noteOrigin(Found, Given, "the value");
      Found.fix("use the large-count form",
                useLargeCountForm(Call, Report.Syntax),
                FixEffect::KeepsMessages);
      return;
    }
  }
}

} // namespace mpitidy::checks
