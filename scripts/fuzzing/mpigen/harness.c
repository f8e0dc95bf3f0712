/* Runs generated programs one after another in one MPI job, and detects hangs.
 *
 *   harness BOARD UNBUFFERED ROUNDS SECONDS [PROGRAM ARGC]...
 *
 * BOARD is a file of zeros that the ranks share. Its first ints are the
 * result: how many programs finished, whether the next one hung, and whether
 * MPI started at all. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_RANKS = 64, MAX_SHADOWS = 64 };

extern int (*const programs[])(int, char **);

static struct {
  _Atomic int finished, hung, started;
  _Atomic long events, polls[MAX_RANKS];
} *board;
static int rank, size, unbuffered, patience, watching;

static void declare_hang(int signal_number) {
  (void)signal_number;
  board->hung = 1;
  _exit(1);
}

/* A round passes when every rank has polled in vain once more. Unlike seconds,
 * rounds do not pass while a rank is waiting for a processor. */
static void count_idle_poll(void) {
  static long events, polls[MAX_RANKS], rounds;
  board->polls[rank]++;
  if (events != board->events) {
    events = board->events;
    rounds = 0;
  }
  for (int i = 0; i < size; i++)
    if (polls[i] == board->polls[i])
      return;
  for (int i = 0; i < size; i++)
    polls[i] = board->polls[i];
  if (++rounds > patience)
    declare_hang(0);
}

/* MPICH spins on this function of UCX whenever it waits. With another
 * transport, the alarm finds the hang. */
unsigned ucp_worker_progress(void *worker) {
  static unsigned (*progress)(void *);
  if (!progress)
    progress = (unsigned (*)(void *))dlsym(RTLD_NEXT, "ucp_worker_progress");
  unsigned events = progress(worker);
  if (events) {
    board->events++;
    return events;
  }
  if (watching)
    count_idle_poll();
  usleep(1);
  return 0;
}

/* The job is initialised and finalised once, for all of its programs. */
int MPI_Init(int *argc, char ***argv) { return MPI_SUCCESS; }
int MPI_Finalize(void) { return MPI_SUCCESS; }

/* Standard sends become synchronous. */

#define MESSAGE \
  const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm

int MPI_Send(MESSAGE) {
  return (unbuffered ? PMPI_Ssend : PMPI_Send)(data, count, type, peer, tag, comm);
}

int MPI_Isend(MESSAGE, MPI_Request *request) {
  return (unbuffered ? PMPI_Issend : PMPI_Isend)(data, count, type, peer, tag,
                                                 comm, request);
}

int MPI_Send_init(MESSAGE, MPI_Request *request) {
  return (unbuffered ? PMPI_Ssend_init : PMPI_Send_init)(data, count, type, peer,
                                                         tag, comm, request);
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int target,
                 int out_tag, void *in, int in_count, MPI_Datatype in_type,
                 int source, int in_tag, MPI_Comm comm, MPI_Status *status) {
  MPI_Request request;
  MPI_Isend(out, out_count, out_type, target, out_tag, comm, &request);
  PMPI_Recv(in, in_count, in_type, source, in_tag, comm, status);
  return PMPI_Wait(&request, MPI_STATUS_IGNORE);
}

int MPI_Sendrecv_replace(void *data, int count, MPI_Datatype type, int target,
                         int out_tag, int source, int in_tag, MPI_Comm comm,
                         MPI_Status *status) {
  char copy[1024];
  int bytes = 0;
  PMPI_Pack(data, count, type, copy, sizeof copy, &bytes, comm);
  return MPI_Sendrecv(copy, bytes, MPI_PACKED, target, out_tag, data, count, type,
                      source, in_tag, comm, status);
}

/* No rank completes a collective until all have entered the same one, with the
 * same root. A reduction, the collective's shadow, finds that out. */

static struct shadow {
  MPI_Request *owner, request;
  int bounds[2];
} shadows[MAX_SHADOWS];

