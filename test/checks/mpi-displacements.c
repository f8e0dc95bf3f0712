// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static void require_processes(int wanted) {
  int size;
  MPI_Comm_size(WORLD, &size);
  if (size != wanted)
    MPI_Abort(WORLD, 1);
}

void repeats_counts(int *mine) {
  int rank;
  MPI_Comm_rank(WORLD, &rank);
  int all[10], counts[3] = {1, 3, 6};
  // FIXED: line: int displs[3] = {0, 1, 4};
  int displs[3] = {1, 3, 6};
  // CHECK: :[[@LINE+4]]:{{.*}} warning: rank 2's block ends at element 12 but 'all' holds 10
  // CHECK: note: displacements are {1, 3, 6}; the running sum of counts {1, 3, 6} is {0, 1, 4}
  // CHECK: note: 'all' is declared here
  // CHECK: note: with 3 processes, at rank 0
  MPI_Gatherv(mine, counts[rank], MPI_INT, all, counts, displs, MPI_INT, 0, WORLD);
}

void overlap(int *mine, int n) {
  require_processes(3);
  int all[6], counts[3] = {2, 2, 2};
  // FIXED: line: int displs[3] = {0, 2, 4};
  int displs[3] = {0, 1, 2};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the blocks of ranks 0 and 1 overlap in 'all'
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

void before_the_start(int *mine) {
  require_processes(2);
  int all[4] = {0}, counts[2] = {2, 2};
  // FIXED: line: int displs[2] = {0, 2};
  int displs[2] = {-2, 0};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rank 0's block begins before 'all'
  MPI_Allgatherv(mine, 2, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

void counts_from_the_ranks(int *mine, int n) {
  int size, total = 0;
  MPI_Comm_size(WORLD, &size);
  int counts[size], displs[size];
  MPI_Allgather(&n, 1, MPI_INT, counts, 1, MPI_INT, WORLD);
  for (int i = 0; i < size; i++)
    total += counts[i];
  displs[0] = 0;
  for (int i = 1; i < size; i++)
    // FIXED: line: displs[i] = displs[i - 1] + counts[i - 1];
    displs[i] = displs[i - 1] + counts[i];
  int *all = malloc(total * sizeof *all);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the displacements are not the running sum of the counts, so blocks of unequal length overlap or leave 'all'
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

void bytes_for_elements(double *mine) {
  int size;
  MPI_Comm_size(WORLD, &size);
  int counts[size], displs[size];
  double all[2 * size];
  for (int i = 0; i < size; i++) {
    counts[i] = 2;
    // FIXED: line: displs[i] = 2 * i;
    displs[i] = 2 * i * sizeof(double);
  }
  // CHECK: :[[@LINE+2]]:{{.*}} warning: rank 1's block ends at element 18 but 'all' holds 4
  // CHECK: note: these displacements count bytes, but MPI counts elements here
  MPI_Allgatherv(mine, 2, MPI_DOUBLE, all, counts, displs, MPI_DOUBLE, WORLD);
}

void elements_for_bytes(void) {
  require_processes(2);
  int out[2] = {0}, in[2], counts[2] = {1, 1}, from[2] = {0, 4};
  // FIXED: line: int to[2] = {0, 4};
  int to[2] = {0, 1};
  MPI_Datatype types[2] = {MPI_INT, MPI_INT};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the blocks of ranks 0 and 1 overlap in 'in'
  MPI_Alltoallw(out, counts, from, types, in, counts, to, types, WORLD);
}

void adds_own_count(int *mine, int n) {
  int size, total = 0;
  MPI_Comm_size(WORLD, &size);
  int counts[size], displs[size];
  for (int i = 0; i < size; i++) {
    counts[i] = i + 1;
    total += counts[i];
  }
  displs[0] = 0;
  for (int i = 1; i < size; i++)
    // FIXED: line: displs[i] = displs[i - 1] + counts[i - 1];
    displs[i] = displs[i - 1] + counts[i];
  int *all = malloc(total * sizeof *all);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rank 1's block ends at element 4 but 'all' holds 3
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

void adds_before_storing(int *mine, int n) {
  int size, total = 0;
  MPI_Comm_size(WORLD, &size);
  int counts[size], displs[size];
  for (int i = 0; i < size; i++) {
    counts[i] = i + 1;
    total += counts[i];
  }
  for (int i = 0, sum = 0; i < size; i++) {
    // The two change places, which diff shows as one new line.
    // FIXED: line: {{displs.i. = sum|sum .= counts.i.}};
    sum += counts[i];
    displs[i] = sum;
  }
  int *all = malloc(total * sizeof *all);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rank 1's block ends at element 5 but 'all' holds 3
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

#ifndef REPAIRABLE
void one_array_for_both(int *mine, int n) {
  require_processes(3);
  int all[10], counts[3] = {1, 3, 6};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: rank 2's block ends at element 12 but 'all' holds 10
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, counts, MPI_INT, WORLD);
}

void right_for_another_call(int *mine, int n) {
  require_processes(3);
  int wide[12], all[10], counts[3] = {1, 3, 6}, displs[3] = {1, 3, 6};
  MPI_Allgatherv(mine, n, MPI_INT, wide, counts, displs, MPI_INT, WORLD);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: rank 2's block ends at element 12 but 'all' holds 10
  // CHECK: note: start each block where the one before ends
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

#define STARTS {0, 1, 2}
void in_macro(int *mine) {
  require_processes(3);
  int all[6], counts[3] = {2, 2, 2}, displs[3] = STARTS;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the blocks of ranks 0 and 1 overlap in 'all'
  MPI_Allgatherv(mine, 2, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}
#endif

// Correct code.

void gaps_and_any_order(int *mine) {
  require_processes(3);
  int all[10], counts[3] = {2, 2, 2}, displs[3] = {8, 0, 4};
  MPI_Allgatherv(mine, 2, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

void empty_block(int *mine, int n) {
  require_processes(3);
  int all[4], counts[3] = {2, 0, 2}, displs[3] = {0, 99, 2};
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, displs, MPI_INT, WORLD);
}

void halos_sent_twice(int *mine) {
  require_processes(2);
  int all[6] = {0}, counts[2] = {4, 4}, displs[2] = {0, 2};
  MPI_Scatterv(all, counts, displs, MPI_INT, mine, 4, MPI_INT, 0, WORLD);
}
