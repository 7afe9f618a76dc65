#include "case.h"

enum { LEVELS = 60 };

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  double *mixing = bench_doubles(LEVELS * n, 0.01, 0.2);
  double *heat = bench_doubles(LEVELS * n, 1, 2);
  run(n, LEVELS, mixing, heat);
  bench_check_doubles(heat, LEVELS * n);
  return bench_finish();
}
