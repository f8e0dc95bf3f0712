// How the parts of a team's work are ordered with the code of their threads.
// RUN: not mpi-tidy --quiet %s -- %mpich -fopenmp | grep -v "^ " | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>
#include <omp.h>

#define RECEIVE(data, n) MPI_Recv(data, n, MPI_DOUBLE, 0, 0, comm, MPI_STATUS_IGNORE)
#define SEND(data, n) MPI_Send(data, n, MPI_DOUBLE, 0, 0, comm)

static void waitFor(int *flag, int wanted) {
  for (int seen = 0; seen != wanted;) {
#pragma omp atomic read seq_cst
    seen = *flag;
  }
}

static void post(int *flag) {
#pragma omp atomic update seq_cst
  ++*flag;
}

void waitThenShare(double *out, int n, MPI_Comm comm) {
  double scale;
  int ready = 0;
#pragma omp parallel
  {
#pragma omp master
    {
      RECEIVE(&scale, 1);
      post(&ready);
    }
    waitFor(&ready, 1);
#pragma omp single nowait
    out[n] = scale;
#pragma omp for
    for (int i = 0; i < n; i++)
      out[i] = scale;
  }
}

void waitInOtherArm(double *out, int n, MPI_Comm comm) {
  double scale;
  _Atomic int ready = 0;
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 1) {
      while (!ready) {
      }
    } else {
      RECEIVE(&scale, 1);
      ready = 1;
    }
#pragma omp for
    for (int i = 0; i < n; i++)
      out[i] = scale;
  }
}

void shareThenSignal(double *out, int n, MPI_Comm comm) {
  int arrived = 0;
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++)
      out[i] = i;
    post(&arrived);
#pragma omp master
    {
      waitFor(&arrived, omp_get_num_threads());
      SEND(out, n);
      MPI_Send(&arrived, 1, MPI_INT, 0, 1, comm);
    }
  }
}

void shareThenWait(double *out, int n, MPI_Comm comm) {
  double scale;
  int ready = 0;
#pragma omp parallel
  {
#pragma omp master
    {
      // CHECK: :[[@LINE+1]]:7: warning: MPI_Recv writes the buffer 'scale' while another thread reads it
      RECEIVE(&scale, 1);
      post(&ready);
    }
#pragma omp for nowait
    for (int i = 0; i < n; i++)
      out[i] = scale;
    waitFor(&ready, 1);
  }
}

void leftHalo(double *u, double *v, int n, MPI_Comm comm) {
#pragma omp parallel
  {
#pragma omp master
    RECEIVE(u, 1);
#pragma omp for nowait
    for (int i = 1; i <= n; i++)
      v[i] = u[i - 1];
#pragma omp for schedule(static, 2) nowait
    for (int i = 1; i <= 8; i++)
      v[i] = u[i - 1];
  }
#pragma omp parallel
  {
#pragma omp master
    RECEIVE(u, 2);
#pragma omp for
    for (int i = 0; i < 8; i++)
      v[i] = u[i];
  }
}

void othersHalos(double *u, double *v, int n, MPI_Comm comm) {
#pragma omp parallel
  {
#pragma omp master
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Recv writes the buffer 'u'
    RECEIVE(u, 1);
#pragma omp for schedule(dynamic)
    for (int i = 1; i <= n; i++)
      v[i] = u[i - 1];
#pragma omp master
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Recv writes the buffer
    RECEIVE(u + n, 1);
#pragma omp for
    for (int i = 0; i < n; i++)
      v[i] = u[i + 1];
#pragma omp master
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Recv writes the buffer 'u'
    RECEIVE(u, 2);
#pragma omp for schedule(static, 1)
    for (int i = 0; i < 8; i++)
      v[i] = u[i];
#pragma omp master
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Recv writes the buffer 'u'
    RECEIVE(u, 1);
#pragma omp for
    for (int i = n; i > 0; i--)
      v[i] = u[0];
  }
}

