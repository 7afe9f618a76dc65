// Four explicit steps of a phase-field model in a periodic n^3 box. The composition
// diffuses down its chemical potential, the order parameter relaxes, and its latent
// heat spreads. Nothing orders where `inert` is set. The arrays have halos.
#include "bench.h"

BENCH_VERSION void run(int n, const int *inert, double *composition, double *order, double *heat);
