#include "case.h"
#include "steps.cuh"

#include <cmath>
#include <vector>

__device__ inline int at(int n, int i, int j, int k) { return i + (n + 2) * (j + (n + 2) * k); }
__device__ inline int cell(int n) { return at(n, inner() + 1, middle() + 1, outer() + 1); }
__device__ inline bool inside(int n) { return inner() < n && middle() < n; }
__device__ inline double around(int n, In u, int o) {
  const int y = n + 2, z = y * y;
  return u[o - 1] + u[o + 1] + u[o - y] + u[o + y] + u[o - z] + u[o + z];
}

// Fills the two faces that span the strides `a` and `b`.
__global__ void faces(int n, double *u, int a, int b, int normal) {
  if (inside(n)) {
    double *line = u + (inner() + 1) * a + (middle() + 1) * b;
    const double low = line[normal], high = line[n * normal];
    line[0] = low, line[(n + 1) * normal] = high;
  }
}

__global__ void copyCells(int n, In from, Out to) {
  if (inside(n))
    to[cell(n)] = from[cell(n)];
}

__global__ void relax(int n, double c, double weight, In u, In f, Out next) {
  if (const int o = cell(n); inside(n))
    next[o] = 0.2 * u[o] + weight * (f[o] + c * around(n, u, o));
}

__global__ void residual(int n, double c, In u, In f, Out r) {
  if (const int o = cell(n); inside(n))
    r[o] = f[o] + c * around(n, u, o) - (1 + 6 * c) * u[o];
}

// A thread sums a column, so that few blocks add to the total.
__global__ void squares(int n, In r, Total total) {
  double sum = 0;
  if (inside(n))
    for (int k = outer() + 1; k <= n; k += gridDim.z)
      sum += sq(r[at(n, inner() + 1, middle() + 1, k)]);
  total.add(sum);
}

__global__ void coarsen(int n, In r, Out f, Out u) {
  if (!inside(n))
    return;
  const int y = 2 * n + 2, z = y * y, o = at(2 * n, 2 * inner() + 1, 2 * middle() + 1, 2 * outer() + 1);
  f[cell(n)] = 0.125 * (r[o] + r[o + 1] + r[o + y] + r[o + y + 1] +
                        r[o + z] + r[o + z + 1] + r[o + z + y] + r[o + z + y + 1]);
  u[cell(n)] = 0;
}

__global__ void prolong(int n, In coarse, Out u) {
  if (inside(n))
    u[cell(n)] += coarse[at(n / 2, inner() / 2 + 1, middle() / 2 + 1, outer() / 2 + 1)];
}

struct Level {
  int n;
  double c, *u, *f, *work;

  dim3 cells() const { return dim3(n, n, n); }
  void fillHalo(double *v) const {
    const int y = n + 2, z = y * y;
    launch(faces, dim3(n, n), n, v, y, z, 1);
    launch(faces, dim3(n, n), n, v, 1, z, y);
    launch(faces, dim3(n, n), n, v, 1, y, z);
  }
  void smooth(int pairs) const {
    for (int s = 0; s < 2 * pairs; s++) {
      fillHalo(s % 2 ? work : u);
      launch(relax, cells(), n, c, 0.8 / (1 + 6 * c), s % 2 ? work : u, f, s % 2 ? u : work);
    }
  }
  void findResidual() const {
    fillHalo(u);
    launch(residual, cells(), n, c, u, f, work);
  }
};

double run(int n, double *u) {
  const auto count = [](int m) { return (size_t)(m + 2) * (m + 2) * (m + 2); };
  std::vector<Level> grids;
  double c = 16;
  for (int m = n; grids.empty() || grids.back().n % 2 == 0; m /= 2, c /= 4)
    grids.push_back({m, c, upload(u, count(m)), allocate<double>(count(m)), allocate<double>(count(m))});
  const Level &top = grids.front();
  const int last = grids.size() - 1;
  const Total total;
  double norms = 0;
  while (bench_repeat()) {
    launch(copyCells, top.cells(), n, top.u, top.f);
    for (int l = 0; l < last; l++) {
      const Level &fine = grids[l], &coarse = grids[l + 1];
      fine.smooth(1);
      fine.findResidual();
      launch(coarsen, coarse.cells(), coarse.n, fine.work, coarse.f, coarse.u);
    }
    grids[last].smooth(4);
    for (int l = last - 1; l >= 0; l--) {
      launch(prolong, grids[l].cells(), grids[l].n, grids[l + 1].u, grids[l].u);
      grids[l].smooth(1);
    }
    top.findResidual();
    total.clear();
    launch(squares, dim3(n, n, blocksFor(n, 8)), n, top.work, total);
    norms += std::sqrt(total.read());
  }
  download(u, top.u, count(n));
  return norms;
}
