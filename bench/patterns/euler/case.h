// Two steps of Euler's equations in an n^2 box with reflecting walls. A step finds
// its length from the fastest wave, and has three Runge-Kutta stages, each with
// arrays of primitive variables and of fluxes. Returns the time that has passed.
#include "bench.h"

enum { VARIABLES = 4, GHOSTS = 2 };

BENCH_VERSION double run(int n, double *state);
