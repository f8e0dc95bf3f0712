// The IR types of one Python file.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_TYPES_H
#define MPITIDY_LIB_FRONTEND_PYTHON_EMISSION_TYPES_H

#include "lib/frontend/python/tables/Dtype.h"
#include "lib/ir/Builder.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace mpitidy::frontend::python {

/// Makes each type once, so every type is its own canonical one.
class PythonTypes : public ir::TypeTable {
public:
  explicit PythonTypes(ir::Module &Into);

  /// The type of an array's elements; `Nothing` for a null dtype.
  const ir::Type *of(const Dtype *Elements);
  /// The type of an object such as a `list`, whose elements are elsewhere.
  const ir::Type &builtinClass(llvm::StringRef Name);
  /// A structured dtype. Its name must tell its layout.
  const Dtype &record(llvm::StringRef Name, std::int64_t Size,
                      std::vector<ir::Field> Fields);

  const ir::Type *const Pointer;
  const ir::Type *const Handle;
  const ir::Type *const Status;

private:
  llvm::DenseMap<const Dtype *, const ir::Type *> ElementTypes;
  llvm::StringMap<const ir::Type *> Classes;
  llvm::StringMap<Dtype> Records;
};

} // namespace mpitidy::frontend::python

#endif
