// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>

void initialized_twice(void) {
  int provided;
  MPI_Init(0, 0);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Init_thread is called when MPI is already initialized
  // CHECK: note: MPI is initialized here
  MPI_Init_thread(0, 0, MPI_THREAD_FUNNELED, &provided);
}

void finalized_twice(void) {
  MPI_Finalize();
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Finalize is called a second time
  // CHECK: note: MPI is finalized here
  MPI_Finalize();
}

void too_late(MPI_Comm comm) {
  MPI_Finalize();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Barrier is called after MPI_Finalize
  MPI_Barrier(comm);
  MPI_Barrier(comm);
}

void restarted(void) {
  MPI_Finalize();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Init is called after MPI_Finalize
  MPI_Init(0, 0);
}

static int my_rank(void) {
  int rank;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Comm_rank is called before MPI_Init
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int main(int argc, char **argv) {
  int major, minor;
  MPI_Get_version(&major, &minor);
  int rank = my_rank();
  MPI_Init(&argc, &argv);
  MPI_Finalize();
  return rank;
}

// Correct code.

void guarded(void) {
  int flag;
  MPI_Init(0, 0);
  MPI_Initialized(&flag);
  if (!flag)
    MPI_Init(0, 0);
  MPI_Finalize();
  MPI_Finalized(&flag);
  if (!flag)
    MPI_Finalize();
}
