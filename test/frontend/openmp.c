// A parallel region runs once, and what its threads change is unknown.
// RUN: mpi-tidy --dump-ir %s -- %mpich -fopenmp | FileCheck %s
// RUN: mpi-tidy --dump-ir %s -- %openmpi -fopenmp | FileCheck %s

#include <mpi.h>
void sum(int n, int *v) {
  int total = 0, threads = 0;
#pragma omp parallel for reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += v[i];
    // CHECK: Update<Add>(&total,
    // CHECK: Store(&total, Unknown)
#pragma omp parallel
  {
#pragma omp atomic
    threads++;
    // CHECK: Store(&threads, Unknown)
#pragma omp barrier
#pragma omp master
    MPI_Barrier(MPI_COMM_WORLD);
    // CHECK: MPI_Barrier(MPI_COMM_WORLD)
  }
}