void fillIntegers(int *counts, int n, MPI_Comm comm) {
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++)
      counts[i] = i;
#pragma omp master
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Send reads the buffer 'counts'
    MPI_Send(counts, n, MPI_INT, 0, 0, comm);
  }
}

void sum(const double *u, int n, MPI_Comm comm) {
  double early = 0, late = 0, added = 0;
#pragma omp parallel
  {
#pragma omp for reduction(+ : late)
    for (int i = 0; i < n; i++)
      late += u[i];
#pragma omp for reduction(+ : early) nowait
    for (int i = 0; i < n; i++)
      early += u[i];
#pragma omp master
    {
      SEND(&late, 1);
      // CHECK: :[[@LINE+3]]:7: warning: MPI_Send reads the buffer 'early' while another thread writes it
      // CHECK: :[[@LINE-7]]:1: note: each thread stores its result as it leaves this construct
      // CHECK: :[[@LINE-8]]:38: note: remove the 'nowait', or put a barrier between them
      SEND(&early, 1);
    }
#pragma omp for nowait
    for (int i = 0; i < n; i++) {
#pragma omp atomic
      added += u[i];
    }
#pragma omp master
    // CHECK: :[[@LINE+1]]:5: warning: MPI_Send reads the buffer 'added' while another thread writes it
    SEND(&added, 1);
#pragma omp barrier
#pragma omp master
    SEND(&added, 1);
  }
}

void nextStep(double *u, int n, MPI_Comm comm) {
  MPI_Request pending;
#pragma omp parallel
  for (int step = 0; step < 4; step++) {
#pragma omp master
    {
      // CHECK: :[[@LINE+3]]:7: warning: MPI_Isend reads the buffer 'u' while another thread writes it
      // CHECK: note: the other thread's access is here, in an earlier iteration of the loop around both
      // CHECK: :[[@LINE+5]]:17: note: remove the 'nowait'
      MPI_Isend(u, n, MPI_DOUBLE, 0, 0, comm, &pending);
      MPI_Wait(&pending, MPI_STATUS_IGNORE);
    }
#pragma omp barrier
#pragma omp for nowait
    for (int i = 0; i < n; i++)
      u[i] = step;
  }
}

void besideTheWait(double *u, double *v, int n, MPI_Comm comm) {
  MPI_Request pending;
#pragma omp parallel
  {
#pragma omp master
    // CHECK: :[[@LINE+3]]:5: warning: MPI_Irecv writes the buffer 'u' while another thread reads it
    // CHECK: :[[@LINE+5]]:5: note: the operation lasts until this call
    // CHECK: :[[@LINE+4]]:5: note: put a barrier between them
    MPI_Irecv(u, n, MPI_DOUBLE, 0, 0, comm, &pending);
#pragma omp barrier
#pragma omp master
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
#pragma omp for
    for (int i = 0; i < n; i++)
      v[i] = u[i];
  }
}

void duplicateEach(MPI_Comm comm) {
#pragma omp parallel num_threads(2)
  {
    MPI_Comm own;
#pragma omp for ordered schedule(static, 1)
    for (int i = 0; i < 2; i++) {
#pragma omp ordered
      MPI_Comm_dup(comm, &own);
    }
    MPI_Comm_free(&own);
  }
}

void duplicateInCallersTeam(MPI_Comm comm) {
  MPI_Comm own;
#pragma omp for ordered schedule(static, 1)
  for (int i = 0; i < 2; i++) {
    MPI_Comm made;
#pragma omp ordered
    MPI_Comm_dup(comm, &made);
    own = made;
  }
  MPI_Comm_free(&own);
}

void duplicateIntoShared(MPI_Comm comm) {
  MPI_Comm last;
#pragma omp parallel
#pragma omp for ordered
  for (int i = 0; i < 4; i++) {
#pragma omp ordered
    // CHECK: :[[@LINE+1]]:5: warning: {{.*}} so every iteration loses one
    MPI_Comm_dup(comm, &last);
  }
  MPI_Comm_free(&last);
}
