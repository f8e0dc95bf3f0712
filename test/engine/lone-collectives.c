// A collective under a test of the rank is found with calls out of view around
// it, unless one of those could be the other ranks' part.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>

void work(void);
void report(const char *format, ...);
void serve(MPI_Comm comm);
void catch_up(int rank);
int is_worker(void);

void sum_at_root(MPI_Comm comm, double *part, double *total) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  work();
  if (rank == 0)
    MPI_Reduce(part, total, 1, MPI_DOUBLE, MPI_SUM, 0, comm);
  // CHECK: :[[@LINE-1]]:5: warning: only rank 0 calls this MPI_Reduce, but all ranks of its communicator must [mpi-collective-mismatch]
  // CHECK: :[[@LINE-3]]:7: note: the ranks part here
  report("done");
  work();
}

void root_left_out(MPI_Comm comm, int root, int *mine, int *all) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  work();
  if (rank != root)
    MPI_Gather(mine, 1, MPI_INT, all, 1, MPI_INT, root, comm);
  // CHECK: :[[@LINE-1]]:5: warning: the root never calls this MPI_Gather, but other ranks of its communicator do
  work();
}

void answered_too_late(MPI_Comm comm, long *part, long *total) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  work();
  if (rank == 0)
    MPI_Allreduce(part, total, 1, MPI_LONG, MPI_MIN, comm);
  // CHECK: :[[@LINE-1]]:5: warning: only rank 0 calls this MPI_Allreduce
  MPI_Barrier(comm);
  if (rank != 0)
    work();
}

void answered_out_of_view(MPI_Comm comm, int *n) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Scan(MPI_IN_PLACE, n, 1, MPI_INT, MPI_SUM, comm);
  work();
  if (rank != 0)
    work();
}

void answered_by_a_call_with_the_rank(MPI_Comm comm, int *n) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Scan(MPI_IN_PLACE, n, 1, MPI_INT, MPI_MAX, comm);
  catch_up(rank);
}

void answered_in_disguise(MPI_Comm comm, int *n) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Scan(MPI_IN_PLACE, n, 1, MPI_INT, MPI_MIN, comm);
  if (is_worker())
    MPI_Scan(MPI_IN_PLACE, n, 1, MPI_INT, MPI_MIN, comm);
}

void served_in_disguise(MPI_Comm comm, int *n) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Scan(MPI_IN_PLACE, n, 1, MPI_INT, MPI_BOR, comm);
  if (is_worker())
    serve(comm);
}

void on_another_communicator(MPI_Comm node, MPI_Comm leaders, int *n) {
  int rank;
  MPI_Comm_rank(node, &rank);
  work();
  if (rank == 0)
    MPI_Exscan(MPI_IN_PLACE, n, 1, MPI_INT, MPI_SUM, leaders);
}

void in_turn(MPI_Comm comm, int *mine, int *all) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  work();
  for (int turn = 0; turn < size; turn++)
    if (rank == turn)
      MPI_Allgather(mine, 1, MPI_INT, all, 1, MPI_INT, comm);
}

void root_goes_first(MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  work();
  if (rank != 0)
    MPI_Barrier(comm);
}

void root_is_done(MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  work();
  if (rank == 0)
    MPI_Barrier(comm);
}

void each_rank_is_root_once(MPI_Comm comm, int *mine, int *theirs) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  for (int root = 0; root < rank; root++)
    MPI_Bcast(theirs, 1, MPI_INT, root, comm);
  MPI_Bcast(mine, 1, MPI_INT, rank, comm);
  for (int root = rank + 1; root < size; root++)
    MPI_Bcast(theirs, 1, MPI_INT, root, comm);
}

void parked_until_the_abort(MPI_Comm comm, int *n) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank != 0)
    MPI_Allreduce(MPI_IN_PLACE, n, 1, MPI_INT, MPI_LOR, comm);
  MPI_Abort(comm, 1);
}

void served_with_a_pattern(MPI_Comm comm, int *n) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Allreduce(MPI_IN_PLACE, n, 1, MPI_INT, MPI_LAND, comm);
  else
    report("out%04d.dat");
}

void culprit_tells_why(MPI_Comm comm, int culprit, char *mine, char *theirs) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == culprit) {
    MPI_Bcast(mine, 80, MPI_CHAR, culprit, comm);
    MPI_Abort(comm, 1);
  }
  if (culprit >= 0)
    MPI_Bcast(theirs, 80, MPI_CHAR, culprit, comm);
}
