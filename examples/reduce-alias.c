// Counts the numbers below 100 by the remainder of their square modulo 4.
// The fault: the root sends and receives the histogram in one buffer.

#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  int bins[4] = {0};
  for (int n = rank; n < 100; n += size)
    bins[n * n % 4]++;
  MPI_Reduce(bins, bins, 4, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);

  if (rank == 0)
    printf("histogram: %d %d %d %d\n", bins[0], bins[1], bins[2], bins[3]);
  MPI_Finalize();
  return 0;
}
