// Should warn: the receive displacements are summed from the send counts.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int *sc = malloc(4 * size), *rc = malloc(4 * size), *sd = malloc(4 * size),
      *rd = malloc(4 * size);
  for (int i = 0; i < size; i++)
    sc[i] = i + 1;
  MPI_Alltoall(sc, 1, MPI_INT, rc, 1, MPI_INT, MPI_COMM_WORLD);
  sd[0] = rd[0] = 0;
  int ts = sc[0], tr = rc[0];
  for (int i = 1; i < size; i++) {
    sd[i] = sd[i - 1] + sc[i - 1];
    rd[i] = rd[i - 1] + sc[i - 1];
    ts += sc[i];
    tr += rc[i];
  }
  double *s = malloc(8 * ts), *r = malloc(8 * tr);
  MPI_Alltoallv(s, sc, sd, MPI_DOUBLE, r, rc, rd, MPI_DOUBLE, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
