// RUN: %diagnose %mpich

#include <mpi.h>

void one_not_ready(double *x, MPI_Comm comm) {
  MPI_Request request;
  MPI_Psend_init(x, 4, 8, MPI_DOUBLE, 1, 0, comm, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  for (int i = 1; i < 4; i++)
    MPI_Pready(i, request);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the request 'request' is waited for with 1 of its 4 partitions not marked ready
  // CHECK: note: it is started here
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

void ready_without_a_start(double *x, MPI_Comm comm) {
  MPI_Request request;
  MPI_Psend_init(x, 1, 8, MPI_DOUBLE, 1, 0, comm, MPI_INFO_NULL, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the request 'request' is not started, which MPI_Pready needs
  MPI_Pready(0, request);
  MPI_Request_free(&request);
}

// Correct code.

void filled_after_the_start(double *x, MPI_Comm comm) {
  MPI_Request request;
  MPI_Psend_init(x, 4, 1, MPI_DOUBLE, 1, 0, comm, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  x[0] = 1;
  MPI_Pready(0, request);
  x[1] = x[2] = x[3] = 2;
  MPI_Pready_range(1, 3, request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}
