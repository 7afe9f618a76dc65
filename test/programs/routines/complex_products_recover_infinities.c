// C says that an infinity times a number is an infinity, though the usual
// formula gives NaNs. Kernels call a function for that rare case.
#include "check.h"

#include <complex.h>
#include <math.h>

int main(void) {
  double complex wide[64];
  float complex narrow[64];
  for (int i = 0; i < 64; i++)
    narrow[i] = wide[i] =
        i % 5 ? __builtin_complex(1.0 * i, 1.0)
              : __builtin_complex((double)INFINITY, (double)NAN);
#pragma acc parallel loop
  for (int i = 0; i < 64; i++) {
    wide[i] *= 2.0 + 1.0 * I;
    narrow[i] *= 2.0f + 1.0f * I;
  }
  CHECK_EACH(i, 64,
             i % 5 ? wide[i] == 2 * i - 1 + (i + 2) * I
                   : isinf(creal(wide[i])));
  CHECK_EACH(i, 64, i % 5 ? narrow[i] == wide[i] : isinf(crealf(narrow[i])));
  return finish();
}
