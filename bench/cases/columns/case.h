// One implicit step of vertical diffusion in n columns of doubles: each solves
// a tridiagonal system, down its levels and up again. The arrays are stored
// level by level. `mixing` couples each level with the next.
#include "bench.h"

enum { MAX_LEVELS = 80 };

BENCH_VERSION void run(int n, int levels, const double *mixing, double *heat);
