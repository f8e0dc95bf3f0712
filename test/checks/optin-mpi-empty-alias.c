// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: mpi-tidy %s -- %mpich

#include <mpi.h>
#include <stddef.h>

void equal(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the send and receive buffers are equal; with a count of 0 that is legal, but old libraries reject it
  MPI_Allreduce(x, x, 0, MPI_INT, MPI_SUM, comm);
}

void both_null(MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the send and receive buffers are equal
  MPI_Allreduce(NULL, NULL, 0, MPI_INT, MPI_SUM, comm);
}

// Correct code.

void accepted(int *x, int *y, MPI_Comm comm) {
  MPI_Allreduce(x, y, 0, MPI_INT, MPI_SUM, comm);
  MPI_Allreduce(MPI_IN_PLACE, x, 0, MPI_INT, MPI_SUM, comm);
  MPI_Sendrecv(x, 0, MPI_INT, 1, 0, x, 0, MPI_INT, 1, 0, comm, MPI_STATUS_IGNORE);
}
