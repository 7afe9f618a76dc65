// A block computes a tile of C, and each thread a patch of it in registers.
// Slices of A and B are copied to shared memory asynchronously, ahead of use.
#include "case.h"
#include "support.cuh"

#include <cuda_pipeline.h>

constexpr int Width = 8, Height = 8, Rows = 8, Pairs = 4;
constexpr int Depth = 16, Stages = 2, BlocksEach = 4;
constexpr int Threads = Width * Height;
constexpr int TileRows = Height * Rows, TilePairs = Width * Pairs;

struct Slice {
  // The padding puts the rows that a warp reads in different banks.
  double2 a[TileRows][Depth / 2 + 1];
  double2 b[Depth][TilePairs];
};

// Starts to copy a rectangle from a matrix whose rows are `stride` pairs apart.
template <int Used, int Count, int Length>
static __device__ void fetch(double2 (&to)[Count][Length], const double2 *from,
                             int stride) {
  static_assert(Threads % Used == 0 && Count * Used % Threads == 0);
  const int row = threadIdx.x / Used, pair = threadIdx.x % Used;
#pragma unroll
  for (int r = 0; r < Count; r += Threads / Used)
    __pipeline_memcpy_async(&to[row + r][pair],
                            from + (row + r) * stride + pair, sizeof *from);
}

static __global__ void __launch_bounds__(Threads, BlocksEach)
    multiply(int n, const double2 *__restrict__ a,
             const double2 *__restrict__ b, double2 *__restrict__ c) {
  extern __shared__ Slice slices[];
  const int tx = threadIdx.x % Width, ty = threadIdx.x / Width;
  const int stride = n / 2, steps = n / Depth;
  a += blockIdx.y * TileRows * stride;
  b += blockIdx.x * TilePairs;
  const auto prefetch = [&](int step) {
    if (step < steps) {
      Slice &slice = slices[step % Stages];
      fetch<Depth / 2>(slice.a, a + step * Depth / 2, stride);
      fetch<TilePairs>(slice.b, b + step * Depth * stride, stride);
    }
    __pipeline_commit();
  };
  for (int step = 0; step < Stages - 1; ++step)
    prefetch(step);

  double2 sum[Rows][Pairs] = {};
  for (int step = 0; step < steps; ++step) {
    __pipeline_wait_prior(Stages - 2);
    __syncthreads();
    prefetch(step + Stages - 1);
    const Slice &slice = slices[step % Stages];
#pragma unroll
    for (int k = 0; k < Depth; ++k)
#pragma unroll
      for (int r = 0; r < Rows; ++r) {
        const double2 both = slice.a[ty + r * Height][k / 2];
        const double left = k % 2 ? both.y : both.x;
#pragma unroll
        for (int p = 0; p < Pairs; ++p) {
          const double2 right = slice.b[k][tx + p * Width];
          sum[r][p].x += left * right.x;
          sum[r][p].y += left * right.y;
        }
      }
  }
  c += (blockIdx.y * TileRows + ty) * stride + blockIdx.x * TilePairs + tx;
#pragma unroll
  for (int r = 0; r < Rows; ++r)
#pragma unroll
    for (int p = 0; p < Pairs; ++p)
      c[r * Height * stride + p * Width] = sum[r][p];
}

void run(int n, const double *a, const double *b, double *c) {
  requireMultiple(n, TileRows);
  requireMultiple(n, 2 * TilePairs);
  const double *da = upload(a, n * n), *db = upload(b, n * n);
  double *dc = allocate<double>(n * n);
  constexpr int Bytes = Stages * sizeof(Slice);
  allowShared(multiply, Bytes);
  while (bench_repeat()) {
    multiply<<<dim3(n / 2 / TilePairs, n / TileRows), Threads, Bytes>>>(
        n, (const double2 *)da, (const double2 *)db, (double2 *)dc);
    await();
  }
  download(c, dc, n * n);
}
