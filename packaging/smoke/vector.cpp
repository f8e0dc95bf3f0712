#include <iostream>
#include <mpi.h>
#include <vector>

void share() {
  std::vector<double> values(4);
  MPI_Bcast(values.data(), 4, MPI_INT, 0, MPI_COMM_WORLD);
}
