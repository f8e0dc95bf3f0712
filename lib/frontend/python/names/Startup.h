// Who initializes and finalizes MPI, in a script that calls `MPI.Init`.

#ifndef MPITIDY_LIB_FRONTEND_PYTHON_NAMES_STARTUP_H
#define MPITIDY_LIB_FRONTEND_PYTHON_NAMES_STARTUP_H

#include "lib/frontend/python/names/NameTable.h"

namespace mpitidy::frontend::python {

struct Startup {
  enum class By : std::uint8_t {
    /// The script leaves it to mpi4py, or something out of view has a say.
    Anyone,
    /// mpi4py does, although the script calls `MPI.Init` too.
    Import,
    /// `mpi4py.rc` leaves both to the script.
    Script,
  };

  By Is = By::Anyone;
  /// The statement that imports `mpi4py.MPI`.
  const Tree *Import = nullptr;
};

Startup findStartup(const NameTable &Text);

} // namespace mpitidy::frontend::python

#endif
