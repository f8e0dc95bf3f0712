// A rank that is stored in a member is found through every spelling of the
// record's type.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>

struct context {
  MPI_Comm group;
  int place;
};
typedef struct context Context;
typedef const Context *View;

struct other {
  MPI_Comm group;
  int place;
};

void start(struct context *c) { MPI_Comm_rank(c->group, &c->place); }

void through_tag(struct context *c) {
  if (c->place == 0)
    MPI_Barrier(c->group);
  // CHECK: :[[@LINE-1]]:5: warning: with 2 processes, rank 0 calls MPI_Barrier here
}

void through_typedef(Context *c, int *n) {
  if (c->place == 0)
    MPI_Allreduce(MPI_IN_PLACE, n, 1, MPI_INT, MPI_SUM, c->group);
  // CHECK: :[[@LINE-1]]:5: warning: with 2 processes, rank 0 calls MPI_Allreduce here
}

void through_pointer_typedef(View c, int *n) {
  if (c->place == 0)
    MPI_Bcast(n, 1, MPI_INT, 0, c->group);
  // CHECK: :[[@LINE-1]]:5: warning: with 2 processes, rank 0 calls MPI_Bcast here
}

void another_type(struct other *c, int *n, int *all) {
  if (c->place == 0)
    MPI_Allgather(n, 1, MPI_INT, all, 1, MPI_INT, c->group);
}
