// RUN: not mpi-tidy %s --verify-ir -- %mpich %cuda 2>&1 | %verify

// The bytes that a kernel is known to touch.

#include <mpi.h>

#define SEND(buffer, count) MPI_Send(buffer, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD)
#define RECEIVE(buffer, count) MPI_Recv(buffer, count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)

__global__ void relax(double *next, const double *now, int first, int end, int nx) {
  int row = first + blockIdx.y * blockDim.y + threadIdx.y;
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= end || column < 1 || column >= nx - 1)
    return;
  next[row * nx + column] = now[(row - 1) * nx + column] + now[(row + 1) * nx + column];
}

static void relaxRows(double *next, const double *now, int first, int end, int nx) {
  dim3 grid((nx + 31) / 32, (end - first + 7) / 8);
  relax<<<grid, {32, 8}>>>(next, now, first, end, nx);
}

// Rows 0 and ny + 1 are halos, and the rows beside them are sent.
void interiorDuringExchange(double *next, double *now, int nx, int ny) {
  MPI_Request requests[2];
  MPI_Irecv(now, nx, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(now + (ny + 1) * nx, nx, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD, &requests[1]);
  relaxRows(next, now, 2, ny, nx);
  SEND(now + nx, nx);
  SEND(next + nx, nx);
  SEND(next + ny * nx, nx);
  RECEIVE(next, nx);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

void firstRowToo(double *next, double *now, int nx, int ny) {
  relaxRows(next, now, 1, ny, nx);
  SEND(next + ny * nx, nx);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'next' is sent while the kernel 'relax' may still write to it [mpi-device-buffer]
  // CHECK: :[[@LINE-3]]:3: note: the work is queued through this call
  SEND(next + nx, nx);
}

void lastRowToo(double *next, double *now, int nx, int ny) {
  relaxRows(next, now, 2, ny + 1, nx);
  RECEIVE(now, nx);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'now' is received into while the kernel 'relax' may still read it
  RECEIVE(now + (ny + 1) * nx, nx);
}

void beforeHaloArrives(double *next, double *now, int nx, int ny) {
  MPI_Request request;
  MPI_Irecv(now, nx, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'now' is read while MPI_Irecv may still write to it [mpi-buffer-in-flight]
  relax<<<dim3(nx / 32 + 1, ny), 32>>>(next, now, 1, ny + 1, nx);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

__global__ void clear(double *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] = 0;
}

void fewerThreadsThanElements(double *a, int n, int blocks) {
  clear<<<2, 32>>>(a, 100);
  SEND(a + 64, 36);
  clear<<<blocks, 32>>>(a + 200, n);
  SEND(a + 200 + n - 1, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a + 63, 1);
}

__global__ void clearInStrides(double *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    a[i] = 0;
}

void gridStrides(double *a, int n, int blocks) {
  clearInStrides<<<blocks, 32>>>(a, n);
  SEND(a + n, 8);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a + n - 1, 1);
}

__global__ void clearRowByBlock(double *a, int nx) {
  double *row = a + (blockIdx.x + 1) * nx;
  for (int i = threadIdx.x; i < nx; i += blockDim.x)
    row[i] = 0;
}

void blockStrides(double *a, int nx, int ny) {
  clearRowByBlock<<<ny, 64>>>(a, nx);
  SEND(a, nx);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a + ny * nx, nx);
}

__global__ void clearEven(double *a) { a[2 * threadIdx.x] = 0; }

void gaps(double *a) {
  clearEven<<<1, 8>>>(a);
  SEND(a + 1, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a + 14, 1);
}

__global__ void scatter(double *a, const int *places) { a[places[threadIdx.x]] = 0; }

void somewhereInArray(const int *places, int n) {
  double *a;
  cudaMalloc(&a, n * sizeof *a);
  scatter<<<1, 8>>>(a, places);
  SEND(a, n - 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a, n);
}

__global__ void sumIfWanted(double *sum, bool wanted) {
  if (wanted && threadIdx.x == 0)
    atomicAdd(sum, 1);
}

void flags(double *sum, bool wanted) {
  sumIfWanted<<<8, 8>>>(sum, false);
  sumIfWanted<<<8, 8>>>(sum, wanted);
  SEND(sum, 1);
  sumIfWanted<<<8, 8>>>(sum, true);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'sum' is sent
  SEND(sum, 1);
}

__global__ void sumInLoop(const double *a, int n, double *sum) {
  double own = 0;
  int i = threadIdx.x;
  while (i < n) {
    own += a[i];
    i += blockDim.x;
  }
  atomicAdd(sum, own);
}

void afterLoop(const double *a, int n, double *sum) {
  sumInLoop<<<1, 8>>>(a, n, sum);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'sum' is sent
  SEND(sum, 1);
}

struct Row {
  double *data;
  int length;
  __device__ double &operator[](int i) const { return data[i]; }
};

template <class Body> __global__ void forAll(int n, Body body) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    body(i);
}

void closures(Row from, Row to) {
  int blocks = max(1, (to.length + 63) / 64);
  forAll<<<blocks, 64>>>(to.length, [=] __device__(int i) { to[i] = from[i]; });
  SEND(from.data, from.length);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'data' is sent while the kernel 'forAll<
  SEND(to.data, to.length);
}

__global__ void elsewhere(double *to, const double *from);

void outOfView(int n) {
  double *to, *from;
  cudaMalloc(&to, n * sizeof *to);
  cudaMalloc(&from, n * sizeof *from);
  elsewhere<<<1, 8>>>(to, from);
  SEND(from, n);
  SEND(to, 1);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'to' is sent while the kernel 'elsewhere' may still write to it
  SEND(to, n);
}

__global__ void packAndSignal(double *a, volatile int *ready) {
  a[threadIdx.x] = 0;
  __threadfence_system();
  *ready = 1;
}

void hostPolls(double *a, volatile int *ready) {
  packAndSignal<<<1, 8>>>(a, ready);
  while (!*ready) {
  }
  SEND(a, 8);
}

__global__ void awaitAndUnpack(double *a, volatile int *arrived) {
  while (!*arrived) {
  }
  a[threadIdx.x] += 1;
}

void kernelPolls(double *a, volatile int *arrived) {
  awaitAndUnpack<<<1, 8>>>(a, arrived);
  RECEIVE(a, 8);
  *arrived = 1;
}
