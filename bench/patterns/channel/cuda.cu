#include "case.h"
#include "steps.cuh"

#include <utility>

constexpr double VISCOSITY = 0.3;

__device__ inline int cell(int n) { return inner() + 1 + (n + 2) * (middle() + 1); }
__device__ inline bool inside(int n) { return inner() < n && middle() < n; }

__global__ void fastestFlow(int n, In u, In v, Total fastest) {
  fastest.raise(inside(n) ? fabs(u[cell(n)]) + fabs(v[cell(n)]) : 0);
}

__global__ void boundEnds(int n, Out a, Out b) {
  if (const int o = (inner() + 1) * (n + 2); inner() < n)
    a[o] = 1, b[o] = -b[o + 1], a[o + n + 1] = a[o + n], b[o + n + 1] = b[o + n];
}

__global__ void boundWalls(int n, Out a, Out b) {
  if (const int i = inner(), w = n + 2; i < w) {
    a[i] = -a[i + w], a[i + (n + 1) * w] = -a[i + n * w];
    b[i] = b[i + n * w] = b[i + (n + 1) * w] = 0;
  }
}

// Predicts the velocity `a`, which points along the stride `s`. `b` points along `t`.
__global__ void predict(int n, double dt, In a, In b, int s, int t, In mask, Out next) {
  if (!inside(n))
    return;
  const int o = cell(n), w = n + 2;
  const double across = 0.25 * (b[o] + b[o + s] + b[o - t] + b[o + s - t]);
  const double carried = 0.5 * (a[o] * (a[o + s] - a[o - s]) + across * (a[o + t] - a[o - t]));
  const double spread = a[o - 1] + a[o + 1] + a[o - w] + a[o + w] - 4 * a[o];
  next[o] = mask[o] * mask[o + s] * (a[o] + dt * (VISCOSITY * spread - carried));
}

__global__ void divergence(int n, In us, In vs, Out div) {
  if (const int o = cell(n); inside(n))
    div[o] = us[o] - us[o - 1] + vs[o] - vs[o - n - 2];
}

__global__ void sweep(int n, In p, In div, In mask, Out next) {
  if (!inside(n))
    return;
  const int o = cell(n), w = n + 2;
  const double inflow = mask[o - 1] * (p[o - 1] - p[o]) + mask[o + 1] * (p[o + 1] - p[o]) +
                        mask[o - w] * (p[o - w] - p[o]) + mask[o + w] * (p[o + w] - p[o]);
  next[o] = mask[o] * (p[o] + 0.22 * (inflow - div[o]));
}

// The source's three assignments are one construct, so they are one kernel here.
__global__ void boundPressure(int n, Out p) {
  if (const int t = inner() + 1, w = n + 2; t <= n) {
    const double left = p[t * w + 1], low = p[t + w], high = p[t + n * w];
    p[t * w] = left, p[t] = low, p[t + (n + 1) * w] = high;
  }
}

__global__ void correct(int n, In us, In vs, In p, In mask, Out u, Out v) {
  if (const int o = cell(n), w = n + 2; inside(n)) {
    u[o] = us[o] - mask[o] * mask[o + 1] * (p[o + 1] - p[o]);
    v[o] = vs[o] - mask[o] * mask[o + w] * (p[o + w] - p[o]);
  }
}

double run(int n, const double *fluid, double *along, double *across) {
  const int w = n + 2, count = w * w;
  double *u = upload(along, count), *v = upload(across, count), *mask = upload(fluid, count);
  double *us = upload(along, count), *vs = upload(along, count), *div = allocate<double>(count);
  double *p = allocate<double>(count), *next = allocate<double>(count);
  require(cudaMemset(p, 0, count * sizeof *p));
  require(cudaMemset(next, 0, count * sizeof *p));
  const dim3 cells(n, n);
  const auto bound = [&](double *a, double *b) {
    launch(boundEnds, dim3(n), n, a, b);
    launch(boundWalls, dim3(w), n, a, b);
  };
  const Total fastest;
  double time = 0;
  while (bench_repeat()) {
    for (int s = 0; s < 2; s++) {
      fastest.clear();
      launch(fastestFlow, cells, n, u, v, fastest);
      const double dt = 0.4 / (fastest.read() + 4 * VISCOSITY);
      bound(u, v);
      launch(predict, cells, n, dt, u, v, 1, w, mask, us);
      launch(predict, cells, n, dt, v, u, w, 1, mask, vs);
      bound(us, vs);
      launch(divergence, cells, n, us, vs, div);
      for (int k = 0; k < 20; k++) {
        launch(sweep, cells, n, p, div, mask, next);
        std::swap(p, next);
        launch(boundPressure, dim3(n), n, p);
      }
      launch(correct, cells, n, us, vs, p, mask, u, v);
      time += dt;
    }
    await();
  }
  download(along, u, count);
  download(across, v, count);
  return time;
}
