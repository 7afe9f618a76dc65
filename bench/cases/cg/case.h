// One iteration of the conjugate gradient method, on a matrix of n rows of
// doubles in compressed sparse row form. At the start, `r` and `p` both hold the
// residual of `x`. `q` is scratch.
#include "bench.h"

BENCH_VERSION void run(int n, const int *start, const int *column,
                       const double *value, double *x, double *r, double *p,
                       double *q);
