#include "solver.h"

#include <vector>

double run(int n, const double *velocity, double *q) {
  const int cells = (n + 2) * (n + 2) * (n + 2), count = QUANTITIES * cells;
  std::vector<double> change(count);
  double *r = change.data(), norms = 0;
#pragma acc data copy(q[0:count]) copyin(velocity[0:3 * cells], r[0:count])
  while (bench_repeat()) {
    findResidual(n, velocity, q, r);
    for (int plane = 3; plane <= 3 * n; plane++)
      solveLower(n, plane, velocity, r);
    for (int plane = 3 * n; plane >= 3; plane--)
      solveUpper(n, plane, velocity, r);
    norms += applyChange(n, r, q);
  }
  return norms;
}
