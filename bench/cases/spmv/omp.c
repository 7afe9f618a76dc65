#include "case.h"

void run(int n, const int *start, const int *column, const double *value,
         const double *x, double *y) {
  while (bench_repeat()) {
#pragma omp parallel for
    for (int row = 0; row < n; row++) {
      double sum = 0;
#pragma omp simd reduction(+:sum)
      for (int k = start[row]; k < start[row + 1]; k++)
        sum += value[k] * x[column[k]];
      y[row] = sum;
    }
  }
}
