// Four steps of Maxwell's equations on an n^3 Yee grid, periodic in x and y and
// between two walls in z. Each cell has one of `kinds` materials, and a sheet of
// current drives the field. `e` and `h` hold three components with their halos.
#include "bench.h"

BENCH_VERSION void run(int n, int kinds, const int *material, const double *decay,
                       const double *gain, double *e, double *h);
