#include "lib/frontend/python/names/Wildcards.h"

#include "lib/frontend/python/tables/Dtype.h"
#include "lib/frontend/python/tables/Methods.h"
#include "lib/mpi/Constant.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mpitidy::frontend::python {

using llvm::StringRef;

/// Each module with those of its names that are modelled in any of them.
static constexpr std::pair<StringRef, StringRef> Exports[] = {
    {"array", "array"},
    {"cmath", "cos exp log log10 pi sin sqrt tan tanh"},
    {"collections", ""},
    {"copy", "copy"},
    {"functools", ""},
    {"itertools", "accumulate repeat"},
    {"math", "ceil cos exp floor log log10 log2 pi prod sin sqrt tan tanh"},
    {"matplotlib.pyplot", ""},
    {"mpi4py", "MPI"},
    {"mpi4py.MPI",
     "Alloc_mem Attach_buffer BOOL Compute_dims F_COMPLEX F_DOUBLE "
     "F_DOUBLE_COMPLEX F_FLOAT F_INT Finalize Get_address Get_library_version "
     "Get_processor_name Get_version INT_INT Info Init Init_thread "
     "Is_finalized Is_initialized Is_thread_main ORDER_F Query_thread "
     "SIGNED_INT SIGNED_LONG SIGNED_SHORT SINT16_T SINT32_T SINT64_T SINT8_T "
     "Status TWOINT UNSIGNED_INT Wtick Wtime get_vendor"},
    {"numpy",
     "allclose append arange array array_equal array_split asarray "
     "ascontiguousarray asfortranarray bool_ byte cdouble ceil column_stack "
     "complex_ complexfloating concatenate copy copyto cos csingle cumsum dot "
     "double dtype empty empty_like exp eye float_ floating floor fromfile "
     "fromiter full full_like hstack identity insert int_ intc integer intp "
     "iscomplexobj isrealobj issubdtype linalg linspace loadtxt log log10 log2 "
     "longlong mean ndarray newaxis object_ ones ones_like pi prod random "
     "ravel repeat reshape s_ savetxt short sin single split sqrt stack std "
     "sum tan tanh tile transpose ubyte uint uintc uintp ulonglong ushort "
     "vstack zeros zeros_like"},
    {"numpy.fft", ""},
    {"numpy.linalg", "norm"},
    {"numpy.random",
     "RandomState default_rng exponential normal rand randint randn random "
     "random_sample standard_normal uniform"},
    {"os", ""},
    {"os.path", "split"},
    {"random", "randint random uniform"},
    {"scipy", "linalg log log10 log2 random sqrt"},
    {"scipy.linalg", "norm"},
    {"sys", "argv exit"},
    {"time", "perf_counter time"},
    {"typing", ""}};

static const StringRef *namesIn(StringRef Module) {
  for (const auto &Each : Exports)
    if (Each.first == Module)
      return &Each.second;
  return nullptr;
}

bool exports(StringRef Module, StringRef Name) {
  if (Module == "mpi4py.MPI" &&
      (kindOfClass(Name) != mpi::HandleKind::None ||
       (Name.upper() == Name && mpi::findConstant(("MPI_" + Name).str()))))
    return true;
  // Such as `float32`; `bool` and `object` are Python's.
  if (const Dtype *Type = findDtype(Name); Module == "numpy" && Type &&
                                           Type->Name == Name &&
                                           llvm::isDigit(Name.back()))
    return true;
  const StringRef *Names = namesIn(Module);
  return Names && llvm::is_contained(llvm::split(*Names, ' '), Name);
}

bool mayExport(StringRef Module, StringRef Name) {
  // Any module may well define `INT` or `zeros`, but not these.
  return !namesIn(Module) && Name != "MPI" && !Name.starts_with("COMM_");
}

} // namespace mpitidy::frontend::python
