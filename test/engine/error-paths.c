// What is left behind on the way out of an error draws no warning of its own.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>

int is_wrong(int step);

int returns_from_a_long_loop(int steps) {
  for (int step = 0; step < steps; step++) {
    MPI_Datatype row;
    MPI_Type_contiguous(step + 1, MPI_INT, &row);
    if (is_wrong(step))
      return 1;
    MPI_Type_free(&row);
  }
  return 0;
}

int is_meant_to_fail(MPI_Comm comm) {
  MPI_Comm copy;
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  return MPI_Comm_dup(comm, &copy) == MPI_SUCCESS;
}

void is_used_and_lost(MPI_Comm comm) {
  MPI_Comm copy;
  MPI_Comm_dup(comm, &copy);
  // CHECK: :[[@LINE-1]]:3: warning: the communicator 'copy' is never freed
  MPI_Barrier(copy);
}

void is_freed_at_the_second_try(int *cell) {
  MPI_Win window;
  MPI_Win_create(cell, sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
  MPI_Win_free(&window);
  // CHECK: :[[@LINE-1]]:3: warning: MPI_Win_free is called while MPI_Win_lock
  MPI_Win_unlock(0, window);
  MPI_Win_free(&window);
}
