// What the CUDA versions share: checked calls, device arrays and reductions.
#ifndef GANGWAY_BENCH_SUPPORT_CUH
#define GANGWAY_BENCH_SUPPORT_CUH

#include <cstdio>
#include <cstdlib>

inline void require(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

// Every launch is waited for, as a construct without `async` is.
inline void await() {
  require(cudaGetLastError());
  require(cudaStreamSynchronize(0));
}

inline unsigned blocksFor(size_t count, unsigned each) {
  return (count + each - 1) / each;
}

inline int multiprocessors() {
  int count;
  require(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

// Lets a kernel be launched with more than 48 KiB of shared memory.
template <class Kernel> void allowShared(Kernel kernel, int bytes) {
  require(cudaFuncSetAttribute(
      kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

// The wide loads and whole tiles of some kernels need round sizes.
inline void requireMultiple(int size, int factor) {
  if (size % factor != 0) {
    std::fprintf(stderr, "the size must be a multiple of %d\n", factor);
    std::exit(1);
  }
}

template <class T> T *allocate(size_t count) {
  T *device;
  require(cudaMalloc(&device, count * sizeof(T)));
  return device;
}

template <class T> T *upload(const T *host, size_t count) {
  T *device = allocate<T>(count);
  require(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyDefault));
  return device;
}

template <class T> void download(T *host, const T *device, size_t count) {
  require(cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDefault));
}

// A number in host memory that kernels write directly, which saves a copy.
inline double *mappedResult() {
  double *result;
  require(cudaHostAlloc(&result, sizeof *result, cudaHostAllocMapped));
  return result;
}

struct Sum {
  __device__ double operator()(double a, double b) const { return a + b; }
};
struct Max {
  __device__ double operator()(double a, double b) const { return fmax(a, b); }
};

// Combines a value from each thread, for an operator whose identity is 0. Only
// the block's first thread gets the result.
template <int Threads, class Op>
__device__ double reduceBlock(double value, Op op) {
  constexpr int Warps = Threads / 32;
  __shared__ double ofWarp[Warps];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2)
    value = op(value, __shfl_down_sync(~0u, value, distance));
  if (thread % 32 == 0)
    ofWarp[thread / 32] = value;
  __syncthreads();
  if (thread < 32) {
    value = thread < Warps ? ofWarp[thread] : 0;
    for (int distance = Warps / 2; distance > 0; distance /= 2)
      value = op(value, __shfl_down_sync(~0u, value, distance));
  }
  return value;
}

#endif
