// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <vector>

void sameVector(std::vector<double> &v, MPI_Comm comm) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'v' and the data received into it overlap
  // FIXED: line: MPI_Allreduce(MPI_IN_PLACE, &v[0], 4,
  MPI_Allreduce(v.data(), &v[0], 4, MPI_DOUBLE, MPI_SUM, comm);
}

void reference(MPI_Comm comm) {
  int rank, total = 1;
  int &result = total;
  MPI_Comm_rank(comm, &rank);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the data sent from 'total' and the data received into 'result' overlap
  // FIXED: line: MPI_Reduce(rank == 0 ? MPI_IN_PLACE : &total, &result, 1,
  MPI_Reduce(&total, &result, 1, MPI_INT, MPI_SUM, 0, comm);
}

// Correct code.

void copied(MPI_Comm comm) {
  std::vector<double> v(4), copy = v;
  MPI_Allreduce(copy.data(), v.data(), 4, MPI_DOUBLE, MPI_SUM, comm);
}
