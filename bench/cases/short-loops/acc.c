#include "case.h"

void run(int n, int m, const double *block, const double *state,
         double *result) {
#pragma acc data copyin(block[0:n * m * m], state[0:n * m]) \
    copyout(result[0:n * m])
  while (bench_repeat()) {
#pragma acc parallel loop
    for (int cell = 0; cell < n; cell++) {
#pragma acc loop
      for (int a = 0; a < m; a++) {
        double sum = 0;
#pragma acc loop reduction(+:sum)
        for (int b = 0; b < m; b++)
          sum += block[(cell * m + a) * m + b] * state[cell * m + b];
        result[cell * m + a] = sum;
      }
    }
  }
}
