#include "case.h"

// Density, three momenta and energy.
enum { UNKNOWNS = 5 };

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv), m = UNKNOWNS;
  double *block = bench_doubles(n * m * m, 0, 1);
  double *state = bench_doubles(n * m, 1, 2);
  double *result = bench_doubles(n * m, -2, -1);
  run(n, m, block, state, result);
  bench_check_doubles(result, n * m);
  return bench_finish();
}
