// The interface to the models of code that is not in the file: Python's
// builtins, its standard library, NumPy and mpi4py.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_MODELS_H
#define MPITIDY_LIB_FRONTEND_PYTHON_LOWERING_MODELS_H

#include "lib/frontend/python/values/Value.h"

namespace mpitidy::frontend::python {

struct Lowering;

class Models {
public:
  virtual ~Models() = default;

  /// `Module.Name`.
  virtual Value member(Lowering &L, StringRef Module, StringRef Name) const = 0;
  /// Calls the function with that dotted name.
  virtual Value callFunction(Lowering &L, StringRef Name,
                             const Arguments &Given) const = 0;
  /// Nothing if no library's class is known to have that method of `Owner`.
  virtual Maybe callMethod(Lowering &L, const Value &Owner, StringRef Name,
                           const Arguments &Given) const = 0;
  /// Nothing unless `Owner` is a part of a library, an array or a status.
  virtual Maybe attribute(Lowering &L, const Value &Owner,
                          StringRef Name) const = 0;
  /// A property such as `comm.rank`. `Owner` may only be guessed to be a
  /// handle.
  virtual Maybe handleProperty(Lowering &L, const Value &Owner,
                               StringRef Name) const = 0;
  /// An operator or a comparison of which at least one operand is an array.
  virtual Value arrayOperator(Lowering &L, StringRef Op, const Value &Left,
                              const Value &Right) const = 0;
};

} // namespace mpitidy::frontend::python

#endif
