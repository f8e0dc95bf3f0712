// --trace names the place and the cause of what a run loses or lets pass.
// DEFINE: %{trace} = mpi-tidy %s --trace
// RUN: %{trace}=::pointee -- %mpich | FileCheck %s --check-prefix=POINTEE
// RUN: %{trace}=in_map -- %mpich | FileCheck %s --check-prefix=MAP
// RUN: %{trace}=halo -- %mpich | FileCheck %s --check-prefix=HALO
// RUN: %{trace}=handed_over -- %mpich | FileCheck %s --check-prefix=HANDED
// RUN: %{trace}=early_return -- %mpich | FileCheck %s --check-prefix=RETURN
// RUN: %{trace}=one_arm -- %mpich | FileCheck %s --check-prefix=ARM
// RUN: %{trace}=guarded_write -- %mpich | FileCheck %s --check-prefix=WRITE
// RUN: %{trace}=guarded_query -- %mpich | FileCheck %s --check-prefix=QUERY
// RUN: %{trace}=caller -- %mpich | FileCheck %s --check-prefix=CALLER
// RUN: %{trace}=wrong_tag -- %mpich | FileCheck %s --check-prefix=TAG
// RUN: %{trace}=main -- %mpich | FileCheck %s --check-prefix=RELEASED
// RUN: %{trace}=main --checks=-mpi-deadlock -- %mpich | FileCheck %s --check-prefix=OFF
// OFF: default checks that are switched off: mpi-deadlock{{$}}

#include <map>
#include <mpi.h>
#include <vector>

struct Row {
  int length;
  int *cells;
};
Row *next_row();
void keep(MPI_Request *);
void work();

void pointee() {
  Row *row = next_row();
  // POINTEE: the object behind 'cells' is unknown since line [[@LINE-1]]: 'next_row' has no body
  // POINTEE: 'length' is unknown since line [[@LINE-2]]: 'next_row' has no body
  MPI_Bcast(row->cells, row->length, MPI_INT, 0, MPI_COMM_WORLD);
}

void in_map() {
  std::map<int, std::vector<int>> rows;
  // MAP: the object behind {{.*}} is unknown since line [[@LINE+1]]: {{.*}}operator[]
  MPI_Bcast(rows[0].data(), 5, MPI_INT, 0, MPI_COMM_WORLD);
}

void halo(double *ghosts, int *neighbours, int count, MPI_Comm comm) {
  MPI_Request requests[64];
  // HALO-DAG: line [[@LINE+2]]: the request 'requests' of MPI_Irecv is no longer followed: its handle is in memory that this loop changes
  // HALO-DAG: line [[@LINE+2]]: the request 'requests' of MPI_Irecv is no longer followed: its handle is stored at an unknown index
  for (int i = 0; i < count; ++i)
    MPI_Irecv(ghosts + i, 1, MPI_DOUBLE, neighbours[i], 0, comm, &requests[i]);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

void handed_over(int *data, MPI_Comm comm) {
  MPI_Request request;
  MPI_Isend(data, 1, MPI_INT, 0, 0, comm, &request);
  // HANDED: line [[@LINE+1]]: the request 'request' of MPI_Isend is no longer followed: this call is not followed, and can reach its handle
  keep(&request);
}

void early_return(int *data, bool failed, MPI_Comm comm) {
  MPI_Request request;
  MPI_Isend(data, 1, MPI_INT, 0, 0, comm, &request); // NOLINT(mpi-request)
  // RETURN: line [[@LINE+2]]: the request 'request' of MPI_Isend is no longer followed: it is active at this return, but completed on another path
  if (failed)
    return;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void one_arm(bool commits) {
  MPI_Datatype type;
  MPI_Type_contiguous(4, MPI_INT, &type);
  // ARM: line [[@LINE+1]]: the datatype 'type' of MPI_Type_contiguous is no longer followed: it is not committed after one arm of this branch, but usable on another path
  if (commits)
    MPI_Type_commit(&type);
  MPI_Type_free(&type);
}

void guarded_write(bool resets, MPI_Comm comm) {
  int data[4];
  MPI_Request request;
  MPI_Irecv(data, 4, MPI_INT, 0, 0, comm, &request); // NOLINT(mpi-request)
  // WRITE: line [[@LINE+2]]: {{.*}} [mpi-buffer-in-flight]: dropped (definite only): {{.*}}; the condition is 'resets' at line [[@LINE+1]]
  if (resets) {
    data[0] = 0;
    return;
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void guarded_query(bool is_inter, int *size) {
  // QUERY: line [[@LINE+2]]: {{.*}} [mpi-invalid-argument]: dropped (definite only): an unknown condition on the way may test the handle; the condition is 'is_inter'
  if (is_inter)
    MPI_Comm_remote_size(MPI_COMM_WORLD, size);
}

static void send_all(void *data, int count, MPI_Comm comm) {
  // CALLER: dropped (definite only): a callee makes the call under an unknown condition, {{.*}}; the condition is 'i < count' at line [[@LINE+1]]
  for (int i = 0; i < count; ++i)
    MPI_Send(data, 4, MPI_INT, i, 0, comm);
}

void caller(int count, MPI_Comm comm) {
  send_all(nullptr, count, comm);
}

// TAG: faults that checks saw
// TAG-NEXT: with 2 processes, {{.*}} [and 4 more with other numbers]
// TAG-NOT: with 3 processes
void wrong_tag(MPI_Comm comm) {
  int rank, data[4] = {};
  MPI_Comm_rank(comm, &rank);
  if (rank == 0)
    MPI_Send(data, 4, MPI_INT, 1, 1, comm);
  if (rank == 1)
    MPI_Recv(data, 4, MPI_INT, 0, 2, comm, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, token;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  work();
  if (rank < 2) {
    // RELEASED: line [[@LINE+1]]: MPI_Recv blocks until no rank can go on, and is let past because code out of view at line [[@LINE-2]] may have sent its message
    MPI_Recv(&token, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(&token, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
