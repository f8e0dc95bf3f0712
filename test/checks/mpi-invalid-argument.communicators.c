// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

// NOLINTBEGIN(mpi-handle-leak)
#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

void topologies(int *x, int *y) {
  int dims[1] = {1}, periods[1] = {1}, n;
  MPI_Comm ring, copy, part;
  MPI_Cart_create(WORLD, 1, dims, periods, 0, &ring);
  MPI_Comm_dup(ring, &copy);
  MPI_Comm_split(ring, 0, 0, &part);
  MPI_Cartdim_get(copy, &n);
  MPI_Neighbor_allgather(x, 1, MPI_INT, y, 1, MPI_INT, copy);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Cart_rank needs a Cartesian topology, which MPI_COMM_WORLD does not have
  MPI_Cart_rank(WORLD, x, &n);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Neighbor_allgather needs a topology, which MPI_COMM_SELF does not have
  MPI_Neighbor_allgather(x, 1, MPI_INT, y, 1, MPI_INT, MPI_COMM_SELF);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Cart_coords needs a Cartesian topology, which 'part' does not have
  MPI_Cart_coords(part, 0, 1, x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Graph_neighbors_count needs a graph topology, which 'ring' does not have
  MPI_Graph_neighbors_count(ring, 0, &n);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Dist_graph_neighbors_count needs a distributed graph topology
  MPI_Dist_graph_neighbors_count(copy, &n, &n, &n);
}

static int dimensions(MPI_Comm comm) {
  int kind, n;
  MPI_Topo_test(comm, &kind);
  if (kind != MPI_CART)
    return 0;
  MPI_Cartdim_get(comm, &n);
  return n;
}

int asks_first(void) {
  int kind, inter, n = dimensions(WORLD);
  MPI_Topo_test(WORLD, &kind);
  if (kind == MPI_CART)
    MPI_Cartdim_get(WORLD, &n);
  MPI_Comm_test_inter(WORLD, &inter);
  if (inter)
    MPI_Comm_remote_size(WORLD, &n);
  if (kind == MPI_UNDEFINED)
    return n;
  MPI_Cartdim_get(WORLD, &n);
  return n;
}

void kinds(int *x, int *y) {
  MPI_Comm parent, merged;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Comm_remote_size needs an intercommunicator, which MPI_COMM_WORLD is not
  MPI_Comm_remote_size(WORLD, x);
  MPI_Comm_get_parent(&parent);
  MPI_Intercomm_merge(parent, 0, &merged);
  MPI_Scan(x, y, 1, MPI_INT, MPI_SUM, merged);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Scan needs an intracommunicator, which 'parent' is not
  MPI_Scan(x, y, 1, MPI_INT, MPI_SUM, parent);
}

void leaders(MPI_Comm half) {
  MPI_Comm inter;
  int rank;
  MPI_Comm_rank(half, &rank);
  if (rank == 0)
    MPI_Intercomm_create(half, 0, WORLD, 1, 7, &inter);
  else
    MPI_Intercomm_create(half, 0, MPI_COMM_NULL, -1, 7, &inter);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'tag' cannot be MPI_ANY_TAG
  MPI_Intercomm_create(half, 0, WORLD, 1, MPI_ANY_TAG, &inter);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'remote_leader' cannot be MPI_ANY_SOURCE
  MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, MPI_ANY_SOURCE, 7, &inter);
}

void places(int *x, MPI_Win window, MPI_File file) {
  MPI_Get(x, 1, MPI_INT, MPI_PROC_NULL, -1, 1, MPI_INT, window);
  MPI_File_seek(file, -4, MPI_SEEK_CUR);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'target_disp' is -1 but must be 0 or more
  MPI_Get(x, 1, MPI_INT, 0, -1, 1, MPI_INT, window);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'offset' is -4 but must be 0 or more
  MPI_File_read_at(file, -4, x, 1, MPI_INT, MPI_STATUS_IGNORE);
}
// NOLINTEND(mpi-handle-leak)
