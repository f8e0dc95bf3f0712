// The program that writes our `mpif.h`, `mpi` and `mpi_f08` from the MPI model.
//
// They declare names and no interfaces. Calls are matched against the model
// itself, so that calls which a compiler would reject can still be checked.

#include "lib/frontend/flang/bindings/Bindings.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

using namespace llvm;
using namespace mpitidy;
using namespace mpitidy::fortran;
using Form = NamedConstant::Form;

static std::string declare(const NamedConstant &Each, bool IsF08) {
  if (Each.Is == Form::Procedure)
    return formatv("external {0}", Each.Name);
  if (Each.Is == Form::Variable)
    return formatv("integer {0}", Each.Name);
  if (Each.Is == Form::Logical)
    return formatv("logical,parameter::{0}=.false.", Each.Name);
  if (IsF08 && Each.Handle != mpi::HandleKind::None)
    return formatv("type({0}),parameter::{1}={0}({2})",
                   mpi::handleType(Each.Handle).Name, Each.Name, Each.Value);
  if (Each.Name == "MPI_DISPLACEMENT_CURRENT")
    return formatv("integer(8),parameter::{0}={1}", Each.Name, Each.Value);
  return formatv("integer,parameter::{0}={1}", Each.Name, Each.Value);
}

/// Writes lines that are valid in both fixed and free source form.
static void writeConstants(raw_ostream &Out, bool IsF08) {
  for (const NamedConstant &Each : namedConstants())
    Out.indent(6) << declare(Each, IsF08) << '\n';
  Out.indent(6) << "real(8),external::MPI_Wtime,MPI_Wtick\n";
  Out.indent(6) << "real(8),external::PMPI_Wtime,PMPI_Wtick\n";
  Out.indent(6) << "integer(8),external::MPI_Aint_add,MPI_Aint_diff\n";
}

static void writeTypes(raw_ostream &Out) {
  std::set<StringRef> Handles;
  for (const mpi::HandleType &Each : mpi::handleTypes())
    Handles.insert(Each.Name);
  Out << "module mpi_f08_types\n"
         "type,bind(c)::MPI_Status\n"
         "integer(4)::count_low,count_high,MPI_SOURCE,MPI_TAG,MPI_ERROR\n"
         "end type\n";
  for (StringRef Each : Handles)
    Out << formatv("type,bind(c)::{0}\ninteger(4)::MPI_VAL\nend type\n", Each);
  for (auto [Symbol, Word] : {std::pair("==", "eq"), std::pair("/=", "ne")}) {
    Out << formatv("interface operator({0})\n", Symbol);
    for (StringRef Each : Handles)
      Out << formatv("elemental logical function {0}_{1}(a,b)\nimport\n"
                     "type({0}),intent(in)::a,b\nend\n",
                     Each, Word);
    Out << "end interface\n";
  }
  Out << "end\n";
}

static void writeModule(raw_ostream &Out, StringRef Name) {
  Out << "module " << Name << "\nuse mpi_f08_types\n";
  writeConstants(Out, Name == "mpi_f08");
  Out << "external MPI_F_sync_reg,MPI_Sizeof\n";
  for (StringRef Each : mpi::procedureNames())
    if (const mpi::Procedure *Known = findFortranProcedure(Each.lower());
        Known && Known->ReturnsError)
      Out << formatv("external {0},P{0}\n", Each);
  Out << "end\n";
}

/// Open MPI's extensions. Which of them a library has is not known, so only the
/// first name is a constant.
static void writeExtensions(raw_ostream &Out) {
  Out.indent(6) << "integer,parameter::OMPI_HAVE_MPI_EXT=1\n";
  for (StringRef Each :
       {"AFFINITY", "CUDA", "FTMPI", "PCOLLREQ", "ROCM", "SHORTFLOAT"})
    Out.indent(6) << "integer OMPI_HAVE_MPI_EXT_" << Each << '\n';
}

int main(int Argc, const char **Argv) {
  if (Argc != 2)
    return 2;
  auto Write = [&](StringRef Name, function_ref<void(raw_ostream &)> Fill) {
    ExitOnError()(
        writeToOutput((Argv[1] + ("/" + Name)).str(), [&](raw_ostream &Out) {
          Fill(Out);
          return Error::success();
        }));
  };
  Write("mpi_f08_types.f90", writeTypes);
  Write("mpi.f90", [](raw_ostream &Out) { writeModule(Out, "mpi"); });
  Write("mpi_f08.f90", [](raw_ostream &Out) { writeModule(Out, "mpi_f08"); });
  for (StringRef Name : {"mpi_ext", "mpi_f08_ext"})
    Write((Name + ".f90").str(), [&](raw_ostream &Out) {
      Out << "module " << Name << '\n';
      writeExtensions(Out);
      Out << "end\n";
    });
  Write("mpif-ext.h", writeExtensions);
  Write("mpif.h", [](raw_ostream &Out) { writeConstants(Out, false); });
}
