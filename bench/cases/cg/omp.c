#include "case.h"

static void multiply(int n, const int *start, const int *column,
                     const double *value, const double *x, double *y) {
#pragma omp parallel for
  for (int row = 0; row < n; row++) {
    double sum = 0;
#pragma omp simd reduction(+:sum)
    for (int k = start[row]; k < start[row + 1]; k++)
      sum += value[k] * x[column[k]];
    y[row] = sum;
  }
}

static double dot(int n, const double *a, const double *b) {
  double sum = 0;
#pragma omp parallel for simd reduction(+:sum)
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

// y = a x + b y
static void combine(int n, double a, const double *x, double b, double *y) {
#pragma omp parallel for simd
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + b * y[i];
}

void run(int n, const int *start, const int *column, const double *value,
         double *x, double *r, double *p, double *q) {
  double squares = dot(n, r, r);
  while (bench_repeat()) {
    multiply(n, start, column, value, p, q);
    const double alpha = squares / dot(n, p, q);
    combine(n, alpha, p, 1, x);
    combine(n, -alpha, q, 1, r);
    const double before = squares;
    squares = dot(n, r, r);
    combine(n, 1, r, squares / before, p);
  }
}
