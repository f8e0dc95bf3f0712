// RUN: not mpi-tidy %s -- %mpich %cuda 2>&1 | %verify

// The other checks apply to the memory of a GPU.

#include <mpi.h>

extern "C" int printf(const char *, ...);
extern "C" [[noreturn]] void exit(int);

#define TRY(call)                                                              \
  do {                                                                         \
    cudaError_t status = call;                                                 \
    if (status != cudaSuccess) {                                               \
      printf("%s\n", cudaGetErrorString(status));                              \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

#define SEND(buffer, count, type) MPI_Send(buffer, count, type, 1, 0, MPI_COMM_WORLD)

void sizes(int n, cudaStream_t stream) {
  double *device, *managed, *pinned, *pooled;
  TRY(cudaMalloc((void **)&device, n * sizeof(double)));
  TRY(cudaMallocManaged(&managed, n * sizeof(float)));
  TRY(cudaMallocHost(&pinned, 8 * sizeof(double)));
  TRY(cudaMallocAsync(reinterpret_cast<void **>(&pooled), 8, stream));
  SEND(device, n, MPI_DOUBLE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'device'{{.*}} [mpi-buffer-size]
  SEND(device, n + 1, MPI_DOUBLE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'managed'{{.*}} [mpi-buffer-size]
  SEND(managed, n, MPI_DOUBLE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'pinned'{{.*}} [mpi-buffer-size]
  SEND(pinned, 9, MPI_DOUBLE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'pooled'{{.*}} [mpi-buffer-size]
  SEND(pooled, 8, MPI_DOUBLE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'device'{{.*}} [mpi-type-mismatch]
  SEND(device, n, MPI_FLOAT);
}

void pitched() {
  char *rows;
  size_t pitch;
  cudaMallocPitch((void **)&rows, &pitch, 100, 4);
  SEND(rows, 4 * pitch, MPI_CHAR);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}'rows'{{.*}} [mpi-buffer-size]
  SEND(rows, 5 * pitch, MPI_CHAR);
}

void copiedTooEarly(double *device, double *host) {
  MPI_Request request;
  MPI_Irecv(host, 8, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &request);
  cudaMemcpy(device, host + 8, 64, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'host' is read while MPI_Irecv may still write to it [mpi-buffer-in-flight]
  cudaMemcpy(device, host, 64, cudaMemcpyHostToDevice);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void freedTooEarly(double *device) {
  MPI_Request request;
  MPI_Isend(device, 8, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'device' is freed while MPI_Isend may still read it [mpi-buffer-in-flight]
  cudaFree(device);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

__device__ __managed__ int total = -1;
struct Tally {
  int *count;
};
__global__ void tally(int *direct, Tally inside) {
  *direct = *inside.count = total = 1;
}

// What a kernel or a copy writes is unknown, and is not unset.
void countedOnDevice(double *data) {
  int *direct, *inside, copied = -1, fromRoot, rank;
  cudaMallocManaged(&direct, sizeof(int));
  cudaMallocManaged(&inside, sizeof(int));
  *direct = *inside = total = -1;
  tally<<<1, 1>>>(direct, {inside});
  cudaMemcpy(&copied, direct, sizeof(int), cudaMemcpyDeviceToHost);
  SEND(data, *direct, MPI_DOUBLE);
  SEND(data, *inside, MPI_DOUBLE);
  SEND(data, total, MPI_DOUBLE);
  SEND(data, copied, MPI_DOUBLE);
  MPI_Reduce(&copied, &fromRoot, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  cudaMemcpy(&fromRoot, direct, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", fromRoot);
}

__host__ int side() { return 0; }
__device__ int side() { return 1; }
__global__ void fill(double *a) { a[threadIdx.x] = side(); }

// No call of the runtime can send the message that both ranks wait for.
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size, devices;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  TRY(cudaGetDeviceCount(&devices));
  TRY(cudaSetDevice(rank % devices));
  double *a;
  TRY(cudaMalloc(&a, 64));
  fill<<<1, 8>>>(a);
  TRY(cudaGetLastError());
  TRY(cudaDeviceSynchronize());
  cudaProfilerStart();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [mpi-deadlock]
  MPI_Recv(a, 8, MPI_DOUBLE, (rank + 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Send(a, 8, MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD);
  MPI_Finalize();
}
