#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  const size_t size = (size_t)n * n * n;
  float *now = bench_floats(size, 1, 2), *before = bench_floats(size, 1, 2);
  // The step is stable up to 0.2.
  float *speed = bench_floats(size, 0.02, 0.15);
  run(n, n, n, now, before, speed);
  bench_check_floats(now, size);
  bench_check_floats(before, size);
  return bench_finish();
}
