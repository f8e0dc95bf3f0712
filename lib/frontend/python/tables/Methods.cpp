#include "lib/frontend/python/tables/Methods.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;
using mpi::HandleKind;

namespace {

struct Table {
  Table() {
#define METHOD(Of, Name, Procedure, Parameters)                                \
  addForms(HandleKind::Of, Name, Procedure, Parameters);
#include "lib/frontend/python/tables/Methods.def"
  }

  void add(const std::string &Name, const std::string &Procedure, Method Made) {
    Made.Calls = mpi::findProcedure("MPI_" + Procedure);
    if (!Made.Calls)
      return;
    if (Made.Calls->Runs != mpi::Mode::Blocking)
      std::erase_if(Made.Parameters,
                    [](const auto &Each) { return Each.Name == "status"; });
    if (Made.Calls->Runs == mpi::Mode::Persistent && Made.Calls->IsCollective)
      Made.Parameters.push_back({"info", "info", "INFO_NULL"});
    Names.try_emplace(Made.Calls->Name, Name);
    ByName[Name].push_back(std::move(Made));
  }

  void addForms(HandleKind Of, StringRef Name, StringRef Procedure,
                StringRef Parameters) {
    Method Made{Of};
    for (StringRef Word : llvm::split(Parameters, ' ')) {
      auto [Both, Default] = Word.split('=');
      auto [Own, InC] = Both.split(':');
      if (!Word.empty())
        Made.Parameters.push_back({Own, InC.empty() ? Own : InC, Default});
    }
    add(Name.str(), Procedure.str(), Made);
    if (mpi::findProcedure(("MPI_" + Procedure).str())->Transfers.empty() &&
        Name != "Barrier")
      return;
    std::string Lower = Name.lower();
    if (Of == HandleKind::File) {
      add("I" + Lower, "File_i" + Lower, Made);
    } else if (Of == HandleKind::Window) {
      add("R" + Lower, "R" + Lower, Made);
    } else {
      add("I" + Lower, "I" + Lower, Made);
      add(Name.str() + "_init", Name.str() + "_init", Made);
    }
  }

  llvm::StringMap<std::vector<Method>> ByName;
  llvm::StringMap<std::string> Names;
};

} // namespace

static const Table &table() {
  static const Table Made;
  return Made;
}

const Method *findMethod(HandleKind Of, StringRef Name) {
  auto Found = table().ByName.find(Name);
  if (Found != table().ByName.end())
    for (const Method &Each : Found->second)
      if (Each.Of == Of)
        return &Each;
  return nullptr;
}

const Method *findPickling(HandleKind Of, StringRef Name) {
  static constexpr StringRef Names[] = {
      "send",    "bsend",   "ssend",     "isend",   "ibsend", "issend",
      "recv",    "irecv",   "sendrecv",  "probe",   "iprobe", "barrier",
      "bcast",   "gather",  "allgather", "scatter", "reduce", "allreduce",
      "scan",    "exscan",  "alltoall",  "wait",    "test",   "waitall",
      "testall", "waitany", "testany",   "cancel"};
  if (!llvm::is_contained(Names, Name) ||
      (Of != HandleKind::Comm && Of != HandleKind::Request))
    return nullptr;
  return findMethod(Of, Name.take_front().upper() + Name.drop_front().str());
}

bool isMethodName(StringRef Name) {
  return table().ByName.contains(Name) || findPickling(HandleKind::Comm, Name);
}

std::string methodName(StringRef Procedure) {
  auto Found = table().Names.find(Procedure);
  return Found == table().Names.end() ? Procedure.str() : Found->second;
}

HandleKind kindOfClass(StringRef Name) {
  return llvm::StringSwitch<HandleKind>(Name)
      .Cases({"Comm", "Intracomm", "Intercomm", "Cartcomm"}, HandleKind::Comm)
      .Cases({"Request", "Prequest"}, HandleKind::Request)
      .Case("Datatype", HandleKind::Datatype)
      .Case("Group", HandleKind::Group)
      .Case("Op", HandleKind::Op)
      .Case("Win", HandleKind::Window)
      .Case("File", HandleKind::File)
      .Default(HandleKind::None);
}

} // namespace mpitidy::frontend::python
