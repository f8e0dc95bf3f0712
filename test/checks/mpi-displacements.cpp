// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <mpi.h>
#include <numeric>
#include <vector>

void inclusiveSum(int *mine) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<int> counts{1, 3, 6}, displs(3), all(10);
  // FIXED: line: std::exclusive_scan(counts.begin(), counts.end(), displs.begin(), 0);
  std::partial_sum(counts.begin(), counts.end(), displs.begin());
  // CHECK: :[[@LINE+2]]:{{.*}} warning: rank 2's block ends at element 16 but 'all' holds 10
  // CHECK: note: displacements are {1, 4, 10}; the running sum of counts {1, 3, 6} is {0, 1, 4}
  MPI_Allgatherv(mine, counts[rank], MPI_INT, all.data(), counts.data(), displs.data(),
                 MPI_INT, MPI_COMM_WORLD);
}

// Correct code.

void shiftedSum(int *mine) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<int> counts{1, 3, 6}, displs(4), all(10);
  std::partial_sum(counts.begin(), counts.end(), displs.begin() + 1);
  MPI_Allgatherv(mine, counts[rank], MPI_INT, all.data(), counts.data(), displs.data(),
                 MPI_INT, MPI_COMM_WORLD);
}