static void start_shadow(struct shadow *shadow, int call, int root, MPI_Comm comm) {
  shadow->bounds[0] = call * MAX_RANKS + root;
  shadow->bounds[1] = -shadow->bounds[0];
  PMPI_Iallreduce(MPI_IN_PLACE, shadow->bounds, 2, MPI_INT, MPI_MAX, comm,
                  &shadow->request);
}

static int all_entered(struct shadow *shadow) {
  int done;
  PMPI_Test(&shadow->request, &done, MPI_STATUS_IGNORE);
  if (done && shadow->bounds[0] != -shadow->bounds[1])
    declare_hang(0);
  return done;
}

static void enter(int call, int root, MPI_Comm comm) {
  struct shadow shadow;
  if (!unbuffered)
    return;
  start_shadow(&shadow, call, root, comm);
  while (!all_entered(&shadow))
    ;
}

static void enter_later(int call, int root, MPI_Comm comm, MPI_Request *owner) {
  if (!unbuffered)
    return;
  for (int i = 0; i < MAX_SHADOWS; i++)
    if (!shadows[i].owner) {
      shadows[i].owner = owner;
      start_shadow(&shadows[i], call, root, comm);
      return;
    }
  abort();
}

/* Programs complete all the collectives in an array before they go on, so the
 * calls that complete only some may as well wait for every shadow. */
static void await_shadows(int count, MPI_Request *requests) {
  for (struct shadow *shadow = shadows; shadow < shadows + MAX_SHADOWS; shadow++)
    for (int i = 0; i < count; i++)
      if (shadow->owner == requests + i) {
        while (!all_entered(shadow))
          ;
        shadow->owner = NULL;
      }
}

#define LIST(...) __VA_ARGS__
#define BLOCKING(name, root, parameters, arguments) \
  int MPI_##name parameters { \
    enter(2 * __LINE__, root, comm); \
    return PMPI_##name arguments; \
  }
#define BOTH(name, immediate, root, parameters, arguments) \
  BLOCKING(name, root, parameters, arguments) \
  int MPI_##immediate(LIST parameters, MPI_Request *request) { \
    enter_later(2 * __LINE__ + 1, root, comm, request); \
    return PMPI_##immediate(LIST arguments, request); \
  }
#define COMPLETION(name, count, parameters, arguments) \
  int MPI_##name parameters { \
    await_shadows(count, requests); \
    return PMPI_##name arguments; \
  }

#define REDUCTION const void *out, void *in, int n, MPI_Datatype type, MPI_Op op
#define OUT const void *out, int n, MPI_Datatype from
#define IN void *in, int m, MPI_Datatype to
#define OUT_V const void *out, const int *n, const int *out_at, MPI_Datatype from
#define IN_V void *in, const int *m, const int *in_at, MPI_Datatype to

BOTH(Barrier, Ibarrier, 0, (MPI_Comm comm), (comm))
BOTH(Bcast, Ibcast, root, (IN, int root, MPI_Comm comm), (in, m, to, root, comm))
BOTH(Reduce, Ireduce, root, (REDUCTION, int root, MPI_Comm comm),
     (out, in, n, type, op, root, comm))
BOTH(Allreduce, Iallreduce, 0, (REDUCTION, MPI_Comm comm),
     (out, in, n, type, op, comm))
BOTH(Scan, Iscan, 0, (REDUCTION, MPI_Comm comm), (out, in, n, type, op, comm))
BOTH(Exscan, Iexscan, 0, (REDUCTION, MPI_Comm comm), (out, in, n, type, op, comm))
BOTH(Reduce_scatter_block, Ireduce_scatter_block, 0, (REDUCTION, MPI_Comm comm),
     (out, in, n, type, op, comm))
BOTH(Gather, Igather, root, (OUT, IN, int root, MPI_Comm comm),
     (out, n, from, in, m, to, root, comm))
BOTH(Scatter, Iscatter, root, (OUT, IN, int root, MPI_Comm comm),
     (out, n, from, in, m, to, root, comm))
