// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stdbool.h>

void truth(bool *any, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_MAX is not defined on MPI_C_BOOL [
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, any, 1, MPI_C_BOOL, MPI_LOR, comm);
  MPI_Allreduce(MPI_IN_PLACE, any, 1, MPI_C_BOOL, MPI_MAX, comm);
}

void pair(MPI_Comm comm) {
  struct { double value; int rank; } best = {0};
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_MIN is not defined on MPI_DOUBLE_INT [
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MINLOC, comm);
  MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MIN, comm);
}

void characters(signed char *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_SUM is not defined on MPI_CHAR, although some libraries allow it
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, x, 4, MPI_SIGNED_CHAR, MPI_SUM, comm);
  MPI_Allreduce(MPI_IN_PLACE, x, 4, MPI_CHAR, MPI_SUM, comm);
}

void bytes(unsigned char *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_MAX is not defined on MPI_BYTE
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, x, 4, MPI_UNSIGNED_CHAR, MPI_MAX, comm);
  MPI_Allreduce(MPI_IN_PLACE, x, 4, MPI_BYTE, MPI_MAX, comm);
}

void combine(void *in, void *inout, int *count, MPI_Datatype *type);

#ifndef REPAIRABLE
void bits_of_reals(double *x, MPI_Comm comm) {
  MPI_Op op = MPI_BOR;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_BOR is not defined on MPI_DOUBLE [
  // CHECK: note: the operation comes from here
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_DOUBLE, op, comm);
}

void location_of_scalar(double *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_MAXLOC is not defined on MPI_DOUBLE [
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_DOUBLE, MPI_MAXLOC, comm);
}

void derived(double *x, MPI_Comm comm) {
  MPI_Datatype triple;
  MPI_Type_contiguous(3, MPI_DOUBLE, &triple);
  MPI_Type_commit(&triple);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_SUM is defined only on predefined datatypes, and this one is derived
  // CHECK: note: the datatype is built here
  MPI_Allreduce(MPI_IN_PLACE, x, 1, triple, MPI_SUM, comm);
  MPI_Type_free(&triple);
}

void one_sided(int *x, MPI_Win win, MPI_Comm comm) {
  MPI_Op own;
  MPI_Op_create(combine, 1, &own);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Accumulate takes only predefined operations
  MPI_Accumulate(x, 1, MPI_INT, 0, 0, 1, MPI_INT, own, win);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_REPLACE is only for one-sided calls
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_INT, MPI_REPLACE, comm);
  MPI_Op_free(&own);
}

static void largest(void *x, MPI_Datatype type) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_MAX is not defined on MPI_C_BOOL
  // CHECK: note: use MPI_LOR; first check the function's other callers
  MPI_Scan(MPI_IN_PLACE, x, 1, type, MPI_MAX, MPI_COMM_WORLD);
}
void callers(int *number, bool *flag) {
  largest(number, MPI_INT);
  largest(flag, MPI_C_BOOL);
}
#endif

// Correct code.

void defined(int *n, double _Complex *z, void *bits, MPI_Comm comm) {
  MPI_Allreduce(MPI_IN_PLACE, n, 1, MPI_INT, MPI_LAND, comm);
  MPI_Allreduce(MPI_IN_PLACE, z, 1, MPI_C_DOUBLE_COMPLEX, MPI_SUM, comm);
  MPI_Allreduce(MPI_IN_PLACE, bits, 8, MPI_BYTE, MPI_BXOR, comm);
}

void derived_where_allowed(double *x, MPI_Win win, MPI_Comm comm) {
  MPI_Op own;
  MPI_Datatype triple;
  MPI_Op_create(combine, 1, &own);
  MPI_Type_contiguous(3, MPI_DOUBLE, &triple);
  MPI_Type_commit(&triple);
  MPI_Allreduce(MPI_IN_PLACE, x, 1, triple, own, comm);
  MPI_Accumulate(x, 1, triple, 0, 0, 1, triple, MPI_SUM, win);
  MPI_Type_free(&triple);
  MPI_Op_free(&own);
}
