#include "lib/frontend/python/tables/Dtype.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mpitidy::frontend::python {

using enum ir::TypeKind;

static constexpr Dtype Dtypes[] = {
    {"float64", "d f8 double float float_", Real, 8, "double", "MPI_DOUBLE"},
    {"int64", "l p i8 int int_ intp long", Integer, 8, "int64_t", "MPI_LONG"},
    {"int32", "i i4 intc", Integer, 4, "int", "MPI_INT"},
    {"float32", "f f4 single", Real, 4, "float", "MPI_FLOAT"},
    {"uint8", "B u1 ubyte", Integer, 1, "uint8_t", "MPI_UNSIGNED_CHAR"},
    {"bool", "? b1 bool_", Bool, 1, "_Bool", "MPI_C_BOOL"},
    {"int8", "b i1 byte", Integer, 1, "int8_t", "MPI_SIGNED_CHAR"},
    {"int16", "h i2 short", Integer, 2, "int16_t", "MPI_SHORT"},
    {"uint16", "H u2 ushort", Integer, 2, "uint16_t", "MPI_UNSIGNED_SHORT"},
    {"uint32", "I u4 uintc", Integer, 4, "uint32_t", "MPI_UNSIGNED"},
    {"uint64", "L P u8 uint uintp ulong", Integer, 8, "uint64_t",
     "MPI_UNSIGNED_LONG"},
    // They are equal to the two above, but mpi4py gives them other datatypes.
    {"int64", "q longlong", Integer, 8, "long long", "MPI_LONG_LONG"},
    {"uint64", "Q ulonglong", Integer, 8, "unsigned long long",
     "MPI_UNSIGNED_LONG_LONG"},
    {"complex64", "F c8 csingle", Complex, 8, "_Complex float",
     "MPI_C_FLOAT_COMPLEX"},
    {"complex128", "D c16 cdouble complex complex_", Complex, 16,
     "_Complex double", "MPI_C_DOUBLE_COMPLEX"},
    {"object", "O object_", Owner, 8, "object", ""},
    // Not NumPy's: what the pickling methods are lowered to.
    {"pickled object", "", Integer, 8, "long", "MPI_PICKLE"},
};

const Dtype *findDtype(llvm::StringRef Name) {
  if (!Name.consume_front("<"))
    Name.consume_front("=");
  const Dtype *Found = llvm::find_if(Dtypes, [&](const Dtype &Each) {
    return Each.Name == Name ||
           llvm::is_contained(llvm::split(Each.Synonyms, ' '), Name);
  });
  return Found == std::end(Dtypes) || Name.empty() ? nullptr : Found;
}

const Dtype *promote(const Dtype *A, const Dtype *B) {
  if (!A || !B || !A->isNumeric() || !B->isNumeric())
    return nullptr;
  // Of two that are equal, NumPy takes `long long`, which comes later here.
  if (std::tuple(A->Kind, A->Size, A) < std::tuple(B->Kind, B->Size, B))
    std::swap(A, B);
  if (B->Kind == Bool || (A->Kind == B->Kind && A->isSigned() == B->isSigned()))
    return A;
  // Double precision holds whatever is of a lower kind.
  return A->Name == "float64" || A->Name == "complex128" ? A : nullptr;
}

} // namespace mpitidy::frontend::python
