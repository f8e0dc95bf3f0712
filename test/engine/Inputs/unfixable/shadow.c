// Should warn; the fix must not compare the inner 'rank' with itself.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double x[4] = {0};
  for (int rank = 0; rank < size; rank++)
    MPI_Reduce(x, x, 4, MPI_DOUBLE, MPI_SUM, rank, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
