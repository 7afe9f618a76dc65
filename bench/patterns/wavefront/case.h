// An implicit step of five quantities that a flow carries through an n^3 grid, by a
// lower and an upper Gauss-Seidel sweep over the planes i + j + k. The arrays have
// halos. Returns the sum of the changes' norms.
#include "bench.h"

enum { QUANTITIES = 5 };

BENCH_VERSION double run(int n, const double *velocity, double *q);
