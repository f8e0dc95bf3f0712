// A function that lost one return to a compile error does not yield the other.
// RUN: not mpi-tidy %s -- %mpich | FileCheck %s --implicit-check-not=warning:
// CHECK: error: 'absent.hpp' file not found
#include <mpi.h>

#include "absent.hpp"

struct Team {
  absent::pointer<MPI_Comm> held;

  MPI_Comm get() const {
    if (held)
      return *held;
    else
      return MPI_COMM_NULL;
  }
};

void meet(const Team &team) { MPI_Barrier(team.get()); }
