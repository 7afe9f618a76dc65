// The loops are in the order that suits a CPU, with unit stride innermost.
#include "case.h"

void run(int n, const double *a, const double *b, double *c) {
  while (bench_repeat()) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++)
        c[i * n + j] = 0;
      for (int k = 0; k < n; k++) {
        const double factor = a[i * n + k];
#pragma omp simd
        for (int j = 0; j < n; j++)
          c[i * n + j] += factor * b[k * n + j];
      }
    }
  }
}
