#include "routines.h"

unsigned char escape(double c, int limit) {
  int steps = 0;
  for (double z = 0; steps < limit && z < 4; steps++)
    z = z * z + c;
  return steps;
}

void smooth(double *x, int stride, _Bool twice) {
  double kept[3];
  for (int k = 0; k < 3; k++)
    kept[k] = x[k * stride];
  for (int k = 0; k <= twice; k++)
    x[k * stride] = (kept[k] + kept[k + 1]) / 2;
}

__attribute__((weak)) int digits(int v) { return v < 10 ? 1 : v < 100 ? 2 : 3; }
