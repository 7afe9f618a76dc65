#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  const size_t cells = (size_t)(n + 2) * (n + 2) * (n + 2);
  const double *velocity = bench_doubles(3 * cells, -0.5, 1);
  double *q = bench_doubles(QUANTITIES * cells, 1, 2);
  bench_check(run(n, velocity, q));
  bench_check_doubles(q, QUANTITIES * cells);
  return bench_finish();
}
