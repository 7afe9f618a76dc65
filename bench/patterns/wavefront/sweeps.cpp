#include "solver.h"

#include "transport.h"

void solveLower(int n, int plane, const double *velocity, double *r) {
  const int first = firstOn(n, plane), last = lastOn(n, plane);
#pragma acc parallel loop collapse(2) present(velocity, r)
#pragma omp parallel for
  for (int k = first; k <= last; k++) {
    for (int j = first; j <= last; j++) {
      const int i = plane - j - k;
      if (i >= 1 && i <= n)
        Cell(n, velocity, i, j, k).lower(r);
    }
  }
}

void solveUpper(int n, int plane, const double *velocity, double *r) {
  const int first = firstOn(n, plane), last = lastOn(n, plane);
#pragma acc parallel loop collapse(2) present(velocity, r)
#pragma omp parallel for
  for (int k = first; k <= last; k++) {
    for (int j = first; j <= last; j++) {
      const int i = plane - j - k;
      if (i >= 1 && i <= n)
        Cell(n, velocity, i, j, k).upper(r);
    }
  }
}
