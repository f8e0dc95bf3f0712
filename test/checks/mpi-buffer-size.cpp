// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <vector>

void onlyReserved(MPI_Comm comm) {
  std::vector<int> v;
  // FIXED: line: v.resize(8);
  v.reserve(8);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Recv may write 8 elements but 'v' holds 0
  // CHECK: note: this reserves room but adds no elements
  MPI_Recv(v.data(), 8, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
}

#ifndef REPAIRABLE
void braces(MPI_Comm comm) {
  std::vector<int> v{8};
  // CHECK: :[[@LINE+2]]:{{.*}} warning: MPI_Send reads 8 elements but 'v' holds 1
  // CHECK: note: 'v' gets its length here
  MPI_Send(v.data(), 8, MPI_INT, 1, 0, comm);
}

void oneElement(MPI_Comm comm) {
  int *x = new int(8);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 8 elements but 'x' holds 1
  MPI_Send(x, 8, MPI_INT, 1, 0, comm);
  delete x;
}
#endif

// Correct code.

void resized(MPI_Comm comm) {
  int n;
  std::vector<int> v;
  MPI_Bcast(&n, 1, MPI_INT, 0, comm);
  v.resize(n);
  MPI_Bcast(v.data(), n, MPI_INT, 0, comm);
}
