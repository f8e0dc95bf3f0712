#include <mpi.h>

void addOne(double *sum) {
  double x = 1;
  MPI_Reduce_local(&x, sum, 1, MPI_DOUBLE, MPI_SUM);
}
