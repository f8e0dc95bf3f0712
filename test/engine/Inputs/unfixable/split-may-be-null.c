// The colour may be MPI_UNDEFINED, and a null communicator cannot be freed.
#include <mpi.h>
void join(int colour, MPI_Comm comm) {
  MPI_Comm part;
  MPI_Comm_split(comm, colour, 0, &part);
}
