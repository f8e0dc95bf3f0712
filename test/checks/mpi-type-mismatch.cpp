// RUN: %diagnose %mpich
// RUN: %diagnose %openmpi
// RUN: %repair %mpich
// RUN: %repair %openmpi

#include <complex>
#include <mpi.h>
#include <vector>

struct Field {
  std::vector<float> values;

  void share(MPI_Comm comm) {
    // CHECK: :[[@LINE+2]]:{{.*}} warning: 'values' holds 'float' (4 bytes) but the datatype is MPI_DOUBLE (8 bytes)
    // FIXED: line: MPI_Bcast(values.data(), values.size(), MPI_FLOAT,
    MPI_Bcast(values.data(), values.size(), MPI_DOUBLE, 0, comm);
  }
};

#ifndef REPAIRABLE
template <class T> void sendAll(const std::vector<T> &v) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'v' holds 'float' (4 bytes) but the datatype is MPI_DOUBLE (8 bytes)
  // CHECK: note: use MPI_FLOAT
  MPI_Send(v.data(), v.size(), MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
}
template void sendAll(const std::vector<double> &);
template void sendAll(const std::vector<float> &);
#endif

// Correct code.

template <class T> void sendReal(T *x) {
  MPI_Send(x, 1, sizeof(T) == 4 ? MPI_FLOAT : MPI_DOUBLE, 1, 1, MPI_COMM_WORLD);
}
template void sendReal(float *);
template void sendReal(double *);

void complexAsReals(MPI_Comm comm) {
  std::vector<std::complex<double>> z(4);
  MPI_Send(z.data(), 8, MPI_DOUBLE, 1, 2, comm);
  MPI_Send(z.data(), 4, MPI_CXX_DOUBLE_COMPLEX, 1, 2, comm);
}
