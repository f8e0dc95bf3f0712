// Should warn, as it does for n*m*sizeof(double): the count is in bytes.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void bcast(double *x, int n, int m) {
  MPI_Bcast(x, sizeof(double) * n * m, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Finalize();
  return 0;
}
