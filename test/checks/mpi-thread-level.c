// RUN: %diagnose %mpich -fopenmp -DLEVEL=MPI_THREAD_FUNNELED
// RUN: not mpi-tidy %s -- %openmpi -fopenmp | FileCheck %s --check-prefixes=PLAIN,ANY --implicit-check-not=warning:
// RUN: not mpi-tidy %s -- %mpich -fopenmp -DLEVEL=MPI_THREAD_SINGLE | FileCheck %s --check-prefix=SINGLE
// RUN: not mpi-tidy %s -- %mpich -fopenmp -DLEVEL=MPI_THREAD_SERIALIZED | FileCheck %s --check-prefix=ANY --implicit-check-not=warning:
// RUN: mpi-tidy %s -- %mpich -fopenmp -DLEVEL=MPI_THREAD_MULTIPLE
// RUN: mpi-tidy %s -- %mpich -fopenmp -DLEVEL=argc
#include <mpi.h>
#include <omp.h>

static void notify(int tag) {
  MPI_Sendrecv(&tag, 1, MPI_INT, MPI_PROC_NULL, tag, 0, 0, MPI_INT,
               MPI_PROC_NULL, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void compute(double *x, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    x[i] = rank * MPI_Wtime();
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

void funnel(void) {
#pragma omp parallel
  {
#pragma omp masked
    // SINGLE: :[[@LINE+1]]:5: warning: MPI_Barrier is called while other threads are running, which needs MPI_THREAD_FUNNELED, but the program asks for MPI_THREAD_SINGLE
    MPI_Barrier(MPI_COMM_WORLD);
    if (omp_get_thread_num() == 0)
      notify(0);
    int isMain;
    MPI_Is_thread_main(&isMain);
    if (isMain)
      notify(1);
  }
}

void serialize(void) {
#pragma omp parallel
  {
#pragma omp single
    // CHECK: :[[@LINE+4]]:5: warning: MPI_Barrier may be called by a thread other than the main one, which needs MPI_THREAD_SERIALIZED, but the program asks for MPI_THREAD_FUNNELED
    // CHECK: :[[@LINE-2]]:1: note: any one thread of the team runs this 'single' region
    // CHECK: note: ask MPI_Init_thread for MPI_THREAD_SERIALIZED, or leave the call to the main thread
    // PLAIN: :[[@LINE+1]]:5: warning: {{.*}} asks for MPI_THREAD_SINGLE
    MPI_Barrier(MPI_COMM_WORLD);
#pragma omp critical
    notify(2);
  }
}

void overlap(int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    // CHECK: :[[@LINE+2]]:5: warning: MPI_Send may be called while another thread is in MPI, which needs MPI_THREAD_MULTIPLE
    // ANY: :[[@LINE+1]]:5: warning:
    MPI_Send(&i, 1, MPI_INT, MPI_PROC_NULL, i, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
#ifdef LEVEL
  int provided;
  MPI_Init_thread(&argc, &argv, LEVEL, &provided);
  if (provided > MPI_THREAD_FUNNELED + 1) {
#pragma omp parallel
    notify(3);
  }
#else
  MPI_Init(&argc, &argv);
#endif
  double x[4];
  compute(x, 4);
  funnel();
  serialize();
  overlap(argc);
  MPI_Finalize();
}
