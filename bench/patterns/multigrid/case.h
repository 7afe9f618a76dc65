// An implicit step of diffusion in an insulated n^3 box, by one V-cycle with damped
// Jacobi sweeps. `u` has a halo. Returns the sum of the steps' residual norms.
#include "bench.h"

BENCH_VERSION double run(int n, double *u);
