// A thread takes a column. It copies all of its levels to shared memory
// asynchronously, and the downward sweep overwrites them there with what the
// upward sweep needs, so each array crosses the memory bus once each way.
#include "case.h"
#include "support.cuh"

#include <cuda_pipeline.h>

constexpr int Threads = 64, Unroll = 12;

struct Level {
  double upper[Threads], right[Threads];
};

static __global__ void __launch_bounds__(Threads)
    diffuse(int n, int levels, const double *__restrict__ mixing,
            double *__restrict__ heat) {
  extern __shared__ Level level[];
  const int t = threadIdx.x, i = blockIdx.x * Threads + t;
  if (i >= n)
    return;
#pragma unroll Unroll
  for (int k = 0; k < levels; ++k) {
    __pipeline_memcpy_async(&level[k].upper[t], &mixing[k * n + i], 8);
    __pipeline_memcpy_async(&level[k].right[t], &heat[k * n + i], 8);
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);

  double above = 0, upper = 0, right = 0;
#pragma unroll Unroll
  for (int k = 0; k < levels; ++k) {
    const double below = level[k].upper[t];
    const double pivot = 1 / (1 + above + below - above * upper);
    level[k].upper[t] = upper = below * pivot;
    level[k].right[t] = right = (level[k].right[t] + above * right) * pivot;
    above = below;
  }
  double value = 0;
#pragma unroll Unroll
  for (int k = levels - 1; k >= 0; --k)
    heat[k * n + i] = value = level[k].right[t] + level[k].upper[t] * value;
}

void run(int n, int levels, const double *mixing, double *heat) {
  const double *dmixing = upload(mixing, levels * n);
  double *dheat = upload(heat, levels * n);
  const int bytes = levels * sizeof(Level);
  allowShared(diffuse, bytes);
  while (bench_repeat()) {
    diffuse<<<blocksFor(n, Threads), Threads, bytes>>>(n, levels, dmixing,
                                                       dheat);
    await();
  }
  download(heat, dheat, levels * n);
}
