// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <vector>

void vectorNeverWaitedFor(int *x, MPI_Comm comm) {
  std::vector<MPI_Request> requests(2);
  for (int i = 0; i < 2; ++i)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: the request 'requests' of MPI_Isend is never completed
    MPI_Isend(x, 1, MPI_INT, 1, i, comm, &requests[i]);
}

void waitedForThroughCopies(int *x, MPI_Comm comm) {
  std::vector<MPI_Request> requests(2);
  for (int i = 0; i < 2; ++i)
    MPI_Isend(x, 1, MPI_INT, 1, i, comm, &requests[i]);
  for (MPI_Request copy : requests)
    MPI_Wait(&copy, MPI_STATUS_IGNORE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the request 'requests' is used after it is released
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
}

struct Halo {
  MPI_Request request = MPI_REQUEST_NULL;
  void begin(int *x, MPI_Comm comm) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: this overwrites the request 'request' before its MPI_Isend is completed
    MPI_Isend(x, 1, MPI_INT, 1, 0, comm, &request);
  }
  ~Halo() { MPI_Wait(&request, MPI_STATUS_IGNORE); }
};

void begunTwice(int *x, MPI_Comm comm) {
  Halo halo;
  halo.begin(x, comm);
  halo.begin(x, comm);
}

// Correct code.

void completedByTheDestructor(int *x, MPI_Comm comm) {
  Halo halo;
  halo.begin(x, comm);
}

void collected(int *x, int n, MPI_Comm comm) {
  std::vector<MPI_Request> requests;
  for (int i = 0; i < n; ++i) {
    MPI_Request request;
    MPI_Isend(x, 1, MPI_INT, i, 0, comm, &request);
    requests.push_back(request);
  }
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
}

void madeInPlace(int *x, MPI_Comm comm) {
  std::vector<MPI_Request> requests;
  for (int i = 0; i < 3; ++i)
    MPI_Isend(x, 1, MPI_INT, 1, i, comm, &requests.emplace_back());
  for (MPI_Request &each : requests)
    MPI_Wait(&each, MPI_STATUS_IGNORE);
}
