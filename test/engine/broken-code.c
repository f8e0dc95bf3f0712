// A statement that does not compile may have set any entry.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

#include <mpi.h>

int main(void) {
  int size, all[4];
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int counts[size], starts[4] = {0};
  for (int p = 0; p < size; p++) {
    // CHECK: :[[@LINE+1]]:{{.*}} error:
    counts[p] 1;
    [p] = p;
  }
  MPI_Allgatherv(&size, 1, MPI_INT, all, counts, starts, MPI_INT, MPI_COMM_WORLD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Bcast uses 5 elements
  MPI_Bcast(all, 5, MPI_INT, 0, MPI_COMM_WORLD);
}
