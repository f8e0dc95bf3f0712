// A loop that only stores is stepped over. All that it may store becomes unknown, and nothing else.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

#include <mpi.h>

struct plan {
  int count, other, *rows;
};
#define NEST for (int i = 0; i < n; i++) for (int j = 0; j < map[i]; j++)
#define SHARE(count) MPI_Bcast(data, count, MPI_INT, 0, MPI_COMM_WORLD)
static int data[4], global;

void keepsOtherMember(struct plan *p, const int *map, int n) {
  p->count = 5;
  NEST p->rows[j] = p->other++;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  SHARE(p->count);
}

void keepsOtherArray(const int *map, int n) {
  int counts[2] = {5, 5}, marks[2] = {0, 0};
  NEST marks[j % 2] = counts[0];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  SHARE(counts[1]);
}

void member(struct plan *p, const int *map, int n) {
  p->count = 5;
  NEST if (i > 2 && j > 2) p->count = 4;
  SHARE(p->count);
}

void globalVariable(const int *map, int n) {
  global = 5;
  NEST if (i > 2 && j > 2) global--;
  SHARE(global);
}

void element(const int *map, int n) {
  int counts[4] = {5, 5, 5, 5};
  NEST if (i > 2) counts[j] = 4;
  SHARE(counts[3]);
}

void throughCopy(const int *map, int n) {
  int counts[4] = {5, 5, 5, 5};
  NEST if (i > 2) {
    int *entry = &counts[j];
    *entry = 4;
  }
  SHARE(counts[3]);
}

void throughCounter(int *counts, int *end) {
  counts[3] = 5;
  for (int *entry = counts; entry != end; ++entry)
    *entry = 4;
  SHARE(counts[3]);
}

void throughTable(int **table, const int *map, int n) {
  int count = 5;
  NEST if (i > 2) {
    table[j] = &count;
    *table[0] = 4;
  }
  SHARE(count);
}

void guardedNull(const int *map, int n) {
  int *absent = 0;
  NEST if (absent) absent[j] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
  SHARE(5);
}

void keepsRequest(MPI_Request *all, const int *map, int n) {
  MPI_Request started;
  MPI_Ibarrier(MPI_COMM_WORLD, &started);
  NEST if (i > 2) all[j] = started;
}
