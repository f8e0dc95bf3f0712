// Should warn and use the complex datatype of the right precision (or not fix):
// 8 complex numbers are meant, not 8 reals.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  float z[2 * 8] = {0}; /* re, im */
  MPI_Bcast(z, 8, MPI_C_DOUBLE_COMPLEX, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
