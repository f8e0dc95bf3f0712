// The workers wait for the command in another file.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void stop_workers(void) {
  int rank, cmd = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    MPI_Bcast(&cmd, 1, MPI_INT, 0, MPI_COMM_WORLD);
}
