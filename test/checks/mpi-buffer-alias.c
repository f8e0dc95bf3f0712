// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <stddef.h>

void everywhere(double *x, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'x' and the data received into it overlap
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, x, 4,
  MPI_Allreduce(x, x, 4, MPI_DOUBLE, MPI_SUM, comm);
}

void two_pointers(MPI_Comm comm) {
  double x[4] = {0}, *sum = x;
  // CHECK: :[[@LINE+3]]:{{.*}} warning: the data sent from 'x' and the data received into 'sum' overlap
  // CHECK: note: 'x' is declared here
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, sum, 4,
  MPI_Allreduce(x, sum, 4, MPI_DOUBLE, MPI_SUM, comm);
}

void scatter(int *x) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'x' and the data received into it overlap
  // FIXED: line: MPI_Scatter(x, 2, MPI_INT, rank == 0 ? MPI_IN_PLACE : x, 2,
  MPI_Scatter(x, 2, MPI_INT, x, 2, MPI_INT, 0, MPI_COMM_WORLD);
}

void own_slot(int *all) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'all' and the data received into it overlap
  // FIXED: line: MPI_Allgather(MPI_IN_PLACE, 1, MPI_INT, all,
  MPI_Allgather(&all[rank], 1, MPI_INT, all, 1, MPI_INT, MPI_COMM_WORLD);
}

void exchange(int *x, int peer, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'x' and the data received into it overlap
  // FIXED: line: MPI_Sendrecv_replace(x, 4, MPI_INT, peer, 0, peer, 0, comm, MPI_STATUS_IGNORE);
  MPI_Sendrecv(x, 4, MPI_INT, peer, 0, x, 4, MPI_INT, peer, 0, comm, MPI_STATUS_IGNORE);
}

void wrong_side(MPI_Comm comm) {
  int x = 1;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'recvbuf' of MPI_Allreduce cannot be MPI_IN_PLACE; only 'sendbuf' can
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, &x, 1,
  MPI_Allreduce(&x, MPI_IN_PLACE, 1, MPI_INT, MPI_SUM, comm);
}

#ifndef REPAIRABLE
void partial(MPI_Comm comm) {
  int x[6] = {0};
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the data sent from 'x' and the data received into it overlap
  MPI_Allreduce(x, x + 2, 4, MPI_INT, MPI_SUM, comm);
}

void no_rank_at_hand(int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the data sent from 'x' and the data received into it overlap
  MPI_Reduce(x, x, 4, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
}

void never_in_place(MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'buffer' of MPI_Bcast cannot be MPI_IN_PLACE [
  MPI_Bcast(MPI_IN_PLACE, 1, MPI_INT, 0, comm);
}

void between_groups(int *x, MPI_Comm group, int leader) {
  MPI_Comm inter;
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, leader, 0, &inter);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_IN_PLACE cannot be used on an intercommunicator
  MPI_Allreduce(MPI_IN_PLACE, x, 1, MPI_INT, MPI_SUM, inter);
  MPI_Comm_free(&inter);
}

// The other caller needs the send buffer.
static void sum(int *in, int *out) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'in' and the data received into 'out' overlap
  // CHECK: note: use MPI_IN_PLACE; first check the function's other callers
  MPI_Scan(in, out, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}
void callers(void) {
  int a = 1, b;
  sum(&a, &b);
  sum(&a, &a);
}

#define SUM(x) MPI_Allreduce(x, x, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD)
void in_macro(int *x) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the data sent from 'x' and the data received into it overlap
  SUM(x);
}
#endif

// A rooted call in a helper is judged once the root is known to come there.
int main(void) {
  int me, root = 0, x[4] = {0};
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'x' and the data received into it overlap
  // FIXED: line: MPI_Reduce(me == root ? MPI_IN_PLACE : x, x, 4,
  MPI_Reduce(x, x, 4, MPI_INT, MPI_SUM, root, MPI_COMM_WORLD);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: only the root of MPI_Reduce may pass MPI_IN_PLACE, but other ranks do too
  // FIXED: line: MPI_Reduce(me == 0 ? MPI_IN_PLACE : x, x, 4,
  MPI_Reduce(MPI_IN_PLACE, x, 4, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
#ifndef REPAIRABLE
  no_rank_at_hand(x);
#endif
  MPI_Finalize();
}

// Correct code.

void halves(MPI_Comm comm) {
  int x[8] = {0};
  MPI_Allreduce(x, x + 4, 4, MPI_INT, MPI_SUM, comm);
}

void empty(int *x, MPI_Comm comm) {
  MPI_Allreduce(x, x, 0, MPI_INT, MPI_SUM, comm);
  MPI_Allreduce(NULL, NULL, 0, MPI_INT, MPI_SUM, comm);
}

void receive_buffer_ignored(int *x, MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Reduce(MPI_IN_PLACE, x, 1, MPI_INT, MPI_SUM, 0, comm);
  else
    MPI_Reduce(x, x, 1, MPI_INT, MPI_SUM, 0, comm);
}

void interleaved_columns(int peer, MPI_Comm comm) {
  double grid[4][4] = {{0}};
  MPI_Datatype column;
  MPI_Type_vector(4, 1, 4, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  MPI_Sendrecv(&grid[0][1], 1, column, peer, 1, &grid[0][3], 1, column, peer, 1,
               comm, MPI_STATUS_IGNORE);
  MPI_Type_free(&column);
}

void no_partner(int *x, int peer, MPI_Comm comm) {
  MPI_Sendrecv(x, 4, MPI_INT, MPI_PROC_NULL, 2, x, 4, MPI_INT, peer, 2, comm,
               MPI_STATUS_IGNORE);
}
