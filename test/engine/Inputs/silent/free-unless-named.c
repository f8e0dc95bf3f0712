// The combiner guards the free.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
void release(void) {
  MPI_Datatype t = MPI_INT;
  int a, b, c, combiner;
  MPI_Type_get_envelope(t, &a, &b, &c, &combiner);
  if (combiner != MPI_COMBINER_NAMED)
    MPI_Type_free(&t);
}
