// Repairs that depend on more than one state, and those that must not be made.
// RUN: rm -rf %t && mkdir %t && cp %s %t/a.c && cd %t
// RUN: not mpi-tidy --diff a.c -- %mpich | grep '^+ ' | FileCheck %s --implicit-check-not=+

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

void right_with_two_processes(int *mine, int n) {
  int size, total = 0;
  MPI_Comm_size(WORLD, &size);
  int counts[size], displs[size];
  for (int i = 0; i < size; i++) {
    counts[i] = i + 1;
    total += counts[i];
  }
  displs[0] = 0;
  for (int i = 1; i < size; i++)
    displs[i] = counts[i - 1];
  // CHECK: + displs[i] = displs[i - 1] + counts[i - 1];
  int *all = malloc(total * sizeof *all);
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

void elements_for_bytes(int *out) {
  int size;
  MPI_Comm_size(WORLD, &size);
  int in[size], counts[size], displs[size];
  MPI_Datatype types[size];
  for (int i = 0; i < size; i++) {
    counts[i] = 1;
    types[i] = MPI_INT;
    displs[i] = i;
    // CHECK: + displs[i] = i * sizeof(int);
  }
  MPI_Alltoallw(out, counts, displs, types, in, counts, displs, types, WORLD);
}

void another_reduction_is_no_counterpart(double *x, int *a, int *b, MPI_Comm comm) {
  int me;
  MPI_Comm_rank(comm, &me);
  MPI_Reduce(x, x, 4, MPI_DOUBLE, MPI_SUM, 0, comm);
  // CHECK: + MPI_Reduce(me == 0 ? MPI_IN_PLACE : x, x, 4,
  MPI_Reduce(a, b, 1, MPI_INT, MPI_SUM, 0, comm);
}

void a_shorter_block_would_drop_a_member(void) {
  struct {
    int a, b, c;
  } s;
  int lengths[2] = {2, 2};
  MPI_Aint offsets[2] = {0, 4};
  MPI_Datatype made, types[2] = {MPI_INT, MPI_INT};
  MPI_Type_create_struct(2, lengths, offsets, types, &made);
  MPI_Type_commit(&made);
  MPI_Recv(&s, 1, made, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&made);
}

void arrays_from_malloc(MPI_Datatype *made) {
  int *lengths = malloc(2 * sizeof(int)), *starts = malloc(2 * sizeof(int));
  for (int i = 0; i < 2; i++)
    lengths[i] = starts[i] = i + 1;
  MPI_Type_indexed(8, lengths, starts, MPI_INT, made);
  // CHECK: + MPI_Type_indexed(2, lengths,
}

void other_input_needs_the_count(const char *text, MPI_Datatype *made) {
  int lengths[3] = {1, 1, 1}, starts[3] = {0, 2, 4};
  int n = atoi(text) > 0 ? 8 : 2;
  MPI_Type_indexed(n, lengths, starts, MPI_INT, made);
}
