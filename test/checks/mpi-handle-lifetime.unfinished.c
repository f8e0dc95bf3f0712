// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

void used_too_early(void) {
  MPI_Comm copy;
  MPI_Request request;
  MPI_Comm_idup(WORLD, &copy, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the communicator 'copy' is used before its MPI_Comm_idup is completed
  MPI_Barrier(copy);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void awaited(void) {
  MPI_Comm copy;
  MPI_Request request;
  MPI_Comm_idup(WORLD, &copy, &request);
  MPI_Barrier(WORLD);
  for (int done = 0; !done;)
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  MPI_Barrier(copy);
  MPI_Comm_free(&copy);
}
