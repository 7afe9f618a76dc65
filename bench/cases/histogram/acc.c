#include "case.h"

void run(int n, const float *sample, int bins, int *count) {
#pragma acc data copyin(sample[0:n]) copyout(count[0:bins])
  while (bench_repeat()) {
#pragma acc parallel loop
    for (int bin = 0; bin < bins; bin++)
      count[bin] = 0;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      const int bin = (int)(sample[i] * bins);
#pragma acc atomic update
      count[bin]++;
    }
  }
}
