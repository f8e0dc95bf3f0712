// Handlers are checked, from the states in which the body may have thrown.
// RUN: not mpi-tidy %s -- %mpich | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
#include <mpi.h>
#include <stdexcept>
#include <vector>
#define W MPI_COMM_WORLD
void work();
void use(int *);

void each(double x) {
  try {
    work();
  } catch (const std::runtime_error &) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(&x, 1, MPI_INT, 1, 0, W);
  } catch (long code) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(&code, 1, MPI_INT, 1, 0, W);
  } catch (...) {
    try {
      throw;
    } catch (int) {
      // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
      MPI_Send(&x, 2, MPI_DOUBLE, 1, 0, W);
    }
  }
}

void knowsWhatTheBodyLeftAlone() {
  std::vector<int> all(4);
  int count = 5;
  try {
    work();
  } catch (...) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-size]
    MPI_Bcast(all.data(), count, MPI_INT, 0, W);
  }
}

struct Solver {
  Solver(double x) try { work(); } catch (...) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
    MPI_Send(&x, 1, MPI_FLOAT, 1, 0, W);
  }
};

void onlyAfterAHandler(double x) {
  try {
    work();
    return;
  } catch (...) {
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(&x, 1, MPI_INT, 1, 0, W);
}

static void tell(void *data) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-type-mismatch]
  MPI_Send(data, 1, MPI_INT, 1, 0, W);
}
void throughAHelper(double x) {
  try { throw 1; } catch (int) { tell(&x); }
}

void uncommitted(int *data) {
  try { work(); } catch (...) {
    MPI_Datatype pair;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-handle-lifetime]
    MPI_Send(data, 1, pair, 1, 0, W);
    MPI_Type_free(&pair);
  }
}

void ordinaryPathKeepsItsFaults() {
  int x = 0;
  MPI_Request request;
  try {
    MPI_Irecv(&x, 1, MPI_INT, 1, 0, W, &request);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[mpi-buffer-in-flight]
    x = 1;
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } catch (...) {
    use(&x);
    MPI_Cancel(&request);
  }
}

// The rest is correct.

void changedOnTheWay() {
  int all[4] = {}, count = 8;
  try {
    count = 2;
    work();
    count = 8;
  } catch (...) {
    MPI_Bcast(all, count, MPI_INT, 0, W);
  }
}

void cleansUpEitherWay(int *data) {
  MPI_Datatype pair;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  try {
    MPI_Type_commit(&pair);
    MPI_Isend(data, 1, pair, 1, 0, W, &request);
    work();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&pair);
  } catch (...) {
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Send(data, 1, pair, 1, 0, W);
    MPI_Type_free(&pair);
    throw;
  }
}

void nullUntilMade() {
  MPI_Comm own = MPI_COMM_NULL;
  int *data = nullptr;
  try {
    data = new int[4]();
    MPI_Comm_dup(W, &own);
    work();
  } catch (...) {
    MPI_Bcast(data, 4, MPI_INT, 0, own);
    MPI_Comm_free(&own);
    return;
  }
  MPI_Comm_free(&own);
}

int main(int argc, char **argv) try {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(W, &rank);
  try {
    if (argc < 2)
      throw std::runtime_error("usage");
    work();
  } catch (const std::runtime_error &) {
    if (rank == 0)
      MPI_Barrier(MPI_COMM_SELF);
    MPI_Finalize();
    return 0;
  }
  MPI_Finalize();
} catch (...) {
  MPI_Abort(W, 1);
}
