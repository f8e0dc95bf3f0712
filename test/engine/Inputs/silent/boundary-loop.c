// The loop is empty unless the partner is null.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void edge(double *u, int ny, int left, int nbc) {
  MPI_Request q;
  MPI_Irecv(u, ny, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &q);
  for (int j = 0; j < nbc; j++)
    u[j] = 0;
  MPI_Wait(&q, MPI_STATUS_IGNORE);
}
