#include "box.h"

#include "model.h"

void findPotential(const Box &box) {
  const int n = box.n, w = n + 2;
  const double *c = box.c.now, *eta = box.eta.now;
  double *mu = box.mu;
#pragma acc parallel loop collapse(3) present(c, eta, mu)
#pragma omp parallel for
  for (int k = 1; k <= n; k++) {
    for (int j = 1; j <= n; j++) {
      for (int i = 1; i <= n; i++) {
        const int o = i + w * (j + w * k);
        mu[o] = potential(c, eta, o, w);
      }
    }
  }
}

void diffuse(const Box &box) {
  const int n = box.n, w = n + 2;
  const double *c = box.c.now, *mu = box.mu;
  double *next = box.c.next;
#pragma acc parallel loop collapse(3) present(c, mu, next)
#pragma omp parallel for
  for (int k = 1; k <= n; k++) {
    for (int j = 1; j <= n; j++) {
      for (int i = 1; i <= n; i++) {
        const int o = i + w * (j + w * k);
        next[o] = c[o] + DT * laplacian(mu, o, w);
      }
    }
  }
}
