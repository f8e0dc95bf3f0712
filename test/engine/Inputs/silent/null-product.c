// Should be silent: for every usable input the count is 0 when the pointer is
// null.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int n = atoi(argv[1]), m = atoi(argv[2]);
  double *a = NULL;
  if (n > 0)
    a = malloc(n * m * sizeof(double));
  MPI_Bcast(a, n * m, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
