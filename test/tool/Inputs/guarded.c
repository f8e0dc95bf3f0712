#include <mpi.h>

#ifdef WANTED
void sendOne(void) {
  double x = 1;
  MPI_Send(&x, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
}
#endif
