// Should warn: rows are allocated one by one but sent
// as one block.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int n = 100;
  double **A = malloc(n * sizeof(double *));
  for (int i = 0; i < n; i++)
    A[i] = malloc(n * sizeof(double));
  MPI_Bcast(&A[0][0], n * n, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
