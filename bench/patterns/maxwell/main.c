#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv), kinds = 8;
  const size_t cells = (size_t)(n + 2) * (n + 2) * (n + 2);
  double *e = bench_doubles(3 * cells, 1, 1.1), *h = bench_doubles(3 * cells, 1, 1.1);
  const int *material = bench_ints(cells, 1, kinds + 1);
  const double *decay = bench_doubles(kinds, 0.995, 1), *gain = bench_doubles(kinds, 0.3, 0.5);
  run(n, kinds, material, decay, gain, e, h);
  bench_check_doubles(e, 3 * cells);
  bench_check_doubles(h, 3 * cells);
  return bench_finish();
}
