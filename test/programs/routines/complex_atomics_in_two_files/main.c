// One file only adds to a complex number, and another takes its lock. Their
// kernels may run at the same time.
#include "check.h"

#include <complex.h>

enum { N = 20000 };

void count_down(double complex *z, int n);

#pragma acc routine seq
static void step(double complex *z) {
#pragma acc atomic
  *z += 1 + 2 * I;
}

int main(void) {
  double complex z[1] = {0};
#pragma acc data copy(z)
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < 2 * N; i++)
      step(z);
    count_down(z, N);
#pragma acc wait
  }
  CHECK(z[0] == N * (1 + 2 * I));
  return finish();
}
