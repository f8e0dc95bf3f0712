// Workers wait here for the commands that the root gives in another file.
// RUN: mpi-tidy %s -- %mpich | count 0
#include <mpi.h>
#include <stdlib.h>

void park_workers(MPI_Comm comm, double *x) {
  int rank, length;
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    return;
  for (;;) {
    MPI_Bcast(&length, 1, MPI_INT, 0, comm);
    if (length < 0) {
      MPI_Finalize();
      exit(0);
    }
    MPI_Allreduce(MPI_IN_PLACE, x, length, MPI_DOUBLE, MPI_SUM, comm);
  }
}
