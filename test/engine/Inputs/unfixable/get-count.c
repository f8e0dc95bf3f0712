// Should warn; the fix must change MPI_Get_count too, or go on a note.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  long v[8] = {0};
  MPI_Status s;
  int n;
  if (rank == 0)
    MPI_Send(v, 4, MPI_INT, 1, 0, MPI_COMM_WORLD);
  else if (rank == 1) {
    MPI_Recv(v, 8, MPI_INT, 0, 0, MPI_COMM_WORLD, &s);
    MPI_Get_count(&s, MPI_INT, &n);
    for (int i = 0; i < n; i++)
      printf("%ld\n", v[i]);
  }
  MPI_Finalize();
  return 0;
}
