#include "case.h"

static void multiply(int n, const int *start, const int *column,
                     const double *value, const double *x, double *y) {
#pragma acc parallel loop present(start[0:n + 1], column[0:start[n]], \
                                  value[0:start[n]], x[0:n], y[0:n])
  for (int row = 0; row < n; row++) {
    double sum = 0;
#pragma acc loop reduction(+:sum)
    for (int k = start[row]; k < start[row + 1]; k++)
      sum += value[k] * x[column[k]];
    y[row] = sum;
  }
}

static double dot(int n, const double *a, const double *b) {
  double sum = 0;
#pragma acc parallel loop reduction(+:sum) present(a[0:n], b[0:n])
  for (int i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

// y = a x + b y
static void combine(int n, double a, const double *x, double b, double *y) {
#pragma acc parallel loop present(x[0:n], y[0:n])
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + b * y[i];
}

void run(int n, const int *start, const int *column, const double *value,
         double *x, double *r, double *p, double *q) {
  const int entries = start[n];
#pragma acc data copyin(start[0:n + 1], column[0:entries], value[0:entries]) \
    copy(x[0:n]) copyin(r[0:n], p[0:n]) create(q[0:n])
  {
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
}
