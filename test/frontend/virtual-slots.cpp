// The slot of a virtual function depends on its class alone, and not on which
// functions this unit calls first.
// RUN: mpi-tidy --dump-ir %s -- %mpich | FileCheck %s
#include <mpi.h>

struct Solver {
  virtual void setup();
  virtual void step() { MPI_Barrier(MPI_COMM_WORLD); }
};

struct Parallel : Solver {
  virtual void gather() { MPI_Barrier(MPI_COMM_WORLD); }
  void step() override { MPI_Barrier(MPI_COMM_SELF); }
};

// CHECK-LABEL: function run(
void run(Parallel *solver) {
  solver->gather();
  // CHECK: IndirectCall({{.*}}Member<+16>
  solver->step();
  // CHECK: IndirectCall({{.*}}Member<+8>
}
