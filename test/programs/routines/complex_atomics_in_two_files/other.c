#include <complex.h>
#include <stdlib.h>

void count_down(double complex *z, int n) {
#pragma acc parallel loop present(z[0 : 1]) async(2)
  for (int i = 0; i < n; i++) {
    double complex seen;
#pragma acc atomic capture
    seen = z[0] -= 1 + 2 * I;
    if (cimag(seen) != 2 * creal(seen))
      abort();
  }
}
