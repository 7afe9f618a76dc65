// In each of n cells, multiplies m doubles by the cell's own m x m matrix, as a
// block preconditioner of a flow solver does.
#include "bench.h"

BENCH_VERSION void run(int n, int m, const double *block, const double *state,
                       double *result);
