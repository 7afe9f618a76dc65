// Each thread takes a few rows of one column. Threads count from column 0,
// which is idle, so that every warp starts on an aligned address.
#include "case.h"
#include "support.cuh"

constexpr int Threads = 512;

// Doubles that are not negative are ordered as their bits are.
static __device__ unsigned long long largestChange;

template <int Rows>
static __global__ void __launch_bounds__(Threads)
    sweep(int n, int m, const double *__restrict__ u,
          double *__restrict__ next) {
  const int j = blockIdx.x * Threads + threadIdx.x;
  const int first = 1 + blockIdx.y * Rows;
  double change = 0;
  if (j >= 1 && j < m - 1) {
    // Clamped rows let all of these loads be in flight at once.
    double column[Rows + 2];
#pragma unroll
    for (int r = 0; r < Rows + 2; ++r)
      column[r] = u[min(first - 1 + r, n - 1) * m + j];
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      const int at = min(first + r, n - 1) * m + j;
      const double mean =
          0.25 * (column[r] + column[r + 2] + u[at - 1] + u[at + 1]);
      if (first + r < n - 1) {
        next[at] = mean;
        change = fmax(change, fabs(mean - column[r + 1]));
      }
    }
  }
  change = reduceBlock<Threads>(change, Max());
  if (threadIdx.x == 0)
    atomicMax(&largestChange, (unsigned long long)__double_as_longlong(change));
}

// Also hands the sweep's result to the host, and clears it.
template <int Rows>
static __global__ void __launch_bounds__(Threads)
    copyBack(int n, int m, const double *__restrict__ next,
             double *__restrict__ u, double *result) {
  const int j = blockIdx.x * Threads + threadIdx.x;
  const int first = 1 + blockIdx.y * Rows;
  if (j == 0 && blockIdx.y == 0) {
    *result = __longlong_as_double(largestChange);
    largestChange = 0;
  }
  if (j < 1 || j >= m - 1)
    return;
  double column[Rows];
#pragma unroll
  for (int r = 0; r < Rows; ++r)
    column[r] = next[min(first + r, n - 2) * m + j];
#pragma unroll
  for (int r = 0; r < Rows; ++r)
    u[min(first + r, n - 2) * m + j] = column[r];
}

template <int Rows> static double iterate(int n, int m, double *u) {
  double *du = upload(u, n * m), *next = allocate<double>(n * m);
  double *result = mappedResult();
  const dim3 grid(blocksFor(m - 1, Threads), blocksFor(n - 2, Rows));
  while (bench_repeat()) {
    sweep<Rows><<<grid, Threads>>>(n, m, du, next);
    await();
    copyBack<Rows><<<grid, Threads>>>(n, m, next, du, result);
    await();
  }
  download(u, du, n * m);
  return *result;
}

double run(int n, int m, double *u, double *) {
  return n > 2048 ? iterate<4>(n, m, u) : iterate<8>(n, m, u);
}
