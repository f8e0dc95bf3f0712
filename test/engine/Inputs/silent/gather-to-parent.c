// The communicator may have a remote group, which holds the root.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void report(MPI_Comm parent, double *x) {
  int rank;
  MPI_Comm_rank(parent, &rank);
  if (rank == 0)
    puts("reporting");
  MPI_Gather(x, 4, MPI_DOUBLE, NULL, 0, MPI_DOUBLE, 0, parent);
}
