#include "solver.h"

#include "transport.h"

void findResidual(int n, const double *velocity, const double *q, double *r) {
#pragma acc parallel loop collapse(3) present(velocity, q, r)
#pragma omp parallel for
  for (int k = 1; k <= n; k++)
    for (int j = 1; j <= n; j++)
      for (int i = 1; i <= n; i++)
        Cell(n, velocity, i, j, k).residual(q, r);
}

double applyChange(int n, const double *r, double *q) {
  const int count = QUANTITIES * (n + 2) * (n + 2) * (n + 2);
  double total = 0;
#pragma acc parallel loop present(r, q) reduction(+ : total)
#pragma omp parallel for reduction(+ : total)
  for (int o = 0; o < count; o++) {
    q[o] += r[o];
    total += r[o] * r[o];
  }
  return std::sqrt(total);
}
