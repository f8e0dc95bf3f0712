// Only the workers call it, although it tests the rank.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void report(double *x) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1)
    puts("first worker reports");
  MPI_Gather(x, 4, MPI_DOUBLE, NULL, 0, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}
