// RUN: %diagnose %s -- -std=c++23 -nostdinc++ %mpich \
// RUN:   -isystem %headers/lib/llvm-22/include/c++/v1

#include <array>
#include <mdspan>
#include <mpi.h>

using Grid = std::dextents<int, 2>;

void rows(MPI_Comm comm) {
  double cells[48] = {};
  std::mdspan grid(cells, 6, 8);
  MPI_Send(grid.data_handle(), grid.size(), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(&grid[5, 0], grid.extent(1), MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 8 elements but 'grid' has 7 left
  MPI_Send(&grid[5, 1], grid.extent(1), MPI_DOUBLE, 1, 0, comm);
  std::mdspan<double, std::extents<int, 6, 8>, std::layout_left> left(cells);
  MPI_Send(&left[0, 7], left.extents().extent(0), MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 8 elements but 'left' has 6 left
  MPI_Send(&left[0, 7], 8, MPI_DOUBLE, 1, 0, comm);
}

void parameter(MPI_Comm comm, std::mdspan<const float, Grid> grid) {
  MPI_Send(grid.data_handle(), grid.size(), MPI_FLOAT, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'grid' holds {{.*}}float
  MPI_Send(grid.data_handle(), grid.size(), MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads {{.*}}'grid'
  MPI_Send(grid.data_handle(), grid.size() + 1, MPI_FLOAT, 1, 0, comm);
}

void strides(MPI_Comm comm, double *cells) {
  std::layout_stride::mapping turned(Grid(4, 4), std::array{1, 4});
  std::mdspan whole(cells, turned);
  MPI_Send(whole.data_handle(), whole.size(), MPI_DOUBLE, 1, 0, comm);
  std::mdspan inner(cells, std::layout_stride::mapping(Grid(4, 4), std::array{6, 1}));
  MPI_Send(inner.data_handle(), 4, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(inner.data_handle(), inner.mapping().required_span_size(), MPI_DOUBLE, 1, 0, comm);
  if (inner.is_exhaustive())
    MPI_Send(inner.data_handle(), inner.size(), MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'inner' is not contiguous
  // CHECK: note: use a contiguous copy, or MPI_Type_vector with a block length of 4 and a stride of 6
  MPI_Send(inner.data_handle(), inner.size(), MPI_DOUBLE, 1, 0, comm);
}
