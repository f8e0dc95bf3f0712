// The trace ends with each fault that a check saw, and what the policy made of it.
// RUN: not mpi-tidy --trace=main %s -- | grep -v '^ *[0-9]* |' | FileCheck %s
#include <mpi.h>

int main(int argc, char **argv) {
  int rank, one = 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  // CHECK: faults that checks saw in 'main':
  // CHECK-DAG: line [[@LINE+1]]: {{.*}} [mpi-invalid-argument]: dropped (a program may assume a process count): another process count is free of it
  MPI_Bcast(&one, 1, MPI_INT, 2, MPI_COMM_WORLD);
  // CHECK-DAG: line [[@LINE+1]]: {{.*}} [mpi-buffer-size]: reported
  MPI_Bcast(&one, 2, MPI_INT, 0, MPI_COMM_WORLD);
  return MPI_Finalize();
}
