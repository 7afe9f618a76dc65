#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  const size_t count = (size_t)(n + 2) * (n + 2) * (n + 2);
  double *u = bench_doubles(count, 0, 1);
  bench_check(run(n, u));
  bench_check_doubles(u, count);
  return bench_finish();
}
