// Two steps of incompressible flow past obstacles in an n^2 channel, by projection on
// a staggered grid, with 20 Jacobi sweeps for the pressure. `fluid` is 0 in an
// obstacle and 1 elsewhere. The arrays have halos. Returns the time that has passed.
#include "bench.h"

BENCH_VERSION double run(int n, const double *fluid, double *u, double *v);
