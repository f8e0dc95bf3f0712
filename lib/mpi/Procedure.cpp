#include "lib/mpi/Procedure.h"

#include "lib/mpi/Row.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <initializer_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

using llvm::StringRef;

namespace mpitidy::mpi {

static constexpr Row local(StringRef Name, StringRef Parameters) {
  return {Name, Parameters, Family::Local};
}
static constexpr Row pointToPoint(StringRef Name, StringRef Parameters) {
  return {Name, Parameters, Family::PointToPoint};
}
static constexpr Row collective(StringRef Name, StringRef Parameters) {
  return {Name, Parameters, Family::Collective, "", Immediate | Init | Large};
}
static constexpr Row oneSided(StringRef Name, StringRef Parameters) {
  return {Name, Parameters, Family::OneSided};
}
static constexpr Row fileAccess(StringRef Name, StringRef Parameters) {
  return {Name, Parameters, Family::FileAccess};
}

// Row.h explains the notation.
constexpr std::initializer_list<Row> Rows = {
#include "lib/mpi/table/Collectives.def"
#include "lib/mpi/table/Communicators.def"
#include "lib/mpi/table/Datatypes.def"
#include "lib/mpi/table/Environment.def"
#include "lib/mpi/table/Files.def"
#include "lib/mpi/table/OneSided.def"
#include "lib/mpi/table/PointToPoint.def"
#include "lib/mpi/table/Tools.def"
};

namespace {

/// Knows every name from the start, but parses a row only when asked for it:
/// a program uses a few dozen of several hundred.
class ProcedureTable {
public:
  ProcedureTable();

  const Procedure *find(StringRef Name);
  [[nodiscard]] std::vector<StringRef> names() const;

private:
  struct Slot {
    const Row *From = nullptr;
    Forms Form = 0;
    StringRef BaseName;
    std::once_flag Once;
    std::unique_ptr<Procedure> Parsed;
  };

  StringRef add(StringRef Name, const Row &From, Forms Form,
                StringRef BaseName);

  llvm::StringMap<Slot> Slots;
};

} // namespace

ProcedureTable::ProcedureTable() {
  for (const Row &From : Rows) {
    const StringRef BaseName = add(From.nameOf(0), From, 0, "");
    for (Forms Form = 1; Form <= From.Derived; ++Form) {
      const Forms Timing = Form & ~Large;
      const bool HasOneTiming = (Timing & (Timing - 1)) == 0;
      if (HasOneTiming && (Form & From.Derived) == Form)
        add(From.nameOf(Form), From, Form, BaseName);
    }
    // Open MPI had persistent collectives as extensions before MPI 4.
    if (From.Kind == Family::Collective)
      add("MPIX_" + From.Name.str() + "_init", From, Init, BaseName);
  }
}

/// Returns the table's own copy of the name.
StringRef ProcedureTable::add(StringRef Name, const Row &From, Forms Form,
                              StringRef BaseName) {
  auto &Added = *Slots.try_emplace(Name).first;
  Added.second.From = &From;
  Added.second.Form = Form;
  Added.second.BaseName = BaseName.empty() ? Added.first() : BaseName;
  return Added.first();
}

const Procedure *ProcedureTable::find(StringRef Name) {
  const auto Found = Slots.find(Name);
  if (Found == Slots.end())
    return nullptr;
  Slot &Wanted = Found->second;
  std::call_once(Wanted.Once, [&] {
    Wanted.Parsed =
        std::make_unique<Procedure>(Wanted.From->expand(Wanted.Form));
    Wanted.Parsed->Name = Name.str();
    Wanted.Parsed->BaseName = Wanted.BaseName;
    if (Name.starts_with("MPIX_"))
      Wanted.Parsed->HasLargeCountForm = false;
  });
  return Wanted.Parsed.get();
}

std::vector<StringRef> ProcedureTable::names() const {
  std::vector<StringRef> Names;
  llvm::append_range(Names, Slots.keys());
  llvm::sort(Names);
  return Names;
}

static ProcedureTable &table() {
  static ProcedureTable Table;
  return Table;
}

std::optional<unsigned> Procedure::find(Role Wanted) const {
  for (const auto &[Place, Candidate] : llvm::enumerate(Parameters))
    if (Candidate.Is == Wanted)
      return Place;
  return std::nullopt;
}

const Procedure *findProcedure(StringRef Name) {
  Name.consume_front("P");
  return Name.starts_with("MPI") ? table().find(Name) : nullptr;
}

static std::string ifKnown(const std::string &Name) {
  return findProcedure(Name) ? Name : "";
}

std::string largeCountForm(StringRef Name) {
  return ifKnown(Name.str() + "_c");
}

std::string replacingForm(StringRef Name) {
  StringRef Suffix = Name.consume_back("_c") ? "_replace_c" : "_replace";
  return ifKnown(Name.str() + Suffix.str());
}

const Procedure *findFreeing(HandleKind Kind) {
  for (const Row &Each : Rows)
    if (Each.Does == Effect::FreeHandle)
      if (const Procedure *Found = table().find(Each.nameOf(0));
          Found->Parameters.front().Handle == Kind)
        return Found;
  return nullptr;
}

std::vector<StringRef> procedureNames() { return table().names(); }

} // namespace mpitidy::mpi
