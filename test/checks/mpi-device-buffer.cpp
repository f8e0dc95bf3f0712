// RUN: %diagnose %mpich %cuda

// What orders a stream before an MPI call, and what does not.

#include <mpi.h>

constexpr int N = 1024;
constexpr size_t Bytes = N * sizeof(double);

__global__ void fill(double *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void look(double *a, double *sum) { atomicAdd(sum, a[threadIdx.x]); }

#define SEND(buffer) MPI_Send(buffer, N, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD)
#define RECEIVE(buffer) MPI_Recv(buffer, N, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)

static double *allocate() {
  double *made;
  cudaMalloc(&made, Bytes);
  return made;
}

static cudaStream_t createStream(unsigned flags = 0) {
  cudaStream_t made;
  cudaStreamCreateWithFlags(&made, flags);
  return made;
}

void sentAtOnce(double *a) {
  fill<<<4, 256>>>(a);
  // CHECK: :[[@LINE+3]]:3: warning: 'a' is sent while the kernel 'fill' may still write to it
  // CHECK-NEXT: :[[@LINE-2]]:3: note: this launch returns before the kernel has run, and MPI does not wait for the GPU; call cudaDeviceSynchronize before MPI_Send
  // CHECK-NEXT: :10:{{.*}} note: the kernel writes to it here
  MPI_Send(a, N, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  SEND(a);
}

void sentAfterWait(double *a) {
  fill<<<4, 256>>>(a);
  cudaDeviceSynchronize();
  SEND(a);
}

void bothRead(double *a, double *sum) {
  look<<<1, N>>>(a, sum);
  SEND(a);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is received into while the kernel 'look' may still read it
  RECEIVE(a);
}

void waitsForOtherStream(double *a) {
  cudaStream_t one = createStream(), other = createStream();
  fill<<<4, 256, 0, one>>>(a);
  cudaStreamSynchronize(other);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'a' is sent
  // CHECK: note: {{.*}} call cudaStreamSynchronize on its stream before MPI_Send
  SEND(a);
}

void legacyStream(double *a) {
  cudaStream_t blocking = createStream();
  fill<<<4, 256, 0, blocking>>>(a);
  cudaStreamSynchronize(0);
  SEND(a);
  fill<<<4, 256>>>(a);
  cudaStreamSynchronize(blocking);
  SEND(a);
  fill<<<4, 256, 0, createStream(cudaStreamNonBlocking)>>>(a);
  cudaStreamSynchronize(0);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a);
}

void perThreadStream(double *a) {
  fill<<<4, 256, 0, cudaStreamPerThread>>>(a);
  cudaStreamSynchronize(cudaStreamLegacy);
  SEND(a);
  fill<<<4, 256, 0, createStream()>>>(a);
  cudaStreamSynchronize(cudaStreamPerThread);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a);
}

void unknownStreams(double *a, cudaStream_t one, cudaStream_t other) {
  fill<<<4, 256, 0, one>>>(a);
  cudaStreamSynchronize(other);
  SEND(a);
  fill<<<4, 256, 0, one>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a);
}

void events(double *a) {
  cudaStream_t one = createStream(), other = createStream();
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<4, 256, 0, one>>>(a);
  cudaEventRecord(done, one);
  cudaStreamWaitEvent(other, done);
  cudaStreamSynchronize(other);
  SEND(a);
  cudaEventRecord(done, one);
  fill<<<4, 256, 0, one>>>(a);
  cudaEventSynchronize(done);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a);
  fill<<<4, 256, 0, one>>>(a);
  cudaEventRecord(done, one);
  cudaStreamWaitEvent(other, done);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a);
}

void queries(double *a, cudaStream_t stream, cudaEvent_t done) {
  fill<<<4, 256, 0, stream>>>(a);
  while (cudaStreamQuery(stream) != cudaSuccess) {
  }
  SEND(a);
  fill<<<4, 256, 0, stream>>>(a);
  cudaEventRecord(done, stream);
  if (cudaEventQuery(done) == cudaSuccess)
    SEND(a);
  fill<<<4, 256, 0, stream>>>(a);
  cudaStreamQuery(stream);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a);
}

