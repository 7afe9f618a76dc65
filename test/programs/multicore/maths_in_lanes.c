// With fast maths, lanes call the C library's vector functions.
// FLAGS: -acc=multicore -ffast-math
// DEVICES: multicore host
#include "check.h"

#include <math.h>

static double wave(int i) { return i % 3 ? sin(0.1 * i) : log(i + 1.0); }
static float decay(int i) { return expf(-0.01f * i) + powf(i + 1, 0.3f); }

int main(void) {
  const int n = opaque(203);
  double *x = malloc(n * sizeof *x);
  float *y = malloc(n * sizeof *y);
#pragma acc parallel loop copyout(x[0:n], y[0:n])
  for (int i = 0; i < n; i++) {
    x[i] = wave(i);
    y[i] = decay(i);
  }
  CHECK_EACH(i, n, fabs(x[i] - wave(opaque(i))) < 1e-13);
  CHECK_EACH(i, n, fabsf(y[i] - decay(opaque(i))) < 1e-5f);
  return finish();
}
