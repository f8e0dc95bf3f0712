// The worker's function never runs as the root.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static void worker(void) {
  int rank, k;
  double x = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1)
    puts("hi");
  MPI_Recv(&k, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Gather(&x, 1, MPI_DOUBLE, NULL, 0, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double all[64];
  if (rank == 0) {
    for (int i = 1; i < size; i++)
      MPI_Send(&i, 1, MPI_INT, i, 0, MPI_COMM_WORLD);
    MPI_Gather(MPI_IN_PLACE, 0, MPI_DOUBLE, all, 1, MPI_DOUBLE, 0,
               MPI_COMM_WORLD);
  } else
    worker();
  MPI_Finalize();
  return 0;
}
