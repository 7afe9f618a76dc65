// A kernel for each of the OpenACC source's loops.
#include "case.h"
#include "csr.cuh"
#include "dot.cuh"

constexpr int RowThreads = 128, Lanes = 8, Loads = 4;
constexpr int DotThreads = 256, DotBlocksEach = 8, Threads = 256;

static __global__ void __launch_bounds__(Threads)
    combinePairs(int pairs, double a, const double2 *__restrict__ x, double b,
                 double2 *__restrict__ y) {
  const int i = blockIdx.x * Threads + threadIdx.x;
  if (i < pairs)
    y[i] = {a * x[i].x + b * y[i].x, a * x[i].y + b * y[i].y};
}

static void combine(int n, double a, const double *x, double b, double *y) {
  combinePairs<<<blocksFor(n / 2, Threads), Threads>>>(
      n / 2, a, (const double2 *)x, b, (double2 *)y);
  await();
}

void run(int n, const int *start, const int *column, const double *value,
         double *x, double *r, double *p, double *) {
  const SparseMatrix<RowThreads, Lanes, Loads> matrix(n, start, column, value);
  const DotProduct<DotThreads, DotBlocksEach> dot;
  double *dx = upload(x, n), *dr = upload(r, n), *dp = upload(p, n);
  double *dq = allocate<double>(n);
  double squares = dot(n, dr, dr);
  while (bench_repeat()) {
    matrix.multiply(dp, dq);
    const double alpha = squares / dot(n, dp, dq);
    combine(n, alpha, dp, 1, dx);
    combine(n, -alpha, dq, 1, dr);
    const double before = squares;
    squares = dot(n, dr, dr);
    combine(n, 1, dr, squares / before, dp);
  }
  download(x, dx, n);
}
