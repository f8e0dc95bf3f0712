// Every jump is a Goto, and a call that never returns ends the path.
// RUN: mpi-tidy --dump-ir %s -- %mpich | FileCheck %s
// RUN: mpi-tidy --dump-ir %s -- %openmpi | FileCheck %s

#include <mpi.h>
#include <stdlib.h>
_Noreturn void die(void);

int loops(int n) {
  for (int i = 0; i < n; i++) {
    if (i == 2) continue;
    // CHECK: Loop(Less(Load(&i), Load(&n)), {
    // CHECK: Goto<[[NEXT:[0-9]+]]>
    if (i == 5) break;
    // CHECK: Goto<[[AFTER:[0-9]+]]>
    MPI_Barrier(MPI_COMM_WORLD);
    // CHECK: Label<[[NEXT]]>
    // CHECK-NEXT: }, Update<Add old>(&i, 1))
    // CHECK-NEXT: Label<[[AFTER]]>
  }
  do { n--; } while (0);
  // CHECK-NOT: Loop
  // CHECK: Update<Subtract old>(&n, 1)
  do { n /= 2; } while (n);
  // CHECK: Loop<last>(Load(&n), {
again:
  switch (n) {
  // CHECK: Label<[[AGAIN:[0-9]+]] back>
  // CHECK-NEXT: If(Equal(Load(&n), 1), Goto
  // CHECK-NEXT: If(And(GreaterEqual(Load(&n), 4), LessEqual(Load(&n), 6)), Goto
  case 1: n = 3;
  case 4 ... 6: break;
  default: goto again;
  // CHECK: Goto<[[AGAIN]]>
  }
  if (n < 0) die();
  // CHECK: Call<die>
  // CHECK-NEXT: Abort
  return ({ int m = n ?: 1; m + 1; });
  // CHECK: If(Load(&[[ONCE:%[0-9]+]]), Load(&[[ONCE]]), 1)
}

int main(void) {
  if (loops(3)) exit(2);
  // CHECK: function main() entry mpi
  // CHECK: Exit(2)
  // CHECK: Return(0)
}
