// Faults that show in a function's text, where a run knows no count or index.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>
#include <stdlib.h>

struct plan {
  int peers, *ranks, *counts;
  MPI_Request *pending;
};
void finish(MPI_Request *requests, int count);
void scan(int *values, int count);
int again(void);

void second_round_is_not_awaited(struct plan *p, int *data, MPI_Comm comm) {
  int n = p->peers, used = again();
  MPI_Request *requests = malloc(n * sizeof *requests);
  for (int i = 0; i < n; i++)
    MPI_Irecv(data + i, 1, MPI_INT, p->ranks[i], 0, comm, &requests[used++]);
  MPI_Waitall(n, requests, MPI_STATUSES_IGNORE);
  used = again();
  for (int i = 0; i < n; i++)
    MPI_Isend(data + i, 1, MPI_INT, p->ranks[i], 1, comm, &requests[used++]);
  // CHECK: :[[@LINE-1]]:5: warning: the request of MPI_Isend is never completed: nothing after this waits for 'requests' [mpi-request]
  if (requests)
    free(requests);
}

void kept_in_the_plan(struct plan *p, int *data, MPI_Comm comm) {
  MPI_Request *requests;
  p->pending = requests = malloc(p->peers * sizeof *requests);
  MPI_Isend(data, 1, MPI_INT, p->ranks[0], 1, comm, &requests[again()]);
}

void taken_from_the_plan(struct plan *p, int *data, MPI_Comm comm) {
  MPI_Request *requests = p->pending;
  MPI_Isend(data, 1, MPI_INT, p->ranks[0], 1, comm, &requests[again()]);
}

void handed_on(struct plan *p, int *data, MPI_Comm comm) {
  MPI_Request requests[8];
  MPI_Isend(data, 1, MPI_INT, p->ranks[0], 1, comm, &requests[again()]);
  finish(requests, 8);
}

void awaited_in_the_next_round(int *data, int peer, MPI_Comm comm) {
  MPI_Request request = MPI_REQUEST_NULL;
  for (;;) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (!again())
      break;
    MPI_Isend(data, 1, MPI_INT, peer, 1, comm, &request);
  }
}

void last_words(int *code, int peer, MPI_Comm comm) {
  MPI_Request request;
  if (again()) {
    MPI_Isend(code, 1, MPI_INT, peer, 1, comm, &request);
    MPI_Abort(comm, 1);
  }
}

void total_is_lost(struct plan *p, int *mine, int *all, MPI_Comm comm) {
  int *counts = p->counts, *starts = calloc(p->peers, sizeof(int));
  for (int i = 1; i < p->peers; i++)
    starts[i] = counts[i - 1];
  MPI_Allgatherv(mine, again(), MPI_INT, all, counts, starts, MPI_INT, comm);
  // CHECK: :[[@LINE-1]]:3: warning: 'starts' is not the running sum of 'counts', so the blocks overlap [mpi-displacements]
  // CHECK: :[[@LINE-3]]:5: note: this leaves out the displacement before it
  free(starts);
}

void own_count(struct plan *p, int n, int *mine, int *all, MPI_Comm comm) {
  int *counts = p->counts, *starts = calloc(p->peers + 1, sizeof(int));
  MPI_Allgather(&n, 1, MPI_INT, counts, 1, MPI_INT, comm);
  for (int i = 0; i < p->peers - 1; i++)
    starts[i + 1] = starts[i] + counts[i + 1];
  MPI_Allgatherv(mine, n, MPI_INT, all, counts, starts, MPI_INT, comm);
  // CHECK: :[[@LINE-1]]:3: warning: 'starts' is not the running sum of 'counts', so blocks of unequal length overlap
  free(starts);
}

void counts_may_be_equal(struct plan *p, int *mine, int *all, MPI_Comm comm) {
  int *counts = p->counts, *starts = calloc(p->peers, sizeof(int));
  for (int i = 1; i < p->peers; i++)
    starts[i] = starts[i - 1] + counts[i];
  MPI_Allgatherv(mine, again(), MPI_INT, all, counts, starts, MPI_INT, comm);
  free(starts);
}

