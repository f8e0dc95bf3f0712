// Should warn with no automatic fix: a 3D grid is meant (ndims is used
// elsewhere, direction 2 is shifted).
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int ndims = 3;
  int dims[2] = {0, 0}, periods[2] = {1, 1}, lo, hi;
  MPI_Comm cart;
  MPI_Dims_create(size, ndims, dims);
  MPI_Cart_create(MPI_COMM_WORLD, ndims, dims, periods, 0, &cart);
  MPI_Cart_shift(cart, 2, 1, &lo, &hi);
  MPI_Finalize();
  return 0;
}
