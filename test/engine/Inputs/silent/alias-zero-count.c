// Correct; should be silent: at each rank one of the two counts is 0.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double u[10] = {0};
  int ns = rank == 0 ? 10 : 0, nr = rank == 1 ? 10 : 0;
  if (rank < 2)
    MPI_Sendrecv(u, ns, MPI_DOUBLE, 1 - rank, 0, u, nr, MPI_DOUBLE, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
