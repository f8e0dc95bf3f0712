// Aggregates, variable-length arrays and the C library.
// RUN: mpi-tidy --dump-ir %s -- %mpich | FileCheck %s
// RUN: mpi-tidy --dump-ir %s -- %openmpi | FileCheck %s

#include <complex.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct point { int x, y; unsigned flag : 1; };
void *arena(size_t bytes) __attribute__((alloc_size(1)));
static struct point shifted(struct point p) { p.x++; return p; }

void aggregates(void) {
  int partial[4] = {[1] = 5};
  // CHECK: SetBytes(Convert<int *>(&partial), 0,
  // CHECK-NEXT: Store(Index<4>(Convert<int *>(&partial), 1), 5)
  struct point p = {1, 2, 1}, q;
  // CHECK-NOT: SetBytes
  // CHECK: Store(Member<y+4>(&p), 2)
  q = shifted(p);
  // CHECK: Call<shifted>(&%
  // CHECK: Copy(&%{{[0-9]+}}, &p, 12)
  q.flag = p.flag;
  // CHECK: Unknown({{.*}}flag+8>(&q)), Unknown(
  char name[8] = "abc";
  // CHECK: Copy(&name, "abc", 4)
  volatile int seen = 0;
  double complex z = 1 + 2 * I;
  z *= z;
  // CHECK: Overwrite(&z)
  MPI_Bcast((int[]){seen, 2}, 2, MPI_INT, 0, MPI_COMM_WORLD);
  // CHECK: Store({{.*}}, Unknown({{.*}}&seen
}

void lengths(int n, int m, double rows[n][m]) {
  int grid[n][m];
  // CHECK: Store(&[[N:%[0-9]+]], Load(&n))
  // CHECK: Declare<grid: int[n][m]>(Multiply(Convert<size_t>(Load(&[[N]])),
  n = 0;
  MPI_Bcast(grid[1], sizeof grid, MPI_BYTE, 0, MPI_COMM_WORLD);
  // CHECK: MPI_Bcast({{.*}}Convert<int>(Multiply(Convert<size_t>(Load(&[[N]])),
  rows[1][2] = 0;
}

void library(char *text, int n) {
  int *a = malloc(n * sizeof *a), *b = calloc(n, sizeof(int)), *c = arena(8);
  // CHECK: Allocate(Multiply(Convert<size_t>(Load(&n)), SizeOf<4>))
  // CHECK: AllocateZeroed(Multiply(
  // CHECK: Call<arena>(Convert<size_t>(8))
  memcpy(a, b, 4);
  sscanf(text, "%d", &n);
  // CHECK: ReadInput(&n)
  sprintf(text, "%p", a);
  // CHECK: Overwrite(
  // CHECK-NEXT: Unknown({{.*}}Load(&a))
  n = atoi(text) + abs(n) + rand() + (b - a);
  // CHECK: ParseInput<atoi>({{.*}}Pure<abs>({{.*}}Divide(Subtract(Load(&b), Load(&a)), 4)
  __asm__("" : "=r"(n));
  // CHECK: Call<?>(&n)
  free(a);
  // CHECK: Free(
  MPI_Finalize();
}
