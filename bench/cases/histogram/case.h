// Counts n floats in [0, 1) into bins of equal width.
#include "bench.h"

BENCH_VERSION void run(int n, const float *sample, int bins, int *count);
