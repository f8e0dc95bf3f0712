// Should warn, with no automatic fix to {0,2,5}: rows are 8 apart, so 24 should
// be 16.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int c[3] = {2, 3, 4}, d[3] = {0, 8, 24};
  double g[24], l[4];
  MPI_Gatherv(l, c[rank], MPI_DOUBLE, g, c, d, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  if (!rank)
    for (int r = 0; r < 3; r++)
      for (int j = 0; j < c[r]; j++)
        printf("%g\n", g[8 * r + j]);
  MPI_Finalize();
  return 0;
}
