// RUN: %diagnose %s -- -isystem %headers/include %mpich \
// RUN:   -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP

#include <mpi.h>
#include <thrust/device_vector.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>

void sizes(MPI_Comm comm, int n) {
  thrust::host_vector<float> host(n);
  thrust::device_vector<float> device = host;
  MPI_Send(host.data(), n, MPI_FLOAT, 1, 0, comm);
  MPI_Send(device.data().get(), n, MPI_FLOAT, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'device' holds 'float'
  MPI_Send(device.data().get(), n, MPI_DOUBLE, 1, 0, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads n elements but 'device' has n - 1 left
  MPI_Send(thrust::raw_pointer_cast(&device[1]), n, MPI_FLOAT, 1, 0, comm);
  thrust::device_vector<float> few(device.begin(), device.begin() + 2);
  thrust::device_ptr<float> first = few.data();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: MPI_Send reads 3 elements but 'first' holds 2
  MPI_Send(first.get(), 3, MPI_FLOAT, 1, 0, comm);
  few.insert(few.end(), 1.0F);
  MPI_Send(few.data().get(), 3, MPI_FLOAT, 1, 0, comm);
}

void aliases(MPI_Comm comm, thrust::device_vector<int> &v) {
  int *raw = thrust::raw_pointer_cast(v.data());
  MPI_Allreduce(raw, raw + 4, 4, MPI_INT, MPI_SUM, comm);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} overlap
  MPI_Allreduce(raw, v.data().get(), 4, MPI_INT, MPI_SUM, comm);
}

void inFlight(MPI_Comm comm) {
  thrust::device_vector<int> v(8);
  MPI_Request request;
  MPI_Isend(v.data().get(), 4, MPI_INT, 1, 0, comm, &request);
  thrust::fill(v.begin() + 4, v.end(), 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' is written while MPI_Isend may still read it
  thrust::fill(v.begin(), v.end(), 1);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void grows(MPI_Comm comm) {
  thrust::device_vector<int> v(8);
  MPI_Request request;
  MPI_Isend(v.data().get(), 8, MPI_INT, 1, 0, comm, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'v' {{.*}} while MPI_Isend may still read it
  v.resize(100);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void computedCounts(MPI_Comm comm) {
  int few[2] = {};
  thrust::host_vector<int> counts(1, 9);
  thrust::device_vector<int> device(1, 9);
  device[0] = 2;
  thrust::copy(device.begin(), device.end(), counts.begin());
  MPI_Send(few, counts[0], MPI_INT, 1, 0, comm);
}