BOTH(Allgather, Iallgather, 0, (OUT, IN, MPI_Comm comm),
     (out, n, from, in, m, to, comm))
BOTH(Alltoall, Ialltoall, 0, (OUT, IN, MPI_Comm comm),
     (out, n, from, in, m, to, comm))
BLOCKING(Gatherv, root, (OUT, IN_V, int root, MPI_Comm comm),
         (out, n, from, in, m, in_at, to, root, comm))
BLOCKING(Scatterv, root, (OUT_V, IN, int root, MPI_Comm comm),
         (out, n, out_at, from, in, m, to, root, comm))
BLOCKING(Allgatherv, 0, (OUT, IN_V, MPI_Comm comm),
         (out, n, from, in, m, in_at, to, comm))
BLOCKING(Alltoallv, 0, (OUT_V, IN_V, MPI_Comm comm),
         (out, n, out_at, from, in, m, in_at, to, comm))
BLOCKING(Comm_dup, 0, (MPI_Comm comm, MPI_Comm *result), (comm, result))
BLOCKING(Comm_split, 0, (MPI_Comm comm, int colour, int key, MPI_Comm *result),
         (comm, colour, key, result))
BLOCKING(Comm_create, 0, (MPI_Comm comm, MPI_Group group, MPI_Comm *result),
         (comm, group, result))
BLOCKING(Cart_create, 0,
         (MPI_Comm comm, int n, const int *extents, const int *periods,
          int reorder, MPI_Comm *result),
         (comm, n, extents, periods, reorder, result))
BLOCKING(Win_create, 0,
         (void *base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm,
          MPI_Win *result),
         (base, bytes, unit, info, comm, result))
BLOCKING(Win_allocate, 0,
         (MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void *base,
          MPI_Win *result),
         (bytes, unit, info, comm, base, result))

#define REQUESTS int n, MPI_Request *requests

COMPLETION(Wait, 1, (MPI_Request *requests, MPI_Status *status), (requests, status))
COMPLETION(Test, 1, (MPI_Request *requests, int *flag, MPI_Status *status),
           (requests, flag, status))
COMPLETION(Waitall, n, (REQUESTS, MPI_Status *status), (n, requests, status))
COMPLETION(Testall, n, (REQUESTS, int *flag, MPI_Status *status),
           (n, requests, flag, status))
COMPLETION(Waitany, n, (REQUESTS, int *index, MPI_Status *status),
           (n, requests, index, status))
COMPLETION(Waitsome, n, (REQUESTS, int *done, int *indices, MPI_Status *status),
           (n, requests, done, indices, status))
COMPLETION(Testsome, n, (REQUESTS, int *done, int *indices, MPI_Status *status),
           (n, requests, done, indices, status))

int main(int argc, char **argv) {
  board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED,
               open(argv[1], O_RDWR), 0);
  if (board == MAP_FAILED)
    return 2;
  unbuffered = atoi(argv[2]);
  patience = atoi(argv[3]);

  MPI_Comm referee;
  PMPI_Init(NULL, NULL);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  PMPI_Comm_dup(MPI_COMM_WORLD, &referee);
  if (size > MAX_RANKS)
    return 2;
  signal(SIGALRM, declare_hang);
  board->started = watching = 1;
  for (int i = 5; i + 1 < argc; i += 2) {
    char *words[] = {argv[0], "input", NULL};
    int count = atoi(argv[i + 1]);
    words[count] = NULL;
    alarm(atoi(argv[4]));
    board->events++;
    if (programs[atoi(argv[i])](count, words) != 0)
      return 2;
    /* The second barrier keeps the next program from ending the job before
     * this one is counted. */
    PMPI_Barrier(referee);
    if (rank == 0)
      board->finished++;
    PMPI_Barrier(referee);
  }
  watching = 0;
  PMPI_Comm_free(&referee);
  return PMPI_Finalize();
}