void summed_afterwards(struct plan *p, int *mine, int *all, MPI_Comm comm) {
  int *counts = p->counts, *starts = calloc(p->peers, sizeof(int));
  for (int i = 1; i < p->peers; i++)
    starts[i] = counts[i - 1];
  for (int i = 1; i < p->peers; i++)
    starts[i] += starts[i - 1];
  MPI_Allgatherv(mine, again(), MPI_INT, all, counts, starts, MPI_INT, comm);
  for (int i = 1; i < p->peers; i++)
    starts[i] = counts[i - 1];
  scan(starts, p->peers);
  MPI_Allgatherv(mine, again(), MPI_INT, all, counts, starts, MPI_INT, comm);
  free(starts);
}

struct message {
  int length;
  char *bytes;
};

void member_with_its_length(struct message *m, MPI_Comm comm) {
  MPI_Send(&m->bytes, m->length, MPI_BYTE, 1, 0, comm);
  // CHECK: :[[@LINE-1]]:3: warning: 'buf' is given the address of the pointer 'bytes'
  MPI_Send(&m->bytes, sizeof m->bytes, MPI_BYTE, 1, 0, comm);
}

void untyped(void *data, int count, MPI_Datatype type, MPI_Comm comm) {
  MPI_Send(&data, count, type, 1, 0, comm);
  // CHECK: :[[@LINE-1]]:3: warning: 'buf' is given the address of the pointer 'data'
  MPI_Send(&data, 1, type, 1, 0, comm);
}

static void die(MPI_Comm comm) { MPI_Abort(comm, 1); }

void last_words_through_a_helper(int *code, MPI_Comm comm) {
  MPI_Request request;
  MPI_Isend(code, 1, MPI_INT, again(), 1, comm, &request);
  die(comm);
}

void switched_off(int *data, MPI_Comm comm) {
  MPI_Request request;
  if (0)
    MPI_Isend(data, 1, MPI_INT, again(), 1, comm, &request);
}

void counting_sort(int peers, int *counts, int *in, int *out, MPI_Comm comm) {
  int *starts = malloc(peers * sizeof(int));
  scan(counts, peers);
  for (int i = 0; i < peers; i++) {
    starts[i] = counts[i];
    counts[i] = again();
  }
  MPI_Scatterv(out, counts, starts, MPI_INT, in, again(), MPI_INT, 0, comm);
}

void rescan(int **values);
void finish_plan(struct plan *p);

void summed_through_its_address(int peers, int *counts, int *v, MPI_Comm comm) {
  int *starts = calloc(peers, sizeof(int));
  for (int i = 1; i < peers; i++)
    starts[i] = counts[i - 1];
  rescan(&starts);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, v, counts, starts, MPI_INT, comm);
}

void summed_by_its_owner(struct plan *p, int *counts, int *v, MPI_Comm comm) {
  int *starts = p->ranks;
  for (int i = 1; i < p->peers; i++)
    starts[i] = counts[i - 1];
  finish_plan(p);
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, v, counts, starts, MPI_INT, comm);
}

void summed_one_trip_later(int peers, int *counts, int *v, MPI_Comm comm) {
  int *starts = calloc(peers + 1, sizeof(int));
  starts[1] = counts[0];
  for (int i = 1; i < peers; i++) {
    starts[i] += starts[i - 1];
    starts[i + 1] = counts[i];
  }
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, v, counts, starts, MPI_INT, comm);
}

void for_two_processes(int *counts, int *v, MPI_Comm comm) {
  int size, starts[2] = {0};
  MPI_Comm_size(comm, &size);
  if (size != 2)
    MPI_Abort(comm, 1);
  for (int i = 1; i < size; i++)
    starts[i] = counts[i - 1];
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_INT, v, counts, starts, MPI_INT, comm);
}
