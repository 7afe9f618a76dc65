// The product of a matrix in compressed sparse row form and a vector.
#ifndef GANGWAY_BENCH_CSR_CUH
#define GANGWAY_BENCH_CSR_CUH

#include "support.cuh"

// `Lanes` of a warp share a row, and each has `Loads` entries in flight. The
// matrix streams past the caches, which are left to `x`.
template <int Threads, int Lanes, int Loads>
__global__ void __launch_bounds__(Threads)
    multiplyRows(int n, const int *__restrict__ start,
                 const int *__restrict__ column,
                 const double *__restrict__ value, const double *__restrict__ x,
                 double *__restrict__ y) {
  const int row = blockIdx.x * (Threads / Lanes) + threadIdx.x / Lanes;
  const int lane = threadIdx.x % Lanes;
  const int end = start[min(row + 1, n)];
  double sum = 0;
  for (int k = start[min(row, n)] + lane; k < end; k += Lanes * Loads) {
    int at[Loads];
    double entry[Loads];
#pragma unroll
    for (int l = 0; l < Loads; ++l)
      if (k + l * Lanes < end) {
        at[l] = __ldcs(column + k + l * Lanes);
        entry[l] = __ldcs(value + k + l * Lanes);
      }
#pragma unroll
    for (int l = 0; l < Loads; ++l)
      if (k + l * Lanes < end)
        sum += entry[l] * x[at[l]];
  }
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0u, sum, distance, Lanes);
  if (lane == 0 && row < n)
    y[row] = sum;
}

template <int Threads, int Lanes, int Loads> struct SparseMatrix {
  SparseMatrix(int n, const int *start, const int *column, const double *value)
      : n(n), start(upload(start, n + 1)), column(upload(column, start[n])),
        value(upload(value, start[n])) {}

  void multiply(const double *x, double *y) const {
    multiplyRows<Threads, Lanes, Loads>
        <<<blocksFor(n, Threads / Lanes), Threads>>>(n, start, column, value, x,
                                                     y);
    await();
  }

  int n;
  const int *start, *column;
  const double *value;
};

#endif
