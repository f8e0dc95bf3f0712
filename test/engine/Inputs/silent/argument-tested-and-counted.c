// One rank tests an argument, and the other loops up to it.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
static void master(char **argv) {
  double x = 0;
  if (atoi(argv[1]) > 0)
    MPI_Bcast(&x, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
}
static void worker(char **argv) {
  double x = 0;
  int n = atoi(argv[1]);
  for (int i = 0; i < n && i < 1; i++)
    MPI_Bcast(&x, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
}
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0)
    master(argv);
  else
    worker(argv);
  MPI_Finalize();
  return 0;
}
