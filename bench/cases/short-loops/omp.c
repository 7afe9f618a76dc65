#include "case.h"

void run(int n, int m, const double *block, const double *state,
         double *result) {
  while (bench_repeat()) {
#pragma omp parallel for
    for (int cell = 0; cell < n; cell++) {
      for (int a = 0; a < m; a++) {
        double sum = 0;
        for (int b = 0; b < m; b++)
          sum += block[(cell * m + a) * m + b] * state[cell * m + b];
        result[cell * m + a] = sum;
      }
    }
  }
}
