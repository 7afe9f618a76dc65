#include "case.h"
#include "steps.cuh"

#include "model.h"

#include <utility>

__device__ inline int cell(int n) { return inner() + 1 + (n + 2) * (middle() + 1 + (n + 2) * (outer() + 1)); }
__device__ inline bool inside(int n) { return inner() < n && middle() < n; }

// Fills the two faces that span the strides `a` and `b`.
__global__ void faces(int n, double *f, int a, int b, int normal) {
  if (inside(n)) {
    double *line = f + (inner() + 1) * a + (middle() + 1) * b;
    const double low = line[normal], high = line[n * normal];
    line[0] = high, line[(n + 1) * normal] = low;
  }
}

__global__ void findPotential(int n, In c, In eta, Out mu) {
  if (const int o = cell(n); inside(n))
    mu[o] = potential(c, eta, o, n + 2);
}

__global__ void diffuse(int n, In c, In mu, Out next) {
  if (const int o = cell(n); inside(n))
    next[o] = c[o] + DT * laplacian(mu, o, n + 2);
}

__global__ void relaxOrder(int n, const int *__restrict__ inert, In c, In eta, In t, Out next) {
  if (const int o = cell(n); inside(n))
    next[o] = inert[o] ? eta[o] : eta[o] + ordering(c, eta, t, o, n + 2);
}

__global__ void conductHeat(int n, In t, In before, In after, Out next) {
  if (const int o = cell(n); inside(n))
    next[o] = t[o] + DT * laplacian(t, o, n + 2) + LATENT * (after[o] - before[o]);
}

void run(int n, const int *mask, double *composition, double *order, double *heat) {
  const int y = n + 2, z = y * y, count = y * z;
  const auto field = [&] { return allocate<double>(count); };
  double *c = upload(composition, count), *eta = upload(order, count), *t = upload(heat, count);
  double *cn = field(), *etan = field(), *tn = field(), *mu = field();
  const int *inert = upload(mask, count);
  const auto wrap = [&](double *f) {
    launch(faces, dim3(n, n), n, f, y, z, 1);
    launch(faces, dim3(n, n), n, f, 1, z, y);
    launch(faces, dim3(n, n), n, f, 1, y, z);
  };
  const dim3 cells(n, n, n);
  while (bench_repeat()) {
    for (int s = 0; s < 4; s++) {
      wrap(c), wrap(eta), wrap(t);
      launch(findPotential, cells, n, c, eta, mu);
      wrap(mu);
      launch(diffuse, cells, n, c, mu, cn);
      launch(relaxOrder, cells, n, inert, c, eta, t, etan);
      launch(conductHeat, cells, n, t, eta, etan, tn);
      std::swap(c, cn), std::swap(eta, etan), std::swap(t, tn);
    }
    await();
  }
  download(composition, c, count);
  download(order, eta, count);
  download(heat, t, count);
}
