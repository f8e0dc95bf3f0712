#include <mpi.h>

void sendOne(void) {
  double x = 1;
  MPI_Send(&x, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
}
