// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stdlib.h>

struct Series {
  int length;
  double *values;
};

void address_of_pointer(MPI_Comm comm) {
  double *x = calloc(8, sizeof *x);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: 'buf' is given the address of the pointer 'x', not the data that it points to
  // CHECK: note: 'x' is declared here
  // FIXED: line: MPI_Send(x, 8, MPI_DOUBLE,
  MPI_Send(&x, 8, MPI_DOUBLE, 1, 0, comm);
  free(x);
}

void address_of_parameter(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'buffer' is given the address of the pointer 'x', not the data
  // FIXED: line: MPI_Bcast(x, 8, MPI_INT,
  MPI_Bcast(&x, 8, MPI_INT, 0, comm);
}

#ifndef REPAIRABLE
void rows(MPI_Comm comm) {
  double **matrix = malloc(4 * sizeof *matrix);
  for (int i = 0; i < 4; i++)
    matrix[i] = calloc(4, sizeof(double));
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'matrix' holds pointers ('double *'), not the data that they point to
  // CHECK: note: 'matrix' is allocated here
  MPI_Send(matrix, 16, MPI_DOUBLE, 1, 1, comm);
}

// Without the `&`, the datatype would still be wrong.
void other_elements(double *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'buf' is given the address of the pointer 'x'
  MPI_Send(&x, 8, MPI_INT, 1, 2, comm);
}

double followed(MPI_Comm comm) {
  struct Series series;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the bytes received hold a pointer into the sender's memory, not the data behind it
  // CHECK: note: the pointer is followed here
  MPI_Recv(&series, sizeof series, MPI_BYTE, 0, 3, comm, MPI_STATUS_IGNORE);
  return series.values[0];
}

#define SHARE(x) MPI_Bcast(&x, 8, MPI_INT, 0, MPI_COMM_WORLD)
void in_macro(int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'buffer' is given the address of the pointer 'x'
  SHARE(x);
}
#endif

// Correct code.

void address_of_array(MPI_Comm comm) {
  double x[4][4] = {{0}};
  MPI_Send(&x, 16, MPI_DOUBLE, 1, 4, comm);
}

void address_as_data(double *x, MPI_Comm comm) {
  MPI_Send(&x, 1, MPI_AINT, 1, 5, comm);
  MPI_Send(&x, sizeof x, MPI_BYTE, 1, 6, comm);
}

double pointer_set_anew(MPI_Comm comm) {
  struct Series series;
  MPI_Recv(&series, sizeof series, MPI_BYTE, 0, 7, comm, MPI_STATUS_IGNORE);
  series.values = calloc(series.length, sizeof(double));
  return series.values[0];
}
