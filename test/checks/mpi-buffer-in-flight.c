// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define IGNORE MPI_STATUS_IGNORE

void written(int *x, MPI_Comm comm) {
  MPI_Request request;
  MPI_Isend(x, 4, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' is written while MPI_Isend may still read it
  // CHECK: note: it is handed to MPI here
  x[3] = 0;
  MPI_Wait(&request, IGNORE);
}

int read_too_early(MPI_Comm comm) {
  MPI_Request request;
  int x, copy;
  MPI_Irecv(&x, 1, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is read while MPI_Irecv may still write to it
  copy = x;
  MPI_Wait(&request, IGNORE);
  return copy;
}

void cleared(double *x, MPI_Comm comm) {
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, x, 4, MPI_DOUBLE, MPI_SUM, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is written while MPI_Iallreduce may still write to it
  memset(x, 0, 4 * sizeof *x);
  MPI_Wait(&request, IGNORE);
}

void sent_on(int *x, MPI_Comm comm) {
  MPI_Request request;
  MPI_Irecv(x, 4, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is sent while MPI_Irecv may still write to it
  MPI_Send(x, 4, MPI_INT, 2, 0, comm);
  MPI_Wait(&request, IGNORE);
}

void one_buffer_for_all(int *x, MPI_Comm comm) {
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++)
    // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' is received into while MPI_Irecv may still write to it
    // CHECK: note: an earlier pass hands it to MPI here
    MPI_Irecv(x + i, 2, MPI_INT, 1, i, comm, &requests[i]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

void freed(MPI_Comm comm) {
  MPI_Request request;
  int *x = calloc(4, sizeof *x);
  MPI_Isend(x, 4, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is freed while MPI_Isend may still read it
  free(x);
  MPI_Wait(&request, IGNORE);
}

int *grown(MPI_Comm comm) {
  MPI_Request request;
  int *x = calloc(4, sizeof *x);
  MPI_Isend(x, 4, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' may be reallocated while MPI_Isend may still read it
  x = realloc(x, 8 * sizeof *x);
  MPI_Wait(&request, IGNORE);
  return x;
}

void out_of_scope(MPI_Comm comm, MPI_Request *request) {
  int header[2] = {1, 2};
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'header' goes out of scope while MPI_Isend may still read it
  // CHECK: note: 'header' is declared here
  MPI_Isend(header, 2, MPI_INT, 1, 0, comm, request);
}

void test_taken_for_a_wait(int *x, MPI_Comm comm) {
  MPI_Request request;
  int done;
  MPI_Isend(x, 1, MPI_INT, 1, 0, comm, &request);
  MPI_Test(&request, &done, IGNORE);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'x' is written while MPI_Isend may still read it
  // CHECK: note: a test completes it only if it sets its flag
  *x = 0;
  MPI_Wait(&request, IGNORE);
}

void persistent(int *x, MPI_Comm comm) {
  MPI_Request request;
  MPI_Send_init(x, 1, MPI_INT, 1, 0, comm, &request);
  *x = 1;
  MPI_Start(&request);
  MPI_Wait(&request, IGNORE);
  *x = 2;
  MPI_Start(&request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is written while MPI_Send_init may still read it
  *x = 3;
  MPI_Wait(&request, IGNORE);
  MPI_Request_free(&request);
}

void column(double a[4][4], MPI_Comm comm) {
  MPI_Request requests[2];
  MPI_Datatype type;
  MPI_Type_vector(4, 1, 4, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  MPI_Irecv(&a[0][0], 1, type, 1, 0, comm, &requests[0]);
  MPI_Irecv(&a[0][3], 1, type, 2, 0, comm, &requests[1]);
  a[2][1] = a[2][2];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is written while MPI_Irecv may still write to it
  a[2][3] = 0;
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Type_free(&type);
}

int fetched(MPI_Win win) {
  int x, copy;
  MPI_Win_fence(0, win);
  MPI_Get(&x, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is read while MPI_Get may still write to it
  copy = x;
  MPI_Win_fence(0, win);
  return copy;
}

void exposed(MPI_Comm comm) {
  MPI_Win win;
  int *x = malloc(4 * sizeof *x);
  MPI_Win_create(x, 4 * sizeof *x, sizeof *x, MPI_INFO_NULL, comm, &win);
  x[0] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'x' is freed while a window still exposes it
  free(x);
  MPI_Win_free(&win);
}

void attached(int *x, MPI_Comm comm) {
  int bytes = 1000;
  char *room = malloc(bytes);
  MPI_Buffer_attach(room, bytes);
  MPI_Bsend(x, 1, MPI_INT, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'room' is freed while it is attached for buffered sends
  free(room);
}

// Correct code.

int a_send_only_reads(int *x, MPI_Comm comm) {
  MPI_Request requests[2];
  MPI_Isend(x, 4, MPI_INT, 1, 0, comm, &requests[0]);
  MPI_Isend(x, 4, MPI_INT, 2, 0, comm, &requests[1]);
  int first = x[0];
  x[4] = first;
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  return x[0] = first;
}

void interior(double *u, int n, MPI_Comm comm) {
  MPI_Request requests[2];
  MPI_Irecv(&u[0], 1, MPI_DOUBLE, 1, 0, comm, &requests[0]);
  MPI_Irecv(&u[n + 1], 1, MPI_DOUBLE, 2, 0, comm, &requests[1]);
  for (int i = 1; i <= n; i++)
    u[i] *= 2;
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

void after_a_test_that_succeeds(int *x, MPI_Comm comm) {
  MPI_Request request;
  int done;
  MPI_Isend(x, 1, MPI_INT, 1, 0, comm, &request);
  MPI_Test(&request, &done, IGNORE);
  if (done)
    *x = 0;
  MPI_Wait(&request, IGNORE);
}

void nothing_moves(int *x, MPI_Comm comm) {
  MPI_Request requests[2];
  MPI_Irecv(x, 0, MPI_INT, 1, 0, comm, &requests[0]);
  MPI_Irecv(x, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[1]);
  *x = 0;
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

int flushed(MPI_Win win) {
  int x;
  MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
  MPI_Get(&x, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
  MPI_Win_flush(1, win);
  int copy = x;
  MPI_Win_unlock(1, win);
  return copy;
}

void detached(int *x, MPI_Comm comm) {
  int bytes = 1000;
  char *room = malloc(bytes);
  MPI_Buffer_attach(room, bytes);
  MPI_Bsend(x, 1, MPI_INT, 1, 0, comm);
  *x = 0;
  MPI_Buffer_detach(&room, &bytes);
  free(room);
}

void announces(int peer, int length, MPI_Request *request) {
  int copy = length;
  if (peer > 0)
    MPI_Isend(&copy, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, request);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: 'copy' goes out of scope while MPI_Isend may still read it
}

void serves(int *stops) {
  int command;
  MPI_Request request;
  MPI_Irecv(&command, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  for (int last = 0; !last;) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    last = stops[command];
    if (!last)
      MPI_Irecv(&command, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  }
}
