// What the CUDA twins of whole time steps share. Each has a kernel for each loop
// nest, reads its sizes when it runs, and waits at most once in a step.
#ifndef GANGWAY_BENCH_STEPS_CUH
#define GANGWAY_BENCH_STEPS_CUH

#include "fields.cuh"

constexpr int TileThreads = 256;

// Gives a thread to each iteration of a nest with these trip counts, innermost first.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 counts, Arguments... arguments) {
  const unsigned width = counts.y == 1 ? TileThreads : counts.x > 32 ? 64 : 32;
  const dim3 block(width, TileThreads / width);
  const dim3 grid(blocksFor(counts.x, block.x), blocksFor(counts.y, block.y), counts.z);
  kernel<<<grid, block>>>(arguments...);
}

// The thread's iteration of each loop, from 0.
__device__ inline int inner() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int middle() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ inline int outer() { return blockIdx.z; }

// The result of a reduction. Every thread of a block must call `add` or `raise`.
struct Total {
  double *device = allocate<double>(1), *host = mappedResult();

  void clear() const { require(cudaMemsetAsync(device, 0, sizeof *device)); }
  double read() const {
    require(cudaMemcpyAsync(host, device, sizeof *host, cudaMemcpyDeviceToHost));
    await();
    return *host;
  }
  __device__ void add(double value) const {
    value = reduceBlock<TileThreads>(value, Sum());
    if (threadIdx.x == 0 && threadIdx.y == 0)
      atomicAdd(device, value);
  }
  // Doubles that are not negative have the order of their bits.
  __device__ void raise(double value) const {
    value = reduceBlock<TileThreads>(value, Max());
    if (threadIdx.x == 0 && threadIdx.y == 0)
      atomicMax((long long *)device, __double_as_longlong(value));
  }
};

#endif
