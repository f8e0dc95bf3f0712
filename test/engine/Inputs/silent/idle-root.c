// Should be silent: the root has no room, and scatters itself a count of 0.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size, mine;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int counts[size], starts[size], all[4 * size];
  for (int p = 0; p < size; p++) {
    counts[p] = p ? 4 : 0;
    starts[p] = 4 * p;
  }
  int *part = malloc((rank ? 4 : 0) * sizeof *part);
  MPI_Scatter(counts, 1, MPI_INT, &mine, 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Scatterv(all, counts, starts, MPI_INT, part, mine, MPI_INT, 0,
               MPI_COMM_WORLD);
  MPI_Finalize();
}
