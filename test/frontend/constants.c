// MPI's constants keep their names, and nothing is folded through them.
// RUN: mpi-tidy --dump-ir %s -- %mpich | FileCheck %s
// RUN: mpi-tidy --dump-ir %s -- %openmpi | FileCheck %s

#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD
#define REAL (MPI_DOUBLE)
#define MUST(call) if ((call) != MPI_SUCCESS) return
#define TWICE(x) x + x
enum { Tag = 7, Anyone = MPI_ANY_SOURCE };
struct cell { char kind; double mass; };
int counter;
// CHECK: global counter: int = {}
static const int Length = 4;
// CHECK: global Length: int constant = Store(&Length, 4)
static MPI_Datatype table[] = {MPI_INT, MPI_FLOAT};
// CHECK: global table: MPI_Datatype[2] constant
extern int elsewhere;
// CHECK: global elsewhere: int{{$}}

void names(double *x, int *n) {
  MUST(MPI_Recv(x, Length, REAL, Anyone, Tag, WORLD, MPI_STATUS_IGNORE));
  // CHECK: MPI_Recv({{.*}}, Load(&Length), MPI_DOUBLE, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  PMPI_Allreduce(MPI_IN_PLACE, x, 1, table[1], MPI_SUM, WORLD);
  // CHECK: PMPI_Allreduce(Convert<const void *>(MPI_IN_PLACE),
  n[0] = TWICE(MPI_UNDEFINED);
  // CHECK: Add(MPI_UNDEFINED, MPI_UNDEFINED)
  n[1] = sizeof(MPI_INT) > 0;
  // CHECK: SizeOf<{{4|8}}>(MPI_INT)
  n[2] = offsetof(struct cell, mass);
  // CHECK: Convert<int>(8)
  n[3] = counter + elsewhere;
  MPI_Comm none = 0;
  // CHECK: Store(&none, 0)
  const int *weights = MPI_UNWEIGHTED;
  // CHECK: (MPI_UNWEIGHTED)
}

static void unrelated(void) { counter = 1; }
// CHECK-NOT: unrelated
