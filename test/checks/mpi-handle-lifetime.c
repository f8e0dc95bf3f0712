// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>

void uncommitted(double *x, MPI_Comm comm) {
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 4, MPI_DOUBLE, &column);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: the datatype 'column' is used before it is committed
  // CHECK: note: it is made here
  // FIXED: line: MPI_Type_commit(&column);
  MPI_Send(x, 1, column, 1, 0, comm);
  MPI_Send(x, 1, column, 2, 0, comm);
  MPI_Type_free(&column);
}

void only_the_old_one_committed(double *x, MPI_Comm comm) {
  MPI_Datatype pair, spaced;
  MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
  MPI_Type_commit(&pair);
  MPI_Type_create_resized(pair, 0, 4 * sizeof(double), &spaced);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype 'spaced' is used before it is committed
  // FIXED: line: MPI_Type_commit(&spaced);
  MPI_Bcast(x, 2, spaced, 0, comm);
  MPI_Type_free(&spaced);
  MPI_Type_free(&pair);
}

static void make_row(int n, MPI_Datatype *row) {
  MPI_Type_contiguous(n, MPI_INT, row);
}

void made_by_a_helper(int *x, MPI_Comm comm) {
  MPI_Datatype type;
  make_row(3, &type);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype 'row' is used before it is committed
  // FIXED: line: MPI_Type_commit(row);
  MPI_Bcast(x, 1, type, 0, comm);
  MPI_Type_free(&type);
}

void file_view(MPI_File file) {
  MPI_Datatype tile;
  MPI_Type_vector(2, 2, 4, MPI_INT, &tile);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype 'tile' is used before it is committed
  // FIXED: line: MPI_Type_commit(&tile);
  MPI_File_set_view(file, 0, MPI_INT, tile, "native", MPI_INFO_NULL);
  MPI_Type_free(&tile);
}

#ifndef REPAIRABLE
#define MAKE_PAIR(type) MPI_Type_contiguous(2, MPI_INT, &type); made++

int no_fix_in_a_macro(int *x, int made, MPI_Comm comm) {
  MPI_Datatype pair;
  MAKE_PAIR(pair);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'pair' is used before it is committed
  MPI_Bcast(x, 1, pair, 0, comm);
  MPI_Type_free(&pair);
  return made;
}

int no_fix_in_a_condition(int *x, MPI_Comm comm) {
  MPI_Datatype pair;
  if (MPI_Type_contiguous(2, MPI_INT, &pair) != MPI_SUCCESS)
    return 1;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'pair' is used before it is committed
  MPI_Bcast(x, 1, pair, 0, comm);
  return MPI_Type_free(&pair);
}

void no_fix_that_repeats_an_effect(int *x, MPI_Comm comm) {
  MPI_Datatype types[2];
  int made = 0;
  MPI_Type_contiguous(2, MPI_INT, &types[made++]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'types' is used before it is committed
  MPI_Bcast(x, 1, types[0], 0, comm);
  MPI_Type_free(&types[0]);
}

void used_after_free(MPI_Comm comm) {
  MPI_Comm copy;
  MPI_Comm_dup(comm, &copy);
  MPI_Comm_free(&copy);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the communicator 'copy' is used after it is freed
  // CHECK: note: it is freed here
  MPI_Barrier(copy);
}

void stale_copy(int *x, MPI_Comm comm) {
  MPI_Datatype pair, kept;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  kept = pair;
  MPI_Type_free(&pair);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype 'kept' is used after it is freed
  // CHECK: note: a copy of its handle is freed here
  MPI_Bcast(x, 1, kept, 0, comm);
}

void freed_twice(MPI_Comm comm) {
  MPI_Group group;
  MPI_Comm_group(comm, &group);
  MPI_Group_free(&group);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the group 'group' is freed a second time
  MPI_Group_free(&group);
}

static void drop(MPI_Comm by_value) { MPI_Comm_free(&by_value); }

void freed_by_a_helper(MPI_Comm comm) {
  MPI_Comm copy;
  MPI_Comm_dup(comm, &copy);
  drop(copy);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the communicator 'copy' is freed a second time
  // CHECK: note: a copy of its handle is freed here
  MPI_Comm_free(&copy);
}

void closed_file(int *x, MPI_Comm comm) {
  MPI_File file;
  MPI_File_open(comm, "out", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_close(&file);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the file 'file' is used after it is closed
  MPI_File_write(file, x, 1, MPI_INT, MPI_STATUS_IGNORE);
}

void predefined(void) {
  MPI_Comm comm = MPI_COMM_WORLD;
  MPI_Datatype type = MPI_DOUBLE;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_COMM_WORLD is predefined and must not be freed
  // CHECK: note: the handle comes from here
  MPI_Comm_free(&comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_DOUBLE is predefined and must not be freed
  MPI_Type_free(&type);
}
#endif

// Correct code.

void parts_need_no_commit(double *x, int *bytes, MPI_Comm comm) {
  MPI_Datatype pair, pairs;
  MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
  MPI_Type_size(pair, bytes);
  MPI_Type_vector(2, 1, 2, pair, &pairs);
  MPI_Type_free(&pair);
  MPI_Type_commit(&pairs);
  MPI_Bcast(x, 1, pairs, 0, comm);
  MPI_Type_free(&pairs);
}

void a_duplicate_is_committed_too(int *x, MPI_Comm comm) {
  MPI_Datatype pair, twin;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Type_dup(pair, &twin);
  MPI_Type_free(&pair);
  MPI_Bcast(x, 1, twin, 0, comm);
  MPI_Type_free(&twin);
}

void freed_while_pending(int *x, MPI_Comm comm) {
  MPI_Datatype pair;
  MPI_Request request;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Isend(x, 1, pair, 1, 0, comm, &request);
  MPI_Type_free(&pair);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void prepare(MPI_Datatype *type);

void committed_out_of_view(int *x, MPI_Comm comm) {
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  prepare(&pair);
  MPI_Bcast(x, 1, pair, 0, comm);
  MPI_Type_free(&pair);
}

void made_again(MPI_Comm comm) {
  MPI_Comm copy;
  for (int step = 0; step < 3; step++) {
    MPI_Comm_dup(comm, &copy);
    MPI_Barrier(copy);
    MPI_Comm_free(&copy);
  }
  if (copy != MPI_COMM_NULL)
    MPI_Comm_free(&copy);
}

void freed_only_if_derived(int *x, int n, MPI_Comm comm) {
  MPI_Datatype type = MPI_INT;
  if (n > 1) {
    MPI_Type_contiguous(n, MPI_INT, &type);
    MPI_Type_commit(&type);
  }
  MPI_Bcast(x, 1, type, 0, comm);
  if (n > 1)
    MPI_Type_free(&type);
}

void the_empty_group(void) {
  MPI_Group group = MPI_GROUP_EMPTY;
  MPI_Group_free(&group);
}

void needed_only_at_the_root(int *x) {
  int rank;
  MPI_Datatype pair;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(2, MPI_INT, &pair);
  if (rank == 0)
    MPI_Type_commit(&pair);
  MPI_Gather(x, 2, MPI_INT, x + 2, 1, pair, 0, MPI_COMM_WORLD);
  MPI_Type_free(&pair);
}
