// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

// Whole programs are in test/races.

#include <mpi.h>

#define OPEN                                                                   \
  int rank, size, one = 1;                                                     \
  MPI_Win win;                                                                 \
  MPI_Comm_rank(comm, &rank);                                                  \
  MPI_Comm_size(comm, &size);                                                  \
  MPI_Win_create(cells, 8, 4, MPI_INFO_NULL, comm, &win)

void shared_locks(int *cells, MPI_Comm comm) {
  OPEN;
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
  // CHECK: :[[@LINE+3]]:{{.*}} warning: with 2 processes, rank 1's MPI_Put writes bytes 4 to 7 of rank 0's window 'win', which races with rank 0's MPI_Put
  // CHECK: :[[@LINE+2]]:{{.*}} note: rank 0 writes bytes 4 to 7 of its own window 'win' here
  // CHECK: note: {{.*}} if either order will do, make both under an exclusive lock
  MPI_Put(&one, 1, MPI_INT, 0, 1, 1, MPI_INT, win);
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
}

void exclusive_locks(int *cells, MPI_Comm comm) {
  OPEN;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Put(&one, 1, MPI_INT, 0, 1, 1, MPI_INT, win);
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
}

void read_back(int *cells, int *seen, MPI_Comm comm) {
  OPEN;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Put(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  // CHECK: :[[@LINE+4]]:{{.*}} warning: {{.*}} MPI_Get reads bytes 0 to 7 of its own window 'win', which races with its own MPI_Put
  // CHECK: :[[@LINE-2]]:{{.*}} note: rank 0 writes bytes 0 to 3
  // CHECK: :[[@LINE+3]]:{{.*}} note: the MPI_Put is not complete until here
  // CHECK: note: complete the MPI_Put first, with MPI_Win_flush or MPI_Win_unlock
  MPI_Get(seen, 2, MPI_INT, 0, 0, 2, MPI_INT, win);
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
}

void read_back_after_flush(int *cells, int *seen, MPI_Comm comm) {
  OPEN;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Put(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  MPI_Win_flush(0, win);
  MPI_Get(seen, 2, MPI_INT, 0, 0, 2, MPI_INT, win);
  MPI_Win_unlock(0, win);
  MPI_Win_free(&win);
}

// Nothing says that this is meant for more than two processes.
void one_worker(int *cells, MPI_Comm comm) {
  OPEN;
  MPI_Win_fence(0, win);
  if (rank != 0)
    MPI_Put(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  MPI_Win_free(&win);
}
