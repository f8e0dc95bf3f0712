// What the programs that %programs runs have in common.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

#define START                                                                  \
  int rank, size, x[16] = {0}, y[16] = {0};                                    \
  MPI_Init(0, 0);                                                              \
  MPI_Comm_rank(WORLD, &rank);                                                 \
  MPI_Comm_size(WORLD, &size)

#define START_WITH(processes)                                                  \
  START;                                                                       \
  if (size != (processes))                                                     \
  MPI_Abort(WORLD, 1)
