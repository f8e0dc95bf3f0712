// Two ranks read the same number; one loops over it and the other tests it.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int n = 0;
  double x = 0;
  FILE *f = fopen("in", "r");
  if (rank == 0) {
    fscanf(f, "%d", &n);
    for (int i = 0; i < n; i++)
      MPI_Send(&x, 1, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD);
    MPI_Send(&n, 1, MPI_INT, 1, 1, MPI_COMM_WORLD);
  } else if (rank == 1) {
    fscanf(f, "%d", &n);
    if (n > 0)
      for (int i = 0; i < n; i++)
        MPI_Recv(&x, 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&n, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
