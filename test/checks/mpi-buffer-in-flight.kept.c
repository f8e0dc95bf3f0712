// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

void counts_written(int *x, int *y, int *counts, int *displs, MPI_Comm comm) {
  MPI_Request request;
  MPI_Ialltoallv(x, counts, displs, MPI_INT, y, counts, displs, MPI_INT, comm, &request);
  int first = counts[0];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'displs' is written while MPI_Ialltoallv may still read it
  displs[0] = first;
  MPI_Wait(&request, IGNORE);
}

void counts_go_out_of_scope(int *x, int *y, MPI_Comm comm) {
  MPI_Request request;
  {
    int counts[2] = {1, 1};
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'counts' goes out of scope while MPI_Ireduce_scatter may still read it
    MPI_Ireduce_scatter(x, y, counts, MPI_INT, MPI_SUM, comm, &request);
  }
  MPI_Wait(&request, IGNORE);
}

void types_freed(int *x, int *y, int *counts, int *displs, MPI_Datatype *types, MPI_Comm comm) {
  MPI_Request request;
  MPI_Ialltoallw(x, counts, displs, types, y, counts, displs, types, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'types' is freed while MPI_Ialltoallw may still read it
  free(types);
  MPI_Wait(&request, IGNORE);
}

void ignored_arrays(int *y, int *unused, int *counts, int *displs, MPI_Comm comm) {
  MPI_Request request;
  int rank;
  MPI_Ialltoallv(MPI_IN_PLACE, unused, unused, MPI_INT, y, counts, displs, MPI_INT, comm, &request);
  unused[0] = 0;
  MPI_Wait(&request, IGNORE);
  MPI_Comm_rank(comm, &rank);
  MPI_Igatherv(unused, 1, MPI_INT, y, counts, displs, MPI_INT, 0, comm, &request);
  if (rank != 0)
    counts[0] = 0;
  MPI_Wait(&request, IGNORE);
  free(counts);
}

#if MPI_VERSION < 4
#include <mpi-ext.h>
#define MPI_Allgatherv_init MPIX_Allgatherv_init
#endif

void counts_change_between_rounds(int *x, int *y, int *counts, int *displs, MPI_Comm comm) {
  MPI_Request request;
  MPI_Allgatherv_init(x, 1, MPI_INT, y, counts, displs, MPI_INT, comm, MPI_INFO_NULL, &request);
  x[0] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'counts' is written while {{MPIX?}}_Allgatherv_init may still read it
  counts[0] = 2;
  MPI_Start(&request);
  MPI_Wait(&request, IGNORE);
  MPI_Request_free(&request);
}

void counts_freed_after_last_round(int *x, int *y, int *counts, int *displs, MPI_Comm comm) {
  MPI_Request request;
  MPI_Allgatherv_init(x, 1, MPI_INT, y, counts, displs, MPI_INT, comm, MPI_INFO_NULL, &request);
  MPI_Start(&request);
  MPI_Wait(&request, IGNORE);
  free(counts);
  MPI_Request_free(&request);
  displs[0] = 0;
}

int split_read(MPI_File file) {
  int data[4];
  MPI_File_read_ordered_begin(file, data, 4, MPI_INT);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'data' is read while MPI_File_read_ordered_begin may still write to it
  int first = data[0];
  MPI_File_read_ordered_end(file, data, IGNORE);
  return first;
}

void end_elsewhere(MPI_File);

void split_writes(MPI_File file, int *a, int *b) {
  MPI_File_write_all_begin(file, a, 4, MPI_INT);
  b[0] = a[0];
  MPI_File_write_all_end(file, a, IGNORE);
  a[0] = 0;
  MPI_File_write_all_begin(file, b, 4, MPI_INT);
  end_elsewhere(file);
  b[0] = 0;
}

void two_files(int *a, int *b) {
  MPI_File one, two;
  MPI_File_open(WORLD, "one", MPI_MODE_WRONLY, MPI_INFO_NULL, &one);
  MPI_File_open(WORLD, "two", MPI_MODE_WRONLY, MPI_INFO_NULL, &two);
  MPI_File_write_at_all_begin(one, 0, a, 4, MPI_INT);
  MPI_File_write_at_all_begin(two, 0, b, 4, MPI_INT);
  MPI_File_write_at_all_end(one, a, IGNORE);
  a[0] = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'b' is written while MPI_File_write_at_all_begin may still read it
  b[0] = 0;
  MPI_File_write_at_all_end(two, b, IGNORE);
  MPI_File_close(&one);
  MPI_File_close(&two);
}
