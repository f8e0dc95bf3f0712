// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stdlib.h>

void count_beyond_arrays(MPI_Datatype *type) {
  int lengths[3] = {1, 1, 1};
  MPI_Aint offsets[3] = {0, 8, 16};
  MPI_Datatype types[3] = {MPI_INT, MPI_DOUBLE, MPI_CHAR};
  // CHECK: :[[@LINE+3]]:{{.*}} warning: 'count' is 8 but 'lengths' has 3 entries
  // CHECK: note: 'lengths' is declared here
  // FIXED: line: MPI_Type_create_struct(3, lengths,
  MPI_Type_create_struct(8, lengths, offsets, types, type);
}

void requests(MPI_Comm comm) {
  MPI_Request pending[2];
  MPI_Ibarrier(comm, &pending[0]);
  MPI_Ibarrier(comm, &pending[1]);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'count' is 4 but 'pending' has 2 entries
  // FIXED: line: MPI_Waitall(2, pending,
  MPI_Waitall(4, pending, MPI_STATUSES_IGNORE);
}

void allocated(MPI_Datatype *type) {
  int *starts = malloc(2 * sizeof(int));
  starts[0] = 0;
  starts[1] = 4;
  // CHECK: :[[@LINE+3]]:{{.*}} warning: 'count' is 3 but 'starts' has 2 entries
  // CHECK: note: 'starts' is allocated here
  // FIXED: line: MPI_Type_create_indexed_block(2, 1, starts,
  MPI_Type_create_indexed_block(3, 1, starts, MPI_INT, type);
  free(starts);
}

#ifndef REPAIRABLE
void finish(MPI_Request *pending);

void entry_past_the_end(MPI_Comm comm) {
  MPI_Request pending[2];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'request' is entry 2 of 'pending', which has 2 entries
  MPI_Ibarrier(comm, &pending[2]);
  finish(pending);
}

void no_common_length(MPI_Datatype *type) {
  int lengths[3] = {1, 2, 3}, starts[2] = {0, 4};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'count' is 3 but 'starts' has 2 entries
  MPI_Type_indexed(3, lengths, starts, MPI_INT, type);
}

void symbolic(int n, MPI_Comm comm) {
  MPI_Request pending[n];
  for (int i = 0; i < n; i++)
    MPI_Ibarrier(comm, &pending[i]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'count' is n + 1 but 'pending' has n entries
  MPI_Waitall(n + 1, pending, MPI_STATUSES_IGNORE);
}

void fewer_than_processes(int *all) {
  int size, mine = 1, counts[2] = {1, 1}, displs[2] = {0, 1};
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size != 4)
    MPI_Abort(MPI_COMM_WORLD, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the communicator has 4 processes but 'counts' has 2 entries
  MPI_Allgatherv(&mine, 1, MPI_INT, all, counts, displs, MPI_INT, MPI_COMM_WORLD);
}

void entry_never_set(MPI_Datatype *type) {
  int starts[3];
  for (int i = 0; i < 2; i++)
    starts[i] = 4 * i;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'count' is 3 but entry 2 of 'starts' is never set
  MPI_Type_create_indexed_block(3, 1, starts, MPI_INT, type);
}

void null_array(MPI_Datatype *type) {
  int *starts = NULL;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'count' is 3 but 'starts' is null
  // CHECK: note: the null pointer comes from here
  MPI_Type_create_indexed_block(3, 1, starts, MPI_INT, type);
}

#define PICK(starts, type) MPI_Type_create_indexed_block(4, 1, starts, MPI_INT, type)
void in_macro(MPI_Datatype *type) {
  int starts[2] = {0, 4};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'count' is 4 but 'starts' has 2 entries
  PICK(starts, type);
}
#endif

// Correct code.

void longer_array(MPI_Datatype *type) {
  int starts[8];
  starts[0] = 0;
  starts[1] = 4;
  MPI_Type_create_indexed_block(2, 1, starts, MPI_INT, type);
}

void unknown_length(int *starts, MPI_Datatype *type) {
  MPI_Type_create_indexed_block(100, 1, starts, MPI_INT, type);
}

void only_at_root(int *all) {
  int rank, size, *counts = NULL, *displs = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == 0) {
    counts = malloc(size * sizeof *counts);
    displs = malloc(size * sizeof *displs);
    for (int i = 0; i < size; i++)
      counts[i] = 1, displs[i] = i;
  }
  MPI_Gatherv(&rank, 1, MPI_INT, all, counts, displs, MPI_INT, 0, MPI_COMM_WORLD);
}

void assumes_two_processes(int *all) {
  int mine = 1, counts[2] = {1, 1}, displs[2] = {0, 1};
  MPI_Allgatherv(&mine, 1, MPI_INT, all, counts, displs, MPI_INT, MPI_COMM_WORLD);
}

void nothing_to_wait_for(void) { MPI_Waitall(0, NULL, MPI_STATUSES_IGNORE); }

#ifndef REPAIRABLE
void one_status(int peers, const int *wanted, int *in) {
  MPI_Request requests[8];
  MPI_Status status;
  int used = 0;
  for (int i = 0; i < peers; i++)
    if (wanted[i])
      MPI_Irecv(in + i, 1, MPI_INT, i, 0, MPI_COMM_WORLD, &requests[used++]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'status' is a single status, but MPI_Waitall writes one for each request
  MPI_Waitall(used, requests, &status);
}
#endif

void at_most_one(int used, MPI_Request request) {
  MPI_Status status;
  MPI_Waitall(used, &request, &status);
}
