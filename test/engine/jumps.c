// Code is checked whichever way a jump leads to it.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>
#define W MPI_COMM_WORLD
int ask(void);

void backward(double x) {
  goto test;
send:
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  return;
test:
  if (ask())
    goto send;
}

void keepsValuesOverSeveralJumps(void) {
  int all[4] = {0}, count;
  goto first;
third:
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  MPI_Bcast(all, count, MPI_INT, 0, W);
  return;
second:
  ++count;
  goto third;
first:
  count = 4;
  goto second;
}

void intoABlock(double x, int n) {
  if (0) {
    while (n--) {
    inside:
      // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
      MPI_Send(&x, 1, MPI_INT, 1, 0, W);
    }
    return;
  }
  goto inside;
}

void computed(const unsigned char *code, double x) {
  static void *const table[] = {&&stop, &&send, &&skip};
  goto *table[*code++];
stop:
  return;
send:
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  goto *table[*code++];
skip:
  goto *table[*code++];
}

void assembly(double x) {
  asm goto("" : : : : there);
  return;
there:
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, 1, 0, W);
}

// The rest is correct.

void takesOnlyItsTarget(void) {
  int all[4] = {0}, count = 8;
  void *next = &&none, *other = &&some;
  goto *next;
some:
  MPI_Bcast(all, count, MPI_INT, 0, W);
none:
  (void)other;
}

void waitsBehind(int *data) {
  MPI_Request request;
  goto start;
finish:
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  *data = 0;
  return;
start:
  MPI_Isend(data, 1, MPI_INT, 1, 0, W, &request);
  goto finish;
}

int main(int argc, char **argv) {
  int rank, x = 0, round = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(W, &rank);
  goto test;
again:
  MPI_Bcast(&x, 1, MPI_INT, 0, W);
test:
  if (round++ < 3)
    goto again;
  if (rank == 0)
    MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  goto choose;
receive:
  MPI_Recv(&x, 1, MPI_INT, 0, 0, W, MPI_STATUS_IGNORE);
  goto end;
choose:
  if (rank == 1)
    goto receive;
end:
  MPI_Finalize();
}
