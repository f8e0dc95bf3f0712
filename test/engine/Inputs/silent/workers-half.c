// The root takes part in another file.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void step(double *x) {
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0)
    return;
  MPI_Reduce(x, NULL, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
}
