// REQUIRES: hip
// RUN: %with-toolkits not mpi-tidy %s -- %mpich 2>&1 | %verify

#include <hip/hip_runtime.h>
#include <mpi.h>

__global__ void pack(float *edge, const float *field, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    edge[i] = field[i];
}

__global__ void clear(float *edge) { edge[hipThreadIdx_x] = 0; }

void exchange(const float *field, int n) {
  float *edge;
  hipMalloc(&edge, n * sizeof(float));
  hipStream_t stream;
  hipStreamCreate(&stream);
  hipLaunchKernelGGL(pack, dim3((n + 63) / 64), dim3(64), 0, stream, edge, field, n);
  // CHECK: :[[@LINE+2]]:3: warning: 'edge' is sent while the kernel 'pack' may still write to it
  // CHECK: note: {{.*}} call hipStreamSynchronize on its stream
  MPI_Send(edge + n - 1, 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
  clear<<<1, 8>>>(edge);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'edge' is sent while the kernel 'clear'
  MPI_Send(edge + 7, 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
  hipMemcpy(edge, field, n * sizeof(float), hipMemcpyDeviceToDevice);
  MPI_Send(edge, n, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [mpi-buffer-size]
  MPI_Send(edge, n + 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
}
