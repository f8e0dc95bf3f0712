// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

// Whole programs are in test/engine.

#include <mpi.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define RANKS                                                                  \
  int rank, size;                                                              \
  MPI_Comm_rank(WORLD, &rank);                                                 \
  MPI_Comm_size(WORLD, &size);                                                 \
  int right = (rank + 1) % size, left = (rank + size - 1) % size

void both_receive_first(int *x) {
  RANKS;
  if (rank == 0) {
    // CHECK: :[[@LINE+2]]:{{.*}} warning: with 2 processes, rank 0 waits here for rank 1, which waits at line [[@LINE+5]] for rank 0; this always hangs
    // CHECK: note: rank 1 waits for this MPI_Recv from rank 0, tag 0
    MPI_Recv(x, 1, MPI_INT, 1, 0, WORLD, IGNORE);
    MPI_Send(x, 1, MPI_INT, 1, 0, WORLD);
  } else if (rank == 1) {
    MPI_Recv(x, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Send(x, 1, MPI_INT, 0, 0, WORLD);
  }
}

void ring_of_sends(int *in, int *out) {
  RANKS;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 0 waits here for rank 1, which waits here too for rank 0; this hangs unless MPI buffers the data
  MPI_Send(out, 1, MPI_INT, right, 0, WORLD);
  MPI_Recv(in, 1, MPI_INT, left, 0, WORLD, IGNORE);
}

void long_ring(int *in, int *out) {
  RANKS;
  if (size != 4)
    MPI_Abort(WORLD, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 4 processes, rank 0 waits here for rank 1, which waits here too for rank 2, which waits here too, and so on round to rank 0; this always hangs
  MPI_Ssend(out, 1, MPI_INT, right, 0, WORLD);
  MPI_Recv(in, 1, MPI_INT, left, 0, WORLD, IGNORE);
}

void to_itself(int *in, int *out) {
  RANKS;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: with 2 processes, rank 0 waits here for itself; this always hangs
  MPI_Ssend(out, 1, MPI_INT, rank, 0, WORLD);
  MPI_Recv(in, 1, MPI_INT, rank, 0, WORLD, IGNORE);
}

void across_a_barrier(int *x) {
  RANKS;
  if (rank == 1)
    // CHECK: :[[@LINE+2]]:{{.*}} warning: with 2 processes, rank 1 waits here for rank 0, which waits at line [[@LINE+3]] for rank 1; this always hangs
    // CHECK: note: rank 0 waits for this MPI_Barrier
    MPI_Recv(x, 1, MPI_INT, 0, 0, WORLD, IGNORE);
  MPI_Barrier(WORLD);
  if (rank == 0)
    MPI_Send(x, 1, MPI_INT, 1, 0, WORLD);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  RANKS;
  if (rank == 0)
    MPI_Send(&argc, 1, MPI_INT, 1, 1, WORLD);
  if (rank == 1)
    // CHECK: :[[@LINE+3]]:{{.*}} warning: with 2 processes, rank 1 waits here for a message with tag 2 that rank 0 never sends; this always hangs
    // CHECK: note: rank 0 ends here
    // CHECK: note: nothing receives rank 0's MPI_Send to rank 1, tag 1
    MPI_Recv(&argc, 1, MPI_INT, 0, 2, WORLD, IGNORE);
  MPI_Finalize();
}

// Correct code.

void combined(int *in, int *out) {
  RANKS;
  MPI_Sendrecv(out, 1, MPI_INT, right, 0, in, 1, MPI_INT, left, 0, WORLD, IGNORE);
}

void receive_posted_first(int *in, int *out) {
  RANKS;
  MPI_Request request;
  MPI_Irecv(in, 1, MPI_INT, left, 0, WORLD, &request);
  MPI_Ssend(out, 1, MPI_INT, right, 0, WORLD);
  MPI_Wait(&request, IGNORE);
}

void one_rank_breaks_the_ring(int *in, int *out) {
  RANKS;
  if (rank == 0)
    MPI_Ssend(out, 1, MPI_INT, right, 0, WORLD);
  MPI_Recv(in, 1, MPI_INT, left, 0, WORLD, IGNORE);
  if (rank != 0)
    MPI_Ssend(out, 1, MPI_INT, right, 0, WORLD);
}

void open_chain(int *in, int *out) {
  RANKS;
  MPI_Send(out, 1, MPI_INT, rank + 1 < size ? right : MPI_PROC_NULL, 0, WORLD);
  MPI_Recv(in, 1, MPI_INT, rank > 0 ? left : MPI_PROC_NULL, 0, WORLD, IGNORE);
}

void sent_by_the_caller(int *x) {
  RANKS;
  if (rank == 1)
    MPI_Recv(x, 1, MPI_INT, 0, 0, WORLD, IGNORE);
}

void ring_primed_by_the_caller(int *x) {
  RANKS;
  MPI_Recv(x, 1, MPI_INT, left, 0, WORLD, IGNORE);
  MPI_Send(x, 1, MPI_INT, right, 0, WORLD);
}
