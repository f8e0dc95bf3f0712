// --trace says where and why each value that a call needs became unknown.
// DEFINE: %{trace} = mpi-tidy %s --trace
// RUN: %{trace}=arguments -- %mpich | FileCheck %s --check-prefix=ARGUMENTS
// RUN: %{trace}=arguments -- %openmpi | FileCheck %s --check-prefix=ARGUMENTS
// RUN: %{trace}=causes -- %mpich | FileCheck %s --check-prefix=CAUSES
// RUN: %{trace}=repeats -- %mpich | FileCheck %s --check-prefix=REPEATS
// RUN: %{trace}=costly -- %mpich | FileCheck %s --check-prefix=COSTLY
// RUN: %{trace}=countdown -- %mpich | FileCheck %s --check-prefix=NO-MPI
// RUN: not %{trace}=absent -- %mpich 2>&1 | FileCheck %s --check-prefix=ABSENT

#include <mpi.h>
#include <stdlib.h>

#define SEND(count) MPI_Send(data, count, MPI_INT, 0, 0, MPI_COMM_SELF)

int asked(void);
void configure(int *);
int data[100], global;

// ARGUMENTS: function 'arguments'
// ARGUMENTS: symbolic run
void arguments(int n, double *given) {
  double *field = malloc(2 * n * sizeof *field);
  MPI_Datatype pair;
  MPI_Request request;
  MPI_Type_contiguous(2, MPI_DOUBLE, &pair);
  MPI_Type_commit(&pair);
  // ARGUMENTS: line [[@LINE+2]]: MPI_Isend(buf: 'field' (double[2 * n], from byte 16), count: n - 1, datatype: 'pair' (usable, from line [[@LINE-2]], 16 bytes), dest: 1, tag: 7, comm: MPI_COMM_WORLD, request: 'request')
  // ARGUMENTS-NEXT: 'n' is unknown: it comes from outside the traced function
  MPI_Isend(field + 2, n - 1, pair, 1, 7, MPI_COMM_WORLD, &request);
  // ARGUMENTS: line [[@LINE+1]]: MPI_Wait(request: 'request' (active, from line [[@LINE-1]]))
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  // ARGUMENTS: line [[@LINE+2]]: MPI_Recv(buf: 'given' (double, size unknown), count: 1, datatype: MPI_DOUBLE, source: MPI_ANY_SOURCE,
  // ARGUMENTS-NEXT: the object behind 'given' is unknown: it comes from outside
  MPI_Recv(given, 1, MPI_DOUBLE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&pair);
  free(field);
  // ARGUMENTS: outcome: complete after
  // ARGUMENTS: no world is run
}

// NO-MPI: function 'countdown'
// NO-MPI: no runs: it reaches no MPI call
// ABSENT: nothing to trace
static int countdown(int n) { return n > 0 ? countdown(n - 1) : 0; }

void causes(int *anywhere) {
  int written = 1;
  // The first call that may write it is named, not the last.
  // CAUSES: 'written' is unknown since line [[@LINE+1]]: 'configure' has no body in the project, and may write or return it
  configure(&written);
  asked();
  SEND(written);

  int joined = 1;
  // CAUSES: 'joined' is unknown since line [[@LINE+1]]: it differs between the arms of a branch
  if (asked())
    joined = 2;
  SEND(joined);

  int widened = 0;
  // CAUSES: 'widened' is unknown since line [[@LINE+1]]: it changes in a loop
  for (int i = 0; i < 1000; ++i)
    widened += data[i % 100];
  SEND(widened);

  written = 3;
  // CAUSES: 'written' is unknown since line [[@LINE+1]]: a store through an unknown pointer may change it
  *anywhere = 4;
  SEND(written);

  // CAUSES: 'recursive' is unknown since line {{[0-9]+}}: 'countdown' is called recursively
  int recursive = countdown(2);
  SEND(recursive);

  global = 5;
  // CAUSES: 'global' is unknown since line [[@LINE+1]]: 'asked' has no body
  asked();
  asked();
  SEND(global);
}

void repeats(void) {
  for (int i = 0; i < 20; ++i) {
    // REPEATS: line [[@LINE+1]]: MPI_Barrier(comm: MPI_COMM_SELF) [20 times]
    MPI_Barrier(MPI_COMM_SELF);
    // REPEATS-COUNT-3: line [[@LINE+3]]: MPI_Send
    // REPEATS-NEXT: MPI_Send({{.*}} count: 3, {{.*}}) [and 16 more here]
    // REPEATS-NEXT: outcome:
    MPI_Send(data, i, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF);
  }
}

#define TEN(x) x x x x x x x x x x
static void tiring(void) { TEN(TEN(TEN(data[0] += data[1];))) MPI_Barrier(MPI_COMM_SELF); }

// COSTLY: 'tiring' is too costly to follow, and may communicate
void costly(void) { TEN(TEN(tiring();)) }
