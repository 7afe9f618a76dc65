// y = A x, for a matrix of n rows of doubles in compressed sparse row form.
#include "bench.h"

BENCH_VERSION void run(int n, const int *start, const int *column,
                       const double *value, const double *x, double *y);
