// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <array>
#include <mpi.h>
#include <vector>

void fixedLength(MPI_Datatype *type) {
  std::array<int, 2> starts{0, 4};
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'count' is 3 but 'starts' has 2 entries
  // FIXED: line: MPI_Type_create_indexed_block(2, 1,
  MPI_Type_create_indexed_block(3, 1, starts.data(), MPI_INT, type);
}

void onlyReserved(MPI_Request *pending) {
  std::vector<MPI_Status> statuses;
  // FIXED: line: statuses.resize(4);
  statuses.reserve(4);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'count' is 4 but 'statuses' has 0 entries
  // CHECK: note: this reserves room but adds no elements
  MPI_Waitall(4, pending, statuses.data());
}

// Correct code.

void grown(int n, MPI_Comm comm) {
  std::vector<MPI_Request> pending;
  for (int i = 0; i < n; i++) {
    pending.emplace_back();
    MPI_Ibarrier(comm, &pending.back());
  }
  MPI_Waitall(pending.size(), pending.data(), MPI_STATUSES_IGNORE);
}
