// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

void doubles_as_ints(MPI_Comm comm) {
  double x[4] = {0};
  // CHECK: :[[@LINE+3]]:{{.*}} warning: 'x' holds 'double' (8 bytes) but the datatype is MPI_INT (4 bytes)
  // CHECK: note: 'x' is declared here
  // FIXED: line: MPI_Send(x, 4, MPI_DOUBLE,
  MPI_Send(x, 4, MPI_INT, 1, 0, comm);
}

void same_size(float *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' holds 'float' (4 bytes) but the datatype is MPI_INT (4 bytes)
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, x, 4, MPI_FLOAT,
  MPI_Allreduce(MPI_IN_PLACE, x, 4, MPI_INT, MPI_SUM, comm);
}

void through_variable(double *x, MPI_Comm comm) {
  // FIXED: line: MPI_Datatype type = MPI_DOUBLE;
  MPI_Datatype type = MPI_FLOAT;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' holds 'double' (8 bytes) but the datatype is MPI_FLOAT (4 bytes)
  // CHECK: note: the datatype comes from here
  MPI_Send(x, 4, type, 1, 1, comm);
}

void derived(MPI_Comm comm) {
  int64_t x[16] = {0};
  MPI_Datatype column;
  // FIXED: line: MPI_Type_vector(4, 1, 4, MPI_INT64_T, &column);
  MPI_Type_vector(4, 1, 4, MPI_INT, &column);
  MPI_Type_commit(&column);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' holds 'int64_t' (8 bytes) but the datatype has MPI_INT (4 bytes) there
  // CHECK: note: the datatype is built here
  MPI_Send(x, 1, column, 1, 2, comm);
  MPI_Type_free(&column);
}

void both_partners(double *x, int rank, MPI_Comm comm) {
  if (rank == 0)
    // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' holds 'double' (8 bytes) but the datatype is MPI_FLOAT
    // FIXED: line: MPI_Send(x, 4, MPI_DOUBLE,
    MPI_Send(x, 4, MPI_FLOAT, 1, 3, comm);
  else
    // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' holds 'double' (8 bytes) but the datatype is MPI_FLOAT
    // FIXED: line: MPI_Recv(x, 4, MPI_DOUBLE,
    MPI_Recv(x, 4, MPI_FLOAT, 0, 3, comm, MPI_STATUS_IGNORE);
}

#ifndef REPAIRABLE
void partner_would_mismatch(double *x, int *y, int rank, MPI_Comm comm) {
  if (rank == 0)
    // CHECK: :[[@LINE+3]]:{{.*}} warning: 'x' holds 'double' (8 bytes) but the datatype is MPI_INT
    // CHECK: note: use MPI_DOUBLE; first check the call at line [[@LINE+4]], which may be its partner
    // FIXED: line: MPI_Send(x, 3, MPI_DOUBLE, 1, 4, comm);
    MPI_Send(x, 3, MPI_INT, 1, 4, comm);
  else
    MPI_Recv(y, 3, MPI_INT, 0, 4, comm, MPI_STATUS_IGNORE);
}

static void send_ints(void *data) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'data' holds 'double' (8 bytes) but the datatype is MPI_INT
  // CHECK: note: use MPI_DOUBLE
  MPI_Send(data, 4, MPI_INT, 1, 5, MPI_COMM_WORLD);
}
void callers(void) {
  int ints[4] = {0};
  double reals[4] = {0};
  send_ints(ints);
  send_ints(reals);
}

#define SEND(x) MPI_Send(x, 4, MPI_INT, 1, 6, MPI_COMM_WORLD)
void in_macro(double *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' holds 'double' (8 bytes) but the datatype is MPI_INT
  SEND(x);
}

void buffers_differ(float *in, double *out, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'out' holds 'double' (8 bytes) but the datatype is MPI_FLOAT
  MPI_Allreduce(in, out, 1, MPI_FLOAT, MPI_SUM, comm);
}

void pair(MPI_Comm comm) {
  struct { float value; int rank; } best[2] = {0};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: member 'value' of 'best' is 'float' (4 bytes) but MPI_2INT has MPI_INT (4 bytes) there
  MPI_Allreduce(MPI_IN_PLACE, best, 2, MPI_2INT, MPI_MAXLOC, comm);
}

void stride_in_bytes(MPI_Comm comm) {
  double x[8] = {0};
  MPI_Datatype type;
  MPI_Type_create_hvector(2, 1, 12, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype has an MPI_DOUBLE at byte 12 of 'x', where no value of 'double' (8 bytes) begins
  MPI_Send(x, 1, type, 1, 7, comm);
  MPI_Type_free(&type);
}

void wide_counts(int *mine, int *all, long *counts, int *displs, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'counts' holds 'long' (8 bytes) but MPI reads 'recvcounts' as 'int' (4 bytes)
  MPI_Allgatherv(mine, 1, MPI_INT, all, (int *)counts, displs, MPI_INT, comm);
}
#endif

// Correct code.

void same_layout(int64_t *wide, unsigned *natural, MPI_Comm comm) {
  struct { double x, y; } points[2] = {0};
  MPI_Send(wide, 4, MPI_LONG_LONG, 1, 8, comm);
  MPI_Send(natural, 4, MPI_INT, 1, 8, comm);
  MPI_Send(points, 4, MPI_DOUBLE, 1, 8, comm);
}

void bytes(char *storage, void *opaque, MPI_Comm comm) {
  double x[4] = {0};
  MPI_Send(x, sizeof x, MPI_BYTE, 1, 9, comm);
  MPI_Send(x, sizeof x, MPI_CHAR, 1, 9, comm);
  MPI_Send(storage, 4, MPI_DOUBLE, 1, 9, comm);
  MPI_Send(opaque, 4, MPI_DOUBLE, 1, 9, comm);
}

void reused_work_array(MPI_Comm comm) {
  double work[16];
  MPI_Recv((int *)work, 4, MPI_INT, 0, 10, comm, MPI_STATUS_IGNORE);
}
