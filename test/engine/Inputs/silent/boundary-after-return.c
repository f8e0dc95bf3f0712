// Only the rank whose partner is null gets past the return.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
struct grid {
  int rank, left, n;
  double *u;
  MPI_Request req;
  MPI_Comm comm;
};
void begin_halo(struct grid *g) {
  MPI_Irecv(&g->u[0], 1, MPI_DOUBLE, g->left, 0, g->comm, &g->req);
  if (g->rank != 0)
    return;
  g->u[0] = 1.0;
}
