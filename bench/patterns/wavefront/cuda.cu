#include "case.h"
#include "steps.cuh"

#include "transport.h"

__global__ void residual(int n, In velocity, In q, Out r) {
  if (inner() < n && middle() < n)
    Cell(n, velocity, inner() + 1, middle() + 1, outer() + 1).residual(q, r);
}

template <bool Lower>
__global__ void solve(int n, int plane, int first, int last, In velocity, double *r) {
  const int j = first + inner(), k = first + middle(), i = plane - j - k;
  if (j > last || k > last || i < 1 || i > n)
    return;
  const Cell cell(n, velocity, i, j, k);
  Lower ? cell.lower(r) : cell.upper(r);
}

__global__ void applyChange(int count, In r, Out q, Total total) {
  double sum = 0;
  for (int o = inner(); o < count; o += gridDim.x * blockDim.x) {
    q[o] += r[o];
    sum += sq(r[o]);
  }
  total.add(sum);
}

double run(int n, const double *flow, double *state) {
  const int cells = (n + 2) * (n + 2) * (n + 2), count = QUANTITIES * cells;
  double *velocity = upload(flow, 3 * cells), *q = upload(state, count), *r = allocate<double>(count);
  require(cudaMemset(r, 0, count * sizeof *r));
  // A plane has few cells, so small blocks spread it over more multiprocessors.
  const auto sweep = [&](auto kernel, int plane) {
    const int first = firstOn(n, plane), last = lastOn(n, plane), side = last - first + 1;
    kernel<<<dim3(blocksFor(side, 32), blocksFor(side, 2)), dim3(32, 2)>>>(n, plane, first, last, velocity, r);
  };
  const Total total;
  double norms = 0;
  while (bench_repeat()) {
    launch(residual, dim3(n, n, n), n, velocity, q, r);
    for (int plane = 3; plane <= 3 * n; plane++)
      sweep(solve<true>, plane);
    for (int plane = 3 * n; plane >= 3; plane--)
      sweep(solve<false>, plane);
    total.clear();
    launch(applyChange, dim3(blocksFor(count, 4)), count, r, q, total);
    norms += std::sqrt(total.read());
  }
  download(state, q, count);
  return norms;
}
