#include "case.h"

void run(int n, const int *start, const int *column, const double *value,
         const double *x, double *y) {
  const int entries = start[n];
#pragma acc data copyin(start[0:n + 1], column[0:entries], value[0:entries]) \
    copyin(x[0:n]) copyout(y[0:n])
  while (bench_repeat()) {
#pragma acc parallel loop
    for (int row = 0; row < n; row++) {
      double sum = 0;
#pragma acc loop reduction(+:sum)
      for (int k = start[row]; k < start[row + 1]; k++)
        sum += value[k] * x[column[k]];
      y[row] = sum;
    }
  }
}
