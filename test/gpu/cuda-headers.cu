// REQUIRES: cuda
// RUN: %with-toolkits not mpi-tidy %s -- %mpich 2>&1 | %verify

#include <mpi.h>

__global__ void pack(float *edge, const float *field, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    edge[i] = __ldg(&field[max(i - 1, 0)]);
}

void exchange(const float *field, int n) {
  float *edge;
  cudaMalloc(&edge, n * sizeof(float));
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  pack<<<(n + 127) / 128, min(128, 256), 0, stream>>>(edge, field, n);
  cudaStreamSynchronize(0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'edge' is sent while the kernel 'pack' may still write to it
  MPI_Send(edge + n - 1, 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
  pack<<<(n + 127) / 128, 128, 0, stream>>>(edge, field, n);
  cudaStreamSynchronize(stream);
  MPI_Send(edge, n, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [mpi-buffer-size]
  MPI_Send(edge, n + 1, MPI_FLOAT, 1, 0, MPI_COMM_WORLD);
}
