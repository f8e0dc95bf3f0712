// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stdlib.h>

void any_tag(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the tag -1 is MPI_ANY_TAG only by luck of the library
  // FIXED: line: MPI_Recv(x, 1, MPI_INT, 0, MPI_ANY_TAG,
  MPI_Recv(x, 1, MPI_INT, 0, -1, comm, MPI_STATUS_IGNORE);
}

void no_destination(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: rank -1 is MPI_PROC_NULL in some libraries and MPI_ANY_SOURCE in others
  // FIXED: line: MPI_Send(x, 1, MPI_INT, MPI_PROC_NULL,
  MPI_Send(x, 1, MPI_INT, -1, 0, comm);
}

void null_status(MPI_Request *pending) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: a null pointer is MPI_STATUS_IGNORE only in some libraries
  // FIXED: line: MPI_Wait(pending, MPI_STATUS_IGNORE);
  MPI_Wait(pending, NULL);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: a null pointer is MPI_STATUSES_IGNORE only in some libraries
  // FIXED: line: MPI_Waitall(2, pending, MPI_STATUSES_IGNORE);
  MPI_Waitall(2, pending, NULL);
}

void fortran_datatype(double *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_DOUBLE_PRECISION is a Fortran datatype, which a library built without Fortran rejects
  // FIXED: line: MPI_Bcast(x, 1, MPI_DOUBLE, 0, comm);
  MPI_Bcast(x, 1, MPI_DOUBLE_PRECISION, 0, comm);
}

void size_of_handle(void *x, int n, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: this is the size of the handle MPI_DOUBLE, not of the data that it describes
  // FIXED: line: MPI_Send(x, n * sizeof(double), MPI_BYTE,
  MPI_Send(x, n * sizeof(MPI_DOUBLE), MPI_BYTE, 1, 0, comm);
}

#ifndef REPAIRABLE
void large_tag(int *x, MPI_Comm comm) {
  int tag = 32768;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the tag is 32768 but a library need accept none above 32767
  // CHECK: note: the tag comes from here
  MPI_Send(x, 1, MPI_INT, 1, tag, comm);
}

void two_readings(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+3]]:{{.*}} warning: rank -1 is MPI_PROC_NULL in some libraries and MPI_ANY_SOURCE in others
  // CHECK: note: use MPI_ANY_SOURCE to receive from any rank
  // CHECK: note: use MPI_PROC_NULL to receive nothing
  MPI_Recv(x, 1, MPI_INT, -1, 0, comm, MPI_STATUS_IGNORE);
}

void rank_in_variable(int *x, MPI_Comm comm) {
  int left = -1;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: rank -1 is MPI_PROC_NULL in some libraries
  // CHECK: note: the rank comes from here
  MPI_Send(x, 1, MPI_INT, left, 0, comm);
}

#define WAIT(request) MPI_Wait(request, NULL)
void in_macro(MPI_Request *pending) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a null pointer is MPI_STATUS_IGNORE only in some libraries
  WAIT(pending);
}
#endif

// Correct code.

size_t portable(int *x, MPI_Comm comm) {
  MPI_Send(x, 1, MPI_INT, MPI_PROC_NULL, 32767, comm);
  return sizeof(MPI_Datatype);
}
