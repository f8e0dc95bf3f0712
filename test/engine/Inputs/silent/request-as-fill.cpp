// The request is kept as the value of new elements.
#include <mpi.h>
#include <vector>
struct Q {
  std::vector<MPI_Request> pending;
  void post(double *x, int to, int n) {
    MPI_Request q;
    MPI_Isend(x, 4, MPI_DOUBLE, to, 0, MPI_COMM_WORLD, &q);
    pending.resize(n + 1, q);
  }
};
