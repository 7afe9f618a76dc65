#include "box.h"

#include "model.h"

void relaxOrder(const Box &box) {
  const int n = box.n, w = n + 2;
  const int *inert = box.inert;
  const double *c = box.c.now, *eta = box.eta.now, *t = box.t.now;
  double *next = box.eta.next;
#pragma acc parallel loop collapse(3) present(inert, c, eta, t, next)
#pragma omp parallel for
  for (int k = 1; k <= n; k++) {
    for (int j = 1; j <= n; j++) {
      for (int i = 1; i <= n; i++) {
        const int o = i + w * (j + w * k);
        next[o] = inert[o] ? eta[o] : eta[o] + ordering(c, eta, t, o, w);
      }
    }
  }
}

void conductHeat(const Box &box) {
  const int n = box.n, w = n + 2;
  const double *t = box.t.now, *before = box.eta.now, *after = box.eta.next;
  double *next = box.t.next;
#pragma acc parallel loop collapse(3) present(t, before, after, next)
#pragma omp parallel for
  for (int k = 1; k <= n; k++) {
    for (int j = 1; j <= n; j++) {
      for (int i = 1; i <= n; i++) {
        const int o = i + w * (j + w * k);
        next[o] = t[o] + DT * laplacian(t, o, w) + LATENT * (after[o] - before[o]);
      }
    }
  }
}
