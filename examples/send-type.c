// Sends temperature readings from rank 1 to rank 0, which prints their mean.
// The fault: the readings are doubles, and are sent as MPI_INT.

#include <mpi.h>
#include <stdio.h>

enum { READINGS = 4, TAG = 7 };

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  if (rank == 1) {
    double readings[READINGS] = {18.5, 21.0, 23.5, 19.0};
    MPI_Send(readings, READINGS, MPI_INT, 0, TAG, MPI_COMM_WORLD);
  } else if (rank == 0) {
    double received[READINGS] = {0}, sum = 0;
    MPI_Recv(received, READINGS, MPI_DOUBLE, 1, TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    for (int i = 0; i < READINGS; i++)
      sum += received[i];
    printf("mean temperature: %g\n", sum / READINGS);
  }
  MPI_Finalize();
  return 0;
}
