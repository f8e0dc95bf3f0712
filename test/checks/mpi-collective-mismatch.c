// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

// Whole programs are in test/engine.

#include <mpi.h>

#define WORLD MPI_COMM_WORLD

static int my_rank(void) {
  int rank;
  MPI_Comm_rank(WORLD, &rank);
  return rank;
}

void only_one_rank(double *mine, double *sum) {
  if (my_rank() == 0)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 0 calls MPI_Scan here but rank 1 never does
    MPI_Scan(mine, sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
}

void on_any_communicator(int *x, MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank != 0)
    return;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 0 calls MPI_Exscan here but rank 1 never does
  MPI_Exscan(MPI_IN_PLACE, x, 1, MPI_INT, MPI_SUM, comm);
}

void other_order(int *x) {
  if (my_rank() == 0) {
    // CHECK: :[[@LINE+2]]:{{.*}} warning: with 2 processes, rank 0 calls MPI_Bcast here while rank 1 calls MPI_Barrier at line
    // CHECK: note: rank 1 is here
    MPI_Bcast(x, 1, MPI_INT, 0, WORLD);
    MPI_Barrier(WORLD);
  } else {
    MPI_Barrier(WORLD);
    MPI_Bcast(x, 1, MPI_INT, 0, WORLD);
  }
}

void blocking_against_nonblocking(void) {
  MPI_Request request;
  if (my_rank() == 0) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 0 calls MPI_Barrier here while rank 1 calls MPI_Ibarrier at line
    MPI_Barrier(WORLD);
  } else {
    MPI_Ibarrier(WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

void each_its_own_root(int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 1 names root 1 in this MPI_Bcast but rank 0 names root 0
  MPI_Bcast(x, 1, MPI_INT, my_rank(), WORLD);
}

void other_operation(int *x) {
  MPI_Op op = my_rank() == 0 ? MPI_SUM : MPI_MAX;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 1 uses MPI_MAX in this MPI_Allreduce but rank 0 uses MPI_SUM
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_INT, op, WORLD);
}

void add(void *in, void *inout, int *length, MPI_Datatype *type);

void own_operation(int *x) {
  MPI_Op op;
  MPI_Op_create(add, 1, &op);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 1 uses an operation of its own in this MPI_Allreduce but rank 0 uses MPI_SUM
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_INT, my_rank() ? op : MPI_SUM, WORLD);
  MPI_Op_free(&op);
}

void other_count(int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 1 reduces 2 MPI_INT in this MPI_Allreduce but rank 0 reduces 1 MPI_INT
  MPI_Allreduce(MPI_IN_PLACE, x, my_rank() + 1, MPI_INT, MPI_SUM, WORLD);
}

void longer_is_wrong_too(int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 1 expects 8 MPI_INT from rank 0 in this MPI_Bcast but is sent 4 MPI_INT
  MPI_Bcast(x, my_rank() == 0 ? 4 : 8, MPI_INT, 0, WORLD);
}

void other_type(int *i, float *f) {
  if (my_rank() == 0)
    MPI_Bcast(i, 1, MPI_INT, 0, WORLD);
  else
    // CHECK: :[[@LINE+2]]:{{.*}} warning: with 2 processes, rank 1 expects MPI_FLOAT from rank 0 in this MPI_Bcast but is sent MPI_INT
    // CHECK: note: rank 0 is here
    MPI_Bcast(f, 1, MPI_FLOAT, 0, WORLD);
}

void at_odds_with_itself(int *mine, int *all) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 0 expects 3 MPI_INT from itself in this MPI_Allgather but is sent 2 MPI_INT
  MPI_Allgather(mine, 2, MPI_INT, all, 3, MPI_INT, WORLD);
}

// Correct code.

void one_call_in_each_arm(double *x) {
  if (my_rank() == 0)
    MPI_Reduce(MPI_IN_PLACE, x, 1, MPI_DOUBLE, MPI_SUM, 0, WORLD);
  else
    MPI_Reduce(x, 0, 1, MPI_DOUBLE, MPI_SUM, 0, WORLD);
}

void same_signature(int *x) {
  MPI_Datatype four;
  MPI_Type_contiguous(4, MPI_INT, &four);
  MPI_Type_commit(&four);
  if (my_rank() == 0)
    MPI_Bcast(x, 1, four, 0, WORLD);
  else
    MPI_Bcast(x, 4, MPI_INT, 0, WORLD);
  MPI_Type_free(&four);
}

void ignored_away_from_the_root(int *mine, int *all) {
  MPI_Gather(mine, 2, MPI_INT, all, my_rank() == 0 ? 2 : 0, MPI_INT, 0, WORLD);
}

void alone(void) {
  if (my_rank() == 0)
    MPI_Barrier(MPI_COMM_SELF);
}

void not_known_to_differ(const int *is_leader) {
  if (*is_leader)
    MPI_Barrier(WORLD);
}

void serve(void);

void partner_out_of_view(void) {
  if (my_rank() == 0)
    MPI_Barrier(WORLD);
  else
    serve();
}

void master(int *order) {
  if (my_rank() == 0)
    MPI_Scatter(order, 1, MPI_INT, MPI_IN_PLACE, 1, MPI_INT, 0, WORLD);
}

void worker(int *order) {
  if (my_rank() != 0)
    MPI_Scatter(0, 1, MPI_INT, order, 1, MPI_INT, 0, WORLD);
}
