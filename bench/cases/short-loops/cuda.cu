// A thread takes one row of one cell. A block's rows are adjacent in memory, so
// it copies them to shared memory with wide, coalesced loads.
#include "case.h"
#include "support.cuh"

#include <cuda_pipeline.h>

constexpr int Threads = 128;

static __global__ void __launch_bounds__(Threads)
    apply(unsigned m, const double *__restrict__ block,
          const double *__restrict__ state, double *__restrict__ result) {
  extern __shared__ __align__(16) double rows[];
  const unsigned row = blockIdx.x * Threads + threadIdx.x;
  block += blockIdx.x * Threads * m;
  for (unsigned i = 2 * threadIdx.x; i < Threads * m; i += 2 * Threads)
    __pipeline_memcpy_async(&rows[i], &block[i], 16);
  __pipeline_commit();
  state += row / m * m;
  __pipeline_wait_prior(0);
  __syncthreads();
  double sum = 0;
  for (unsigned b = 0; b < m; ++b)
    sum += rows[threadIdx.x * m + b] * state[b];
  result[row] = sum;
}

void run(int n, int m, const double *block, const double *state,
         double *result) {
  requireMultiple(n, Threads);
  const double *dblock = upload(block, n * m * m);
  const double *dstate = upload(state, n * m);
  double *dresult = allocate<double>(n * m);
  while (bench_repeat()) {
    apply<<<n * m / Threads, Threads, Threads * m * sizeof(double)>>>(
        m, dblock, dstate, dresult);
    await();
  }
  download(result, dresult, n * m);
}
