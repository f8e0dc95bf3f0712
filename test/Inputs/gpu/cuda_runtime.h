// What the tests need of CUDA beyond its C functions.

#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus
template <class T> cudaError_t cudaMalloc(T **Pointer, size_t Bytes) {
  return cudaMalloc((void **)Pointer, Bytes);
}
template <class T> cudaError_t cudaMallocHost(T **Pointer, size_t Bytes) {
  return cudaMallocHost((void **)Pointer, Bytes);
}
template <class T> cudaError_t cudaMallocManaged(T **Pointer, size_t Bytes) {
  return cudaMallocManaged((void **)Pointer, Bytes);
}
#endif

#ifdef __CUDA__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __managed__ __attribute__((managed))

#include <__clang_cuda_builtin_vars.h>

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

// Clang calls one of these at a launch, by the version of the toolkit.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0,
                                           cudaStream_t = 0);
extern "C" __device__ void *malloc(size_t);
extern "C" __device__ void free(void *);
__device__ double atomicAdd(double *, double);
__device__ void __threadfence_system();
#endif
