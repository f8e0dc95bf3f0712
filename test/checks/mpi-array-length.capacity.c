// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi

// NOLINTBEGIN(mpi-handle-leak)
#include <mpi.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static MPI_Comm grid(int dimensions) {
  int dims[3] = {0, 0, 0}, periods[3] = {0, 0, 0}, size;
  MPI_Comm made;
  MPI_Comm_size(WORLD, &size);
  MPI_Dims_create(size, dimensions, dims);
  MPI_Cart_create(WORLD, dimensions, dims, periods, 0, &made);
  return made;
}

void cartesian(void) {
  int dims[3], periods[2], coords[3];
  MPI_Cart_get(grid(2), 3, dims, periods, coords);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Cart_get may write 3 entries but 'periods' has 2
  MPI_Cart_get(grid(3), 3, dims, periods, coords);
}

void dimensions_asked_for(void) {
  int coords[2], dimensions;
  MPI_Comm comm = grid(3);
  MPI_Cartdim_get(comm, &dimensions);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Cart_coords may write 3 entries but 'coords' has 2
  MPI_Cart_coords(comm, 0, dimensions, coords);
}

void grid_not_known(MPI_Comm comm) {
  int coords[2];
  MPI_Cart_coords(comm, 0, 3, coords);
}

void graph(void) {
  int index[3] = {2, 3, 4}, edges[4] = {1, 2, 0, 0}, one[1], three[3];
  MPI_Comm comm;
  MPI_Graph_create(WORLD, 3, index, edges, 0, &comm);
  MPI_Graph_neighbors(comm, 1, 2, one);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Graph_neighbors may write 2 entries but 'one' has 1
  MPI_Graph_neighbors(comm, 0, 2, one);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Graph_get may write 4 entries but 'three' has 3
  MPI_Graph_get(comm, 3, 4, index, three);
}

void distributed_graph(int *peers) {
  int sources[1], destinations[1];
  MPI_Comm comm;
  MPI_Dist_graph_create_adjacent(WORLD, 1, peers, MPI_UNWEIGHTED, 2, peers, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Dist_graph_neighbors may write 2 entries but 'destinations' has 1
  MPI_Dist_graph_neighbors(comm, 2, sources, MPI_UNWEIGHTED, 2, destinations, MPI_UNWEIGHTED);
}

void contents(void) {
  int two[2], three[3];
  MPI_Datatype type, old;
  MPI_Type_vector(2, 1, 2, MPI_INT, &type);
  MPI_Type_get_contents(type, 8, 8, 8, three, NULL, &old);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Type_get_contents may write 3 entries but 'two' has 2
  MPI_Type_get_contents(type, 3, 0, 1, two, NULL, &old);
}

void some_requests(int *x) {
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  int done, index;
  MPI_Irecv(x, 1, MPI_INT, 0, 0, WORLD, &requests[0]);
  MPI_Waitsome(2, requests, &done, &index, MPI_STATUSES_IGNORE);
  MPI_Irecv(x, 1, MPI_INT, 0, 0, WORLD, &requests[0]);
  MPI_Irecv(x + 1, 1, MPI_INT, 0, 0, WORLD, &requests[1]);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Waitsome may write 2 entries but 'index' has 1
  MPI_Waitsome(2, requests, &done, &index, MPI_STATUSES_IGNORE);
}

void spawned(void) {
  int code;
  MPI_Comm children;
  MPI_Comm_spawn("a", MPI_ARGV_NULL, 4, MPI_INFO_NULL, 0, MPI_COMM_SELF, &children, NULL);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'maxprocs' is 4 but 'code' has 1 entry
  MPI_Comm_spawn("a", MPI_ARGV_NULL, 4, MPI_INFO_NULL, 0, MPI_COMM_SELF, &children, &code);
}
// NOLINTEND(mpi-handle-leak)
