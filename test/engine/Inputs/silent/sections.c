// The send and the receive run side by side.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void f(double *a, double *b) {
  int r, s;
  MPI_Comm_rank(MPI_COMM_WORLD, &r);
  MPI_Comm_size(MPI_COMM_WORLD, &s);
#pragma omp parallel sections num_threads(2)
  {
#pragma omp section
    MPI_Send(a, 100, MPI_DOUBLE, (r + 1) % s, 0, MPI_COMM_WORLD);
#pragma omp section
    MPI_Recv(b, 100, MPI_DOUBLE, (r + s - 1) % s, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
}
