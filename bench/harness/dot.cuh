// The dot product of two vectors of doubles. A few blocks on each multiprocessor
// stride over them. The last block to finish adds up the partial sums, so one
// launch is enough.
#ifndef GANGWAY_BENCH_DOT_CUH
#define GANGWAY_BENCH_DOT_CUH

#include "support.cuh"

static __device__ unsigned finishedBlocks;

template <int Threads, int BlocksEach>
__global__ void __launch_bounds__(Threads, BlocksEach)
    sumProducts(int pairs, const double2 *__restrict__ a,
                const double2 *__restrict__ b, volatile double *partial,
                double *result) {
  const int stride = gridDim.x * Threads;
  double sum = 0;
#pragma unroll 2
  for (int i = blockIdx.x * Threads + threadIdx.x; i < pairs; i += stride) {
    const double2 x = a[i], y = b[i];
    sum += x.x * y.x + x.y * y.y;
  }
  sum = reduceBlock<Threads>(sum, Sum());

  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();
    // The counter wraps to 0, ready for the next launch.
    last = atomicInc(&finishedBlocks, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last)
    return;
  sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads)
    sum += partial[block];
  sum = reduceBlock<Threads>(sum, Sum());
  if (threadIdx.x == 0)
    *result = sum;
}

template <int Threads, int BlocksEach> struct DotProduct {
  double operator()(int n, const double *a, const double *b) const {
    requireMultiple(n, 2);
    sumProducts<Threads, BlocksEach><<<blocks, Threads>>>(
        n / 2, (const double2 *)a, (const double2 *)b, partial, result);
    await();
    return *result;
  }

  int blocks = BlocksEach * multiprocessors();
  double *partial = allocate<double>(blocks), *result = mappedResult();
};

#endif
