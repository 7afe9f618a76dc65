#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  double *a = bench_doubles(n * n, 0, 1), *b = bench_doubles(n * n, 0, 1);
  double *c = bench_doubles(n * n, -2, -1);
  run(n, a, b, c);
  bench_check_doubles(c, n * n);
  return bench_finish();
}
