// RUN: %diagnose %mpich -fopenmp
// RUN: %diagnose %openmpi -fopenmp
// No other check takes the threads' calls for faults.
// RUN: mpi-tidy --checks='mpi-*,-mpi-thread-race' %s -- %mpich -fopenmp
// Without -fopenmp there are no threads.
// RUN: mpi-tidy --checks='-*,mpi-thread-race' %s -- %mpich -DNO_LIBRARY
#include <mpi.h>
#include <stdlib.h>
#ifndef NO_LIBRARY
#include <omp.h>
#else
int omp_get_thread_num(void);
#endif

#define IGNORE MPI_STATUS_IGNORE
#define SUM(data, n, comm) MPI_Allreduce(MPI_IN_PLACE, data, n, MPI_DOUBLE, MPI_SUM, comm)

void reduceLayers(double **layers, int count, int n, MPI_Comm comm) {
#pragma omp parallel for
  for (int i = 0; i < count; i++)
    // CHECK: :[[@LINE+3]]:5: warning: threads call MPI_Allreduce on the communicator 'comm' in no fixed order
    // CHECK: :[[@LINE-3]]:1: note: the threads of the team share the iterations of this loop
    // CHECK: note: give each thread its own communicator, or make the call in an 'ordered' region
    MPI_Allreduce(MPI_IN_PLACE, layers[i], n, MPI_DOUBLE, MPI_SUM, comm);
}

void reduceApart(double **layers, int count, int n, MPI_Comm *comms) {
#pragma omp parallel for
  for (int i = 0; i < count; i++)
    SUM(layers[i], n, comms[i]);
#pragma omp parallel
  SUM(layers[omp_get_thread_num()], n, comms[omp_get_thread_num()]);
#pragma omp parallel for ordered
  for (int i = 0; i < count; i++) {
#pragma omp ordered
    SUM(layers[i], n, comms[0]);
  }
}

void reduceInTurns(MPI_Comm comm) {
  double mass = 1, energy = 2;
#pragma omp parallel sections
  {
#pragma omp critical
    SUM(&mass, 1, comm);
#pragma omp section
#pragma omp critical
    // CHECK: :[[@LINE+2]]:5: warning: threads call MPI_Allreduce on
    // CHECK: note: a lock does not fix the order
    SUM(&energy, 1, comm);
  }
}

static void fill(double *halo, int n) {
#pragma omp for nowait
  for (int i = 0; i < n; i++)
    halo[i] = i;
}

void sendEarly(double *halo, int n, int peer, MPI_Comm comm) {
#pragma omp parallel
  {
    fill(halo, n);
#pragma omp master
    // CHECK: :[[@LINE+3]]:5: warning: MPI_Send reads the buffer 'halo' while another thread writes it
    // CHECK: :[[@LINE-9]]:5: note: the other thread's access is here
    // CHECK: :[[@LINE-12]]:17: note: remove the 'nowait', or put a barrier between them
    MPI_Send(halo, n, MPI_DOUBLE, peer, 0, comm);
  }
}

double readEarly(MPI_Comm comm) {
  double step = 1, total = 0;
#pragma omp parallel reduction(+ : total)
  {
#pragma omp master
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Allreduce writes the buffer 'step' while another thread reads it
    MPI_Allreduce(MPI_IN_PLACE, &step, 1, MPI_DOUBLE, MPI_MIN, comm);
    total += step;
  }
  return total;
}

static void meet(void) {
#pragma omp barrier
}

void stepInPhases(double *grid, double *halo, int n, int steps, MPI_Comm comm) {
#pragma omp parallel
  for (int t = 0; t < steps; t++) {
    fill(halo, n);
    meet();
#pragma omp single
    MPI_Sendrecv_replace(halo, n, MPI_DOUBLE, 0, 0, 0, 0, comm, IGNORE);
#pragma omp for
    for (int i = 0; i < n; i++)
      grid[i] = halo[i];
  }
}

void overlapWithInterior(double *grid, int n, MPI_Comm comm) {
#pragma omp parallel
  {
#pragma omp master
    MPI_Recv(grid, 1, MPI_DOUBLE, 0, 0, comm, IGNORE);
#pragma omp for schedule(dynamic)
    for (int i = 2; i < n; i++)
      grid[i] = 2 * grid[i];
  }
}

void shareRequest(int *data, int peer, MPI_Comm comm) {
  MPI_Request pending;
#pragma omp parallel
  {
    int me = omp_get_thread_num();
    MPI_Isend(&data[me], 1, MPI_INT, peer, me, comm, &pending);
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Wait changes the request 'pending' while another thread uses it in MPI_Isend
    MPI_Wait(&pending, IGNORE);
  }
}

static int receiveOne(int tag, MPI_Comm comm) {
  MPI_Recv(&tag, 1, MPI_INT, 0, tag, comm, IGNORE);
  return tag;
}

static int scratch;
#pragma omp threadprivate(scratch)

void keepCopies(int *data, int peer, MPI_Comm comm) {
  MPI_Request pending;
  MPI_Status unread;
  int got, i;
#pragma omp parallel private(pending, got)
  {
    int me = omp_get_thread_num(), *own = malloc(sizeof *own);
    MPI_Irecv(&got, 1, MPI_INT, peer, me, comm, &pending);
    MPI_Wait(&pending, &unread);
    MPI_Recv(own, 1, MPI_INT, peer, me, comm, IGNORE);
    MPI_Recv(&scratch, 1, MPI_INT, peer, me, comm, IGNORE);
    data[me] = got + *own + scratch + receiveOne(me, comm);
    free(own);
#pragma omp for
    for (i = 0; i < 4; i++)
      MPI_Send(&i, 1, MPI_INT, peer, i, comm);
  }
}

