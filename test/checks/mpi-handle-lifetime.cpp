// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

#include <mpi.h>
#include <utility>
#include <vector>

struct Shallow {
  MPI_Comm comm;
  explicit Shallow(MPI_Comm parent) { MPI_Comm_dup(parent, &comm); }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the communicator 'comm' is freed a second time
  ~Shallow() { MPI_Comm_free(&comm); }
};

void copied(MPI_Comm parent) {
  Shallow first(parent);
  Shallow second = first;
  MPI_Barrier(second.comm);
}

struct Row {
  MPI_Datatype type;
  explicit Row(int n) {
    MPI_Type_contiguous(n, MPI_INT, &type);
    MPI_Type_commit(&type);
  }
  Row(const Row &) = delete;
  ~Row() { MPI_Type_free(&type); }
};

void outlivesItsOwner(int *x, MPI_Comm comm) {
  MPI_Datatype type = Row(4).type;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the datatype 'type' is used after it is freed
  // CHECK: note: a copy of its handle is freed here
  MPI_Bcast(x, 1, type, 0, comm);
}

void inAVector(int *x, MPI_Comm comm) {
  std::vector<MPI_Datatype> types(2);
  MPI_Type_contiguous(2, MPI_INT, &types[0]);
  MPI_Type_contiguous(3, MPI_INT, &types[1]);
  MPI_Type_commit(&types[0]);
  MPI_Bcast(x, 1, types[0], 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the datatype 'types' is used before it is committed
  MPI_Bcast(x, 1, types[1], 0, comm);
  for (MPI_Datatype &each : types)
    MPI_Type_free(&each);
}

// Correct code.

void withinItsOwnersLife(int *x, MPI_Comm comm) {
  MPI_Bcast(x, 1, Row(4).type, 0, comm);
}

struct Owner {
  MPI_Comm comm;
  explicit Owner(MPI_Comm parent) { MPI_Comm_dup(parent, &comm); }
  Owner(const Owner &other) { MPI_Comm_dup(other.comm, &comm); }
  Owner(Owner &&other) : comm(std::exchange(other.comm, MPI_COMM_NULL)) {}
  ~Owner() {
    if (comm != MPI_COMM_NULL)
      MPI_Comm_free(&comm);
  }
};

void copiedAndMoved(MPI_Comm parent) {
  Owner first(parent);
  Owner second = first;
  Owner third = std::move(first);
  MPI_Barrier(second.comm);
  MPI_Barrier(third.comm);
}
