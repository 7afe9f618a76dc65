#include "case.h"

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv), width = n + 2;
  const size_t count = (size_t)width * width;
  double *u = bench_doubles(count, 0.9, 1.1), *v = bench_doubles(count, 0, 0.2);
  double *fluid = bench_doubles(count, 1, 1);
  for (int j = 0; j < width; j++)
    for (int i = 0; i < width; i++)
      if (i % 32 / 4 == 2 && j % 32 / 4 == 2)
        fluid[j * width + i] = 0;
  bench_check(run(n, fluid, u, v));
  bench_check_doubles(u, count);
  bench_check_doubles(v, count);
  return bench_finish();
}