void fillRequests(int *data, MPI_Comm comm) {
  MPI_Request all[4];
#pragma omp parallel num_threads(4)
  {
    int me = omp_get_thread_num();
    MPI_Isend(&data[me], 1, MPI_INT, 0, me, comm, &all[me]);
  }
  MPI_Waitall(4, all, MPI_STATUSES_IGNORE);
}

void stopTogether(int order, MPI_Comm comm) {
#pragma omp parallel
  if (order > 4) {
    MPI_Barrier(comm);
    MPI_Abort(comm, 1);
  }
}

int fetch(MPI_Win window) {
  int value, seen;
#pragma omp parallel sections
  {
    {
      MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
      // CHECK: :[[@LINE+1]]:7: warning: MPI_Get writes the buffer 'value' while another thread reads it
      MPI_Get(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
      MPI_Win_unlock(0, window);
    }
#pragma omp section
    seen = value;
  }
  return seen;
}

void sendUnset(int peer, MPI_Comm comm) {
  int count = 7;
#pragma omp parallel private(count)
  // CHECK: :[[@LINE+2]]:3: warning: MPI_Send sends a thread's private copy of 'count', which has no value yet
  // CHECK: :[[@LINE-2]]:1: note: 'private' does not copy the value
  MPI_Send(&count, 1, MPI_INT, peer, 0, comm);
#pragma omp parallel firstprivate(count)
  MPI_Send(&count, 1, MPI_INT, peer, 1, comm);
}

void chooseOneThread(double *x, int leader, MPI_Comm comm) {
  int tickets = 0, done = 0;
#pragma omp parallel
  if (omp_get_thread_num() == 0)
    SUM(x, 1, comm);
#pragma omp parallel
  if (omp_get_thread_num() == leader)
    SUM(x, 1, comm);
#pragma omp parallel
  {
    int mine;
#pragma omp atomic capture
    mine = tickets++;
    if (mine == 0)
      SUM(x, 1, comm);
  }
#pragma omp parallel
  {
    int first = 0;
#pragma omp critical
    if (!done)
      first = done = 1;
    if (first)
      SUM(x, 1, comm);
  }
#pragma omp parallel
  {
    int chosen = 0;
#pragma omp single
    chosen = 1;
    if (chosen)
      SUM(x, 1, comm);
  }
#pragma omp parallel for
  for (int i = 0; i < 4; i++)
    if (i == leader)
      SUM(x, 1, comm);
#pragma omp parallel num_threads(1)
  SUM(x, 1, comm);
}

void freeEarly(int *data, MPI_Comm comm) {
  MPI_Comm own;
  MPI_Comm_dup(comm, &own);
#pragma omp parallel
#pragma omp single
  {
#pragma omp task
    MPI_Send(data, 1, MPI_INT, 0, 0, own);
#pragma omp task
    // CHECK: :[[@LINE+2]]:5: warning: MPI_Comm_free changes the communicator 'own' while another thread uses it in MPI_Send
    // CHECK: note: give each thread its own communicator, or order them with 'depend' or 'taskwait'
    MPI_Comm_free(&own);
  }
}

void orderTasks(int *data, int n, MPI_Comm comm) {
#pragma omp parallel
#pragma omp single
  {
    for (int i = 0; i < n; i++) {
#pragma omp task depend(out : data[i])
      MPI_Recv(&data[i], 1, MPI_INT, 0, i, comm, IGNORE);
#pragma omp task depend(inout : data[i])
      data[i]++;
    }
#pragma omp taskwait
#pragma omp taskgroup
    {
#pragma omp task
      data[0] = 0;
    }
    MPI_Send(data, n, MPI_INT, 0, 0, comm);
  }
}

void handOver(MPI_Comm comm) {
  int value = 0, ready = 0;
#pragma omp parallel sections
  {
    {
      for (int seen = 0; !seen;) {
#pragma omp atomic read seq_cst
        seen = ready;
      }
      MPI_Send(&value, 1, MPI_INT, 0, 0, comm);
    }
#pragma omp section
    {
      value = 1;
#pragma omp atomic write seq_cst
      ready = 1;
    }
  }
}

static void receiveProbed(int tag, MPI_Comm comm) {
  MPI_Status status;
  int count;
  // CHECK: :[[@LINE+2]]:3: warning: another thread may receive the message that MPI_Probe finds or waits for
  // CHECK: note: use MPI_Mprobe and MPI_Mrecv
  MPI_Probe(0, tag, comm, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  int *data = malloc(count * sizeof(int));
  MPI_Recv(data, count, MPI_INT, 0, tag, comm, IGNORE);
  free(data);
}

void probe(MPI_Comm comm) {
#pragma omp parallel
  receiveProbed(omp_get_thread_num(), comm);
#pragma omp parallel
#pragma omp critical
  receiveProbed(1, comm);
#pragma omp parallel
  receiveProbed(2, comm);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
#pragma omp parallel
#pragma omp single
  // CHECK: :[[@LINE+1]]:3: warning: MPI_Finalize may be called by a thread other than the one that initialized MPI
  MPI_Finalize();
}
