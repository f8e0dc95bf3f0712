// An open that fails makes no file.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void await_file(const char *name, double *x, int n) {
  MPI_File fh;
  while (MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_RDONLY, MPI_INFO_NULL,
                       &fh) != MPI_SUCCESS)
    sleep(1);
  MPI_File_read_all(fh, x, n, MPI_DOUBLE, MPI_STATUS_IGNORE);
  MPI_File_close(&fh);
}
