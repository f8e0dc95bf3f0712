// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stddef.h>

void swapped_handles(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'datatype' must be a datatype but is MPI_SUM
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_INT, MPI_SUM, comm);
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_SUM, MPI_INT, comm);
}

void swapped_with_count(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'datatype' is 4, which is no datatype
  // FIXED: line: MPI_Send(x, 4, MPI_INT,
  MPI_Send(x, MPI_INT, 4, 1, 0, comm);
}

void wrong_wildcard(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'source' cannot be MPI_ANY_TAG
  // FIXED: line: MPI_Recv(x, 1, MPI_INT, MPI_ANY_SOURCE, 0,
  MPI_Recv(x, 1, MPI_INT, MPI_ANY_TAG, 0, comm, MPI_STATUS_IGNORE);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'tag' cannot be MPI_ANY_SOURCE
  // FIXED: line: MPI_Recv(x, 1, MPI_INT, 0, MPI_ANY_TAG,
  MPI_Recv(x, 1, MPI_INT, 0, MPI_ANY_SOURCE, comm, MPI_STATUS_IGNORE);
}

#ifndef REPAIRABLE
void negative_count(int *x, MPI_Comm comm) {
  int count = -4;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'count' is -4 but must be 0 or more
  // CHECK: note: the value comes from here
  MPI_Send(x, count, MPI_INT, 1, 0, comm);
}

void overflowed_count(char *x, MPI_Comm comm) {
  size_t bytes = (size_t)3 << 30;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'count' has overflowed its type and is -1073741824
  MPI_Send(x, bytes, MPI_CHAR, 1, 0, comm);
}

void wildcards_in_a_send(int *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'dest' cannot be MPI_ANY_SOURCE
  MPI_Send(x, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'tag' cannot be MPI_ANY_TAG
  MPI_Send(x, 1, MPI_INT, 1, MPI_ANY_TAG, comm);
}

void root_beyond_size(int *x, MPI_Comm comm) {
  int size;
  MPI_Comm_size(comm, &size);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'root' is {{.*}} the communicator
  MPI_Bcast(x, 1, MPI_INT, size, comm);
}

// A ring that does not wrap round.
int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'dest' is 2 but the communicator has 2 processes
  // CHECK: note: with 2 processes, at rank 1
  MPI_Send(&rank, 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD);
  MPI_Finalize();
}

void null_handle(void) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'comm' is MPI_COMM_NULL
  MPI_Barrier(MPI_COMM_NULL);
}

void unset_handle(void) {
  MPI_Comm comm;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'comm' is never set
  MPI_Barrier(comm);
}

void null_result(MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'rank' is a null pointer
  MPI_Comm_rank(comm, NULL);
}

void negative_entry(MPI_Datatype *type) {
  int lengths[2] = {1, -1}, starts[2] = {0, 4};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: entry 1 of 'array_of_blocklengths' is -1 but must be 0 or more
  MPI_Type_indexed(2, lengths, starts, MPI_INT, type);
}

void subarray(MPI_Datatype *type) {
  int sizes[2] = {8, 8}, part[2] = {4, 4}, beyond[2] = {0, 6}, corner[2] = {0};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: in dimension 1 the subarray ends at 10 but the array at 8
  MPI_Type_create_subarray(2, sizes, part, beyond, MPI_ORDER_C, MPI_INT, type);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'order' is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN
  MPI_Type_create_subarray(2, sizes, part, corner, 7, MPI_INT, type);
}

void grid(void) {
  int dims[2] = {4, 0};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 6 processes cannot be divided over dimensions that multiply to 4
  MPI_Dims_create(6, 2, dims);
}

void direction(int *dims, int *periods, int *from, int *to) {
  MPI_Comm plane;
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 0, &plane);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'direction' is 2 but the topology has 2 dimensions
  MPI_Cart_shift(plane, 2, 1, from, to);
}

void colour(MPI_Comm comm, MPI_Comm *part) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'color' is -1 but must be 0 or more
  MPI_Comm_split(comm, -1, 0, part);
}
#endif

// Correct code.

void special_values(int *x, MPI_Comm comm, MPI_Comm *part) {
  MPI_Send(x, 0, MPI_INT, MPI_PROC_NULL, 0, comm);
  MPI_Recv(x, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
  MPI_Comm_split(comm, MPI_UNDEFINED, -1, part);
  MPI_Bcast(x, 1, MPI_INT, MPI_ROOT, comm);
}

void ignored_arguments(int *all, MPI_Comm comm) {
  MPI_Allgather(MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, all, 1, MPI_INT, comm);
}

void assumes_enough_processes(int *x) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    MPI_Send(x, 1, MPI_INT, 15, 0, MPI_COMM_WORLD);
}
