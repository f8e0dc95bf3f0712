// The names that gfortran gives the linker.

#ifndef MPITIDY_LIB_FRONTEND_FLANG_READER_SYMBOLS_H
#define MPITIDY_LIB_FRONTEND_FLANG_READER_SYMBOLS_H

#include "lib/frontend/flang/reader/Flang.h"
#include "lib/ir/Module.h"

namespace mpitidy::fortran {

/// The symbol of a procedure, a common block, or an object with static storage.
ir::LinkName symbolOf(const semantics::Symbol &Named);
/// The symbol of the procedure or the main program that has this scope.
ir::LinkName symbolOf(const semantics::Scope &Own);
/// The symbol that stands for all that a call through the binding may run.
std::string symbolOfBinding(const semantics::Symbol &Bound);

} // namespace mpitidy::fortran

#endif
