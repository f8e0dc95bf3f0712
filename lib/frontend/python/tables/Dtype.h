// The element types of NumPy and of `array`, as on 64-bit Linux.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_TABLES_DTYPE_H
#define MPITIDY_LIB_FRONTEND_PYTHON_TABLES_DTYPE_H

#include "lib/ir/Type.h"

#include "llvm/ADT/StringRef.h"

namespace mpitidy::frontend::python {

struct Dtype {
  llvm::StringRef Name;
  /// The dtype's other names and codes, with spaces between.
  llvm::StringRef Synonyms;
  ir::TypeKind Kind = ir::TypeKind::Opaque;
  std::int64_t Size = 0;
  llvm::StringRef CType;
  /// The datatype that mpi4py infers; empty for objects and records.
  llvm::StringRef Datatype;
  const ir::Type *Record = nullptr;

  [[nodiscard]] bool isNumeric() const { return !Datatype.empty(); }

  [[nodiscard]] bool isSigned() const { return Name.starts_with("int"); }
  [[nodiscard]] bool isIntegral() const {
    return Kind == ir::TypeKind::Integer || Kind == ir::TypeKind::Bool;
  }
};

/// By name, by code or by the name of a Python type; null for any other.
const Dtype *findDtype(llvm::StringRef Name);
/// The type of a sum of two arrays; null where that is not modelled.
const Dtype *promote(const Dtype *A, const Dtype *B);

} // namespace mpitidy::frontend::python

#endif
