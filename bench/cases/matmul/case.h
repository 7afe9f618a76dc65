// C = A B, for n x n doubles stored by rows.
#include "bench.h"

BENCH_VERSION void run(int n, const double *a, const double *b, double *c);
