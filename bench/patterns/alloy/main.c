#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  const size_t count = (size_t)(n + 2) * (n + 2) * (n + 2);
  double *composition = bench_doubles(count, 0.3, 0.7), *order = bench_doubles(count, 0.2, 0.9);
  double *heat = bench_doubles(count, 0.5, 0.6);
  int *inert = bench_ints(count, 0, 1);
  for (size_t i = 0; i < count; i++)
    inert[i] = i / 40 % 11 == 0;
  run(n, inert, composition, order, heat);
  bench_check_doubles(composition, count);
  bench_check_doubles(order, count);
  bench_check_doubles(heat, count);
  return bench_finish();
}