void copies(double *pageable) {
  double *a = allocate(), *b = allocate(), *pinned;
  cudaMallocHost(&pinned, Bytes);
  cudaMemcpy(a, pageable, Bytes, cudaMemcpyHostToDevice);
  SEND(a);
  fill<<<4, 256>>>(a);
  cudaMemcpy(pinned, a, Bytes, cudaMemcpyDeviceToHost);
  SEND(a);
  SEND(pinned);
  cudaMemcpyAsync(pageable, a, Bytes, cudaMemcpyDeviceToHost);
  SEND(pageable);
  cudaMemcpyAsync(a, pageable, Bytes, cudaMemcpyHostToDevice);
  RECEIVE(pageable);
  cudaMemcpyAsync(pinned, a, Bytes, cudaMemcpyDefault);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'pinned' is sent while cudaMemcpyAsync may still write to it
  SEND(pinned);
  cudaMemcpyAsync(a, pinned, Bytes, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'pinned' is received into while cudaMemcpyAsync may still read it
  RECEIVE(pinned);
  cudaMemcpy(b, a, Bytes, cudaMemcpyDeviceToDevice);
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'b' is sent while cudaMemcpy may still write to it
  // CHECK: note: this call does not wait for a copy within device memory
  SEND(b);
  cudaHostRegister(pageable, Bytes, 0);
  cudaMemcpyAsync(pageable, a, Bytes, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'pageable' is sent
  SEND(pageable);
}

void copiesColumn(double *grid, double *edge) {
  cudaMemcpy2DAsync(edge, 8, grid, 64, 8, N, cudaMemcpyDeviceToDevice, 0);
  MPI_Recv(grid + 1, 7, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'edge' is sent while cudaMemcpy2DAsync may
  SEND(edge);
}

void fills() {
  double *a = allocate(), *managed;
  cudaMallocManaged(&managed, Bytes);
  cudaMemset(managed, 0, Bytes);
  RECEIVE(managed);
  cudaMemsetAsync(managed, 0, Bytes);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'managed' is received into while cudaMemsetAsync may
  RECEIVE(managed);
  cudaMemset(a, 0, Bytes);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is received into while cudaMemset may
  RECEIVE(a);
}

void outOfView();

void mayWait(double *a, double *scratch) {
  fill<<<4, 256>>>(a);
  outOfView();
  SEND(a);
  fill<<<4, 256>>>(a);
  cudaProfilerStart();
  SEND(a);
  fill<<<4, 256>>>(a);
  cudaFree(scratch);
  SEND(a);
}

void directives(double *a) {
  fill<<<4, 256>>>(a);
#pragma acc wait
  SEND(a);
}

void captured(double *a, cudaStream_t stream, cudaGraph_t *graph) {
  cudaStreamBeginCapture(stream, 0);
  fill<<<4, 256, 0, stream>>>(a);
  cudaStreamEndCapture(stream, graph);
  SEND(a);
  fill<<<4, 256, 0, stream>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  SEND(a);
}

void otherPaths(double *a, bool onDevice) {
  if (onDevice)
    fill<<<4, 256>>>(a);
  if (!onDevice)
    SEND(a);
  if (onDevice)
    cudaDeviceSynchronize();
  SEND(a);
}

void sameCondition(double *a, int every) {
  if (every > 1)
    fill<<<4, 256>>>(a);
  if (every > 1)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
    SEND(a);
}

void nothingLeftToSend(double *a, bool onDevice) {
  int left = N;
  if (onDevice) {
    fill<<<4, 256>>>(a);
    left = 0;
  }
  MPI_Send(a, left, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
}

static void fillUnlessEmpty(double *a, int n) {
  if (n == 0)
    return;
  fill<<<n, 1>>>(a);
}

void guardInHelper(double *a, int n) {
  fillUnlessEmpty(a, n);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  MPI_Send(a, n, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
}

void eitherInEachStep(double *a, int steps, bool computes) {
  for (int step = 0; step < steps; ++step)
    if (computes)
      fill<<<4, 256>>>(a);
    else
      SEND(a);
}

void leftForNextStep(double *a, int steps) {
  for (int step = 0; step < steps; ++step) {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
    SEND(a);
    fill<<<4, 256>>>(a);
  }
}

void afterAllSteps(double *a, int steps) {
  for (int step = 0; step < steps; ++step)
    fill<<<4, 256>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is
  MPI_Allreduce(MPI_IN_PLACE, a, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void persistent(double *a) {
  MPI_Request request;
  fill<<<4, 256>>>(a);
  MPI_Send_init(a, N, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, &request);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'a' is sent
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}
