// Should warn, with no automatic fix: the file view and offsets stay in floats.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double x[8] = {0};
  MPI_File f;
  MPI_File_open(MPI_COMM_WORLD, "o", MPI_MODE_WRONLY | MPI_MODE_CREATE,
                MPI_INFO_NULL, &f);
  MPI_File_set_view(f, rank * 8 * sizeof(float), MPI_FLOAT, MPI_FLOAT, "native",
                    MPI_INFO_NULL);
  MPI_File_write_all(f, x, 8, MPI_FLOAT, MPI_STATUS_IGNORE);
  MPI_Finalize();
  return 0;
}
