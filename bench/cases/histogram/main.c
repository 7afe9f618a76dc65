#include "case.h"

enum { BINS = 1000 };

int main(int argc, char **argv) {
  const int n = bench_start(argc, argv);
  // Squares crowd the low bins: the first gets 3% of the samples.
  float *sample = bench_floats(n, 0, 0.9999);
  for (int i = 0; i < n; i++)
    sample[i] *= sample[i];
  int *count = bench_ints(BINS, 1, 100);
  run(n, sample, BINS, count);
  bench_check_ints(count, BINS);
  return bench_finish();
}
