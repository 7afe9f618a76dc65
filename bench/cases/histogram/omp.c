#include "case.h"

void run(int n, const float *sample, int bins, int *count) {
  while (bench_repeat()) {
    for (int bin = 0; bin < bins; bin++)
      count[bin] = 0;
#pragma omp parallel for reduction(+:count[0:bins])
    for (int i = 0; i < n; i++) {
      const int bin = (int)(sample[i] * bins);
      count[bin]++;
    }
  }
}
