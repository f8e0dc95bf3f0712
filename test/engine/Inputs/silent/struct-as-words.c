// Should be silent: the count makes up for the datatype, and the struct is
// copied whole.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  struct H {
    int n;
    char name[12];
  } h[3] = {0};
  MPI_Bcast(h, 3 * sizeof(struct H) / sizeof(int), MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
