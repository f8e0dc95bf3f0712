// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <algorithm>
#include <mpi.h>
#include <vector>

void appended(MPI_Comm comm) {
  std::vector<int> v(4);
  MPI_Request request;
  MPI_Isend(v.data(), 4, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' may be reallocated while MPI_Isend may still read it
  v.push_back(1);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void filled(MPI_Comm comm) {
  std::vector<int> v(4);
  MPI_Request request;
  MPI_Isend(v.data(), 4, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' is written while MPI_Isend may still read it
  std::fill(v.begin(), v.end(), 1);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void packedInTheLoop(MPI_Comm comm) {
  MPI_Request requests[2];
  for (int i = 0; i < 2; ++i) {
    std::vector<int> packed(4, i);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'packed' goes out of scope while MPI_Isend may still read it
    MPI_Isend(packed.data(), 4, MPI_INT, 1, i, comm, &requests[i]);
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void post(std::vector<int> copy, MPI_Comm comm, MPI_Request &request) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'copy' goes out of scope while MPI_Isend may still read it
  MPI_Isend(copy.data(), 4, MPI_INT, 1, 0, comm, &request);
}

void passedByValue(MPI_Comm comm) {
  std::vector<int> v(4);
  MPI_Request request;
  post(v, comm, request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

// Correct code.

void reserved(MPI_Comm comm) {
  std::vector<int> v;
  v.reserve(2);
  MPI_Request requests[2];
  for (int i = 0; i < 2; ++i) {
    v.push_back(i);
    MPI_Isend(&v.back(), 1, MPI_INT, 1, i, comm, &requests[i]);
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

void swapped(MPI_Comm comm) {
  std::vector<int> front(4), back(4);
  MPI_Request request;
  MPI_Isend(front.data(), 4, MPI_INT, 1, 0, comm, &request);
  front.swap(back);
  front[0] = 1;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

struct Message {
  std::vector<int> data = std::vector<int>(4);
  MPI_Request request;
  explicit Message(MPI_Comm comm) {
    MPI_Isend(data.data(), 4, MPI_INT, 1, 0, comm, &request);
  }
  ~Message() { MPI_Wait(&request, MPI_STATUS_IGNORE); }
};

void membersOutliveTheDestructorsBody(MPI_Comm comm) { Message sent(comm); }
