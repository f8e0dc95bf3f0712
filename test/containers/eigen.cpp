// RUN: %diagnose %s %S/Inputs/Field.cpp -- -I%headers/include/eigen3 %mpich

#include "Inputs/Field.h"
#include <vector>

using Eigen::MatrixXd;
using Eigen::VectorXd;
using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

void Field::sendAll() {
  MPI_Send(values.data(), n, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
}

void Field::sendTooMuch() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads n + 2 elements but 'values' holds n
  MPI_Send(values.data(), n + 2, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
}

void madeElsewhere(MPI_Comm comm) {
  MatrixXd table = makeTable(4);
  MPI_Send(table.data(), 12, MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 16 elements but 'table' holds 12
  MPI_Send(table.data(), 16, MPI_DOUBLE, 1, 0, comm);
}

void fixedSizes(MPI_Comm comm) {
  Eigen::Matrix3f m;
  m << 1, 2, 3, 4, 5, 6, 7, 8, 9;
  MPI_Send(m.data(), 9, MPI_FLOAT, 1, 0, comm);
  MPI_Send(&m, 9, MPI_FLOAT, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'm' holds 'float'
  MPI_Send(m.data(), 9, MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 4 elements but 'm' has 3 left
  MPI_Send(m.col(2).data(), 4, MPI_FLOAT, 1, 0, comm);
  std::vector<Eigen::Vector3d> points(4);
  MPI_Send(points[0].data(), 12, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(points.data(), 12, MPI_DOUBLE, 1, 0, comm);
}

void blocks(MPI_Comm comm, MatrixXd &a, RowMajor &r, int k) {
  MPI_Send(a.col(k).data(), a.rows(), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(r.row(k).data(), r.cols(), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(a.middleCols(k, 2).data(), 2 * a.rows(), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(a.col(k).tail(2).data(), 2, MPI_DOUBLE, 1, 0, comm);
  MPI_Send(a.transpose().data(), a.size(), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(a.topRows(k).data(), k * a.cols(), MPI_DOUBLE, 1, 0, comm);
  MPI_Send(a.row(k).eval().data(), a.cols(), MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a.row(k)' is not contiguous
  MPI_Send(a.row(k).data(), a.cols(), MPI_DOUBLE, 1, 0, comm);
  auto column = r.col(k);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'column' is not contiguous
  MPI_Send(column.data(), column.size(), MPI_DOUBLE, 1, 0, comm);
  auto inner = a.block(1, 0, a.rows() - 2, a.cols());
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'inner' is not contiguous
  MPI_Send(inner.data(), inner.size(), MPI_DOUBLE, 1, 0, comm);
  if (inner.outerStride() == inner.rows())
    MPI_Send(inner.data(), inner.size(), MPI_DOUBLE, 1, 0, comm);
}

static void sendVector(Eigen::Ref<const VectorXd> v, MPI_Comm comm) {
  MPI_Send(v.data(), v.size(), MPI_DOUBLE, 1, 0, comm);
}

static void sendMatrix(Eigen::Ref<MatrixXd> m, MPI_Comm comm) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'm' is not contiguous
  MPI_Send(m.data(), m.size(), MPI_DOUBLE, 1, 0, comm);
}

void references(MPI_Comm comm) {
  MatrixXd a(6, 6);
  sendVector(a.col(1), comm);
  // This reference holds a contiguous copy.
  sendVector(a.row(1), comm);
  sendMatrix(a.leftCols(2), comm);
  sendMatrix(a.topLeftCorner<2, 2>(), comm);
}

void maps(MPI_Comm comm, double *p, int step) {
  Eigen::Map<MatrixXd> all(p, 4, 4);
  MPI_Send(all.data(), 16, MPI_DOUBLE, 1, 0, comm);
  Eigen::Map<VectorXd, 0, Eigen::InnerStride<>> any(p, 4, Eigen::InnerStride<>(step));
  MPI_Send(any.data(), 4, MPI_DOUBLE, 1, 0, comm);
  Eigen::Map<VectorXd, 0, Eigen::InnerStride<2>> even(p, 4);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'even' is not contiguous
  MPI_Send(even.data(), 4, MPI_DOUBLE, 1, 0, comm);
}

void assignments(MPI_Comm comm, const MatrixXd &any) {
  MatrixXd a = MatrixXd::Zero(4, 16);
  VectorXd x = VectorXd::Constant(16, 1), y;
  y.noalias() = 2 * a.row(0).transpose() + x;
  MPI_Send(y.data(), 16, MPI_DOUBLE, 1, 0, comm);
  y = a.lazyProduct(x);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 16 elements but 'y' holds 4
  MPI_Send(y.data(), 16, MPI_DOUBLE, 1, 0, comm);
  y = any.colwise().sum();
  MPI_Send(y.data(), 16, MPI_DOUBLE, 1, 0, comm);
  a.conservativeResize(8, Eigen::NoChange);
  MPI_Send(a.data(), 128, MPI_DOUBLE, 1, 0, comm);
  y.setZero(2);
  y.swap(x);
  MPI_Send(y.data(), 16, MPI_DOUBLE, 1, 0, comm);
  x.resizeLike(y);
  MPI_Send(x.data(), 16, MPI_DOUBLE, 1, 0, comm);
}

template <class Derived> void grow(const Eigen::MatrixBase<Derived> &out) {
  const_cast<Eigen::MatrixBase<Derived> &>(out).derived().resize(8);
}

void resizedThroughBase(MPI_Comm comm) {
  VectorXd v(2);
  grow(v);
  MPI_Send(v.data(), 8, MPI_DOUBLE, 1, 0, comm);
}

void resizedInFlight(MPI_Comm comm) {
  VectorXd v(8);
  MPI_Request request;
  MPI_Isend(v.data(), 4, MPI_DOUBLE, 1, 0, comm, &request);
  v.resize(8);
  v.tail(4).setZero();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' {{.*}} while MPI_Isend may still read it
  v.resize(4);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

double readInFlight(MPI_Comm comm, VectorXd &v) {
  MPI_Request request;
  MPI_Irecv(v.data(), v.size(), MPI_DOUBLE, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' is read while MPI_Irecv may still write to it
  double early = v.norm();
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return early + v.norm();
}

void moved(MPI_Comm comm, const MatrixXd &a) {
  MPI_Request request;
  VectorXd heir;
  {
    VectorXd v(8);
    MPI_Isend(v.data(), 8, MPI_DOUBLE, 1, 0, comm, &request);
    heir = std::move(v);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} while MPI_Isend may still read it
  MPI_Isend(a.row(0).eval().data(), a.cols(), MPI_DOUBLE, 1, 0, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void computedCounts(MPI_Comm comm, const Eigen::VectorXi &other) {
  double few[2] = {};
  Eigen::VectorXi counts(2);
  counts(1) = 9;
  counts.array() -= 7;
  MPI_Send(few, counts(1), MPI_DOUBLE, 1, 0, comm);
  counts(1) = 9;
  counts.reverseInPlace();
  MPI_Send(few, counts[1], MPI_DOUBLE, 1, 0, comm);
}
