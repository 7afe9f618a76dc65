// Each block counts into its own bins in shared memory, with several wide loads
// in flight, and adds them to the result at its end.
#include "case.h"
#include "support.cuh"

constexpr int Threads = 1024, BlocksEach = 2, Loads = 2;

static __global__ void clear(int bins, int *count) {
  const int bin = blockIdx.x * Threads + threadIdx.x;
  if (bin < bins)
    count[bin] = 0;
}

static __global__ void __launch_bounds__(Threads, BlocksEach)
    tally(int quads, const float4 *__restrict__ sample, int bins,
          int *__restrict__ count) {
  extern __shared__ int own[];
  for (int bin = threadIdx.x; bin < bins; bin += Threads)
    own[bin] = 0;
  __syncthreads();
  const auto add = [&](float value) {
    atomicAdd(&own[(int)(value * bins)], 1);
  };
  for (int i = blockIdx.x * Threads * Loads + threadIdx.x; i < quads;
       i += gridDim.x * Threads * Loads) {
    float4 loaded[Loads];
#pragma unroll
    for (int l = 0; l < Loads; ++l)
      loaded[l] = sample[i + l * Threads];
#pragma unroll
    for (const float4 four : loaded) {
      add(four.x);
      add(four.y);
      add(four.z);
      add(four.w);
    }
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += Threads)
    atomicAdd(&count[bin], own[bin]);
}

void run(int n, const float *sample, int bins, int *count) {
  requireMultiple(n, 4 * Threads * Loads);
  const float *dsample = upload(sample, n);
  int *dcount = allocate<int>(bins);
  const int blocks = BlocksEach * multiprocessors();
  while (bench_repeat()) {
    clear<<<blocksFor(bins, Threads), Threads>>>(bins, dcount);
    await();
    tally<<<blocks, Threads, bins * sizeof(int)>>>(
        n / 4, (const float4 *)dsample, bins, dcount);
    await();
  }
  download(count, dcount, bins);
}
