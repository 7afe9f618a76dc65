#include "case.h"

void run(int n, int levels, const double *mixing, double *heat) {
  double upper[MAX_LEVELS], right[MAX_LEVELS];
  while (bench_repeat()) {
#pragma omp parallel for private(upper, right)
    for (int i = 0; i < n; i++) {
      const double top = 1 / (1 + mixing[i]);
      upper[0] = mixing[i] * top;
      right[0] = heat[i] * top;
      for (int k = 1; k < levels; k++) {
        const double above = mixing[(k - 1) * n + i], below = mixing[k * n + i];
        const double pivot = 1 / (1 + above + below - above * upper[k - 1]);
        upper[k] = below * pivot;
        right[k] = (heat[k * n + i] + above * right[k - 1]) * pivot;
      }
      heat[(levels - 1) * n + i] = right[levels - 1];
      for (int k = levels - 2; k >= 0; k--)
        heat[k * n + i] = right[k] + upper[k] * heat[(k + 1) * n + i];
    }
  }
}
