// The receive that each send meets was posted by the call before.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void push(double *a, double *b, MPI_Request *pre) {
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Send(a, 100, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD);
  MPI_Wait(pre, MPI_STATUS_IGNORE);
  MPI_Irecv(b, 100, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD,
            pre);
}
