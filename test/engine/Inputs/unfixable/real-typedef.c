// Should warn, with no automatic fix: MPI_FLOAT breaks the -DDOUBLE build.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef DOUBLE
typedef double real;
#else
typedef float real;
#endif
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  real x[4] = {0};
  MPI_Bcast(x, 4, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
