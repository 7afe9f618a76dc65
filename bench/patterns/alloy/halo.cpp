#include "box.h"

void wrap(int n, double *f) {
  const auto at = [n](int i, int j, int k) { return i + (n + 2) * (j + (n + 2) * k); };
#pragma acc parallel loop collapse(2) present(f)
#pragma omp parallel for
  for (int k = 1; k <= n; k++) {
    for (int j = 1; j <= n; j++) {
      f[at(0, j, k)] = f[at(n, j, k)];
      f[at(n + 1, j, k)] = f[at(1, j, k)];
    }
  }
#pragma acc parallel loop collapse(2) present(f)
#pragma omp parallel for
  for (int k = 1; k <= n; k++) {
    for (int i = 1; i <= n; i++) {
      f[at(i, 0, k)] = f[at(i, n, k)];
      f[at(i, n + 1, k)] = f[at(i, 1, k)];
    }
  }
#pragma acc parallel loop collapse(2) present(f)
#pragma omp parallel for
  for (int j = 1; j <= n; j++) {
    for (int i = 1; i <= n; i++) {
      f[at(i, j, 0)] = f[at(i, j, n)];
      f[at(i, j, n + 1)] = f[at(i, j, 1)];
    }
  }
}
