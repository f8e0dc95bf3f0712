// The initialisers of globals are checked in a file that has no `main`.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

#include <mpi.h>
double values[4];
// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
int result = MPI_Send(values, 4, MPI_INT, 1, 0, MPI_COMM_WORLD);

static int share(int count) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  return MPI_Bcast(values, count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}
namespace grid {
inline const int shared = share(5);
}

// What they start, code elsewhere may end.
MPI_Request request;
int started = MPI_Irecv(values, 4, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
struct Library {
  Library() { MPI_Init(nullptr, nullptr); MPI_Comm_dup(MPI_COMM_WORLD, &own); }
  ~Library() { MPI_Comm_free(&own); MPI_Finalize(); }
  MPI_Comm own;
} library;
