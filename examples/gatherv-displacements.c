// Gathers the first ten squares from three processes that have 1, 3 and 6.
// The fault: the displacements repeat the counts in place of summing them.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  int first = rank == 0 ? 1 : rank == 1 ? 2 : 5;
  int count = rank == 0 ? 1 : rank == 1 ? 3 : 6;
  int *mine = malloc(count * sizeof(int));
  for (int i = 0; i < count; i++)
    mine[i] = (first + i) * (first + i);

  int *squares = NULL, *counts = NULL, *displs = NULL;
  if (rank == 0) {
    squares = malloc(10 * sizeof(int));
    counts = malloc(size * sizeof(int));
    displs = malloc(size * sizeof(int));
    counts[0] = 1;
    counts[1] = 3;
    counts[2] = 6;
    displs[0] = 1;
    displs[1] = 3;
    displs[2] = 6;
  }
  MPI_Gatherv(mine, count, MPI_INT, squares, counts, displs, MPI_INT, 0,
              MPI_COMM_WORLD);

  if (rank == 0) {
    printf("squares:");
    for (int i = 0; i < 10; i++)
      printf(" %d", squares[i]);
    printf("\n");
  }
  free(displs);
  free(counts);
  free(squares);
  free(mine);
  MPI_Finalize();
  return 0;
}
