// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stdlib.h>

void size_as_count(MPI_Comm comm) {
  double x[4] = {0};
  // CHECK: :[[@LINE+3]]:{{.*}} warning: MPI_Send reads 32 elements but 'x' holds 4
  // CHECK: note: 'x' is declared here
  // FIXED: line: MPI_Send(x, sizeof(x) / sizeof(double), MPI_DOUBLE,
  MPI_Send(x, sizeof(x), MPI_DOUBLE, 1, 0, comm);
}

void size_of_scalar(int x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Send reads 4 elements but 'x' holds 1
  // FIXED: line: MPI_Send(&x, 1, MPI_INT,
  MPI_Send(&x, sizeof(int), MPI_INT, 1, 0, comm);
}

void bytes_of_unknown_buffer(double *x, int n, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'count' is in bytes, but MPI counts elements of 'double' (8 bytes)
  // FIXED: line: MPI_Send(x, n, MPI_DOUBLE,
  MPI_Send(x, n * sizeof(double), MPI_DOUBLE, 1, 0, comm);
}

void total_as_count(MPI_Comm comm) {
  int size, mine[2] = {0};
  MPI_Comm_size(comm, &size);
  int *all = malloc(2 * size * sizeof *all);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: MPI_Allgather writes 8 elements (4 for each process) but 'all' holds 4
  // CHECK: note: 'all' is allocated here
  // FIXED: line: MPI_Allgather(mine, 2, MPI_INT, all, 2, MPI_INT, comm);
  MPI_Allgather(mine, 2, MPI_INT, all, 2 * size, MPI_INT, comm);
  free(all);
}

void short_string(void) {
  int length;
  // FIXED: line: char name[MPI_MAX_PROCESSOR_NAME];
  char name[16];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Get_processor_name may write MPI_MAX_PROCESSOR_NAME characters (at least 128) but 'name' holds 16
  MPI_Get_processor_name(name, &length);
}

void allocated_for_another_type(MPI_Comm comm) {
  // FIXED: line: double *x = malloc(8 * sizeof(double));
  double *x = malloc(8 * sizeof(int));
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Recv may write 8 elements but 'x' holds 4
  MPI_Recv(x, 8, MPI_DOUBLE, 0, 0, comm, MPI_STATUS_IGNORE);
}

void allocated_in_bytes(MPI_Comm comm) {
  // FIXED: line: int *x = malloc(8 * sizeof(int));
  int *x = malloc(8);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Recv may write 8 elements but 'x' holds 2
  MPI_Recv(x, 8, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
}

#ifndef REPAIRABLE
void count_or_buffer(MPI_Comm comm) {
  int x[4] = {0};
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Send reads 5 elements but 'x' holds 4
  // CHECK: note: use 4 if the buffer is the right size
  MPI_Send(x, 5, MPI_INT, 1, 0, comm);
}

void one_too_many(int n, MPI_Comm comm) {
  double *x = calloc(n, sizeof *x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Bcast uses n + 1 elements but 'x' holds n
  MPI_Bcast(x, n + 1, MPI_DOUBLE, 0, comm);
  free(x);
}

void from_the_middle(MPI_Comm comm) {
  int x[10], count = 8;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Recv may write 8 elements but 'x' has 6 left
  // CHECK: note: the count comes from here
  MPI_Recv(x + 4, count, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
}

void before_the_start(MPI_Comm comm) {
  int x[10] = {0}, first = -1;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads memory before the start of 'x'
  MPI_Send(&x[first], 2, MPI_INT, 1, 0, comm);
}

void strided(MPI_Comm comm) {
  int x[12] = {0};
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 4, MPI_INT, &column);
  MPI_Type_commit(&column);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Send reads 13 elements (with the datatype's gaps) but 'x' holds 12
  // CHECK: note: the datatype is built here
  MPI_Send(x, 1, column, 1, 0, comm);
  MPI_Type_free(&column);
}

void null_buffer(MPI_Comm comm) {
  int *x = NULL;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' is null but MPI_Send reads data there
  // CHECK: note: the null pointer comes from here
  MPI_Send(x, 4, MPI_INT, 1, 0, comm);
}

void unset_pointer(MPI_Comm comm) {
  int *x;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is never set but MPI_Recv may write data there
  MPI_Recv(x, 4, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
}

static void send_ten(int *data) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Send reads 10 elements but 'data' holds 5
  // CHECK: note: called from here
  MPI_Send(data, 10, MPI_INT, 1, 0, MPI_COMM_WORLD);
}
void callers(void) {
  int enough[10] = {0}, few[5] = {0};
  send_ten(enough);
  send_ten(few);
}

#define SEND(x) MPI_Send(&x, sizeof(int), MPI_INT, 1, 0, MPI_COMM_WORLD)
void in_macro(int x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 4 elements but 'x' holds 1
  SEND(x);
}
#endif

// Correct code.

void nothing_moves(MPI_Comm comm) {
  MPI_Send(NULL, 0, MPI_INT, 1, 0, comm);
  MPI_Send(NULL, 4, MPI_INT, MPI_PROC_NULL, 0, comm);
}

void only_at_root(MPI_Comm comm) {
  int rank, size, *all = NULL;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  if (rank == 0)
    all = malloc(size * sizeof *all);
  MPI_Gather(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, comm);
  free(all);
}

void neighbouring_members(MPI_Comm comm) {
  struct { double x, y, z; } point = {0};
  MPI_Send(&point.x, 3, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(&point, sizeof point, MPI_BYTE, 1, 0, comm);
}

void long_enough_for_one_library(void) {
  char name[128];
  int length;
  MPI_Get_processor_name(name, &length);
}
