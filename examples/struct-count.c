// Broadcasts a solver's settings as one struct.
// The fault: the datatype is said to have eight members, and it has three.

#include <mpi.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
  int steps;
  double tolerance;
  char method[8];
} Settings;

static MPI_Datatype settings_type(void) {
  int lengths[3] = {1, 1, 8};
  MPI_Aint offsets[3] = {offsetof(Settings, steps),
                         offsetof(Settings, tolerance),
                         offsetof(Settings, method)};
  MPI_Datatype types[3] = {MPI_INT, MPI_DOUBLE, MPI_CHAR};
  MPI_Datatype type;
  MPI_Type_create_struct(8, lengths, offsets, types, &type);
  MPI_Type_commit(&type);
  return type;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  Settings settings = {0};
  if (rank == 0)
    settings = (Settings){500, 0.001, "jacobi"};
  MPI_Datatype type = settings_type();
  MPI_Bcast(&settings, 1, type, 0, MPI_COMM_WORLD);
  MPI_Type_free(&type);

  if (rank == size - 1)
    printf("%s: %d steps, tolerance %g\n", settings.method, settings.steps,
           settings.tolerance);
  MPI_Finalize();
  return 0;
}
