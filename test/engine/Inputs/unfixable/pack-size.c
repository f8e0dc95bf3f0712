// Should warn; the fix must change MPI_Pack_size too, or go on a note.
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
  int sz, pos = 0;
  MPI_Pack_size(4, MPI_FLOAT, MPI_COMM_WORLD, &sz);
  char *b = malloc(sz);
  MPI_Pack(x, 4, MPI_FLOAT, b, sz, &pos, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
