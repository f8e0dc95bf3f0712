#include <immintrin.h>
#include <mpi.h>
#include <omp.h>
#include <quadmath.h>
#include <stdio.h>

void share(void) {
  double threads = omp_get_max_threads();
  MPI_Bcast(&threads, 1, MPI_INT, 0, MPI_COMM_WORLD);
}
