// A hint for the host's compiler may stand on either side of a directive.
#include "check.h"

int main(void) {
  int *a = noisy(600);
#pragma unroll 2
#pragma acc parallel loop gang copy(a[0:600])
  for (int row = 0; row < 6; row++) {
#pragma unroll
#pragma acc loop vector
    for (int i = 0; i < 100; i++)
      a[100 * row + i] *= 2;
#pragma acc loop vector
#pragma unroll 4
    for (int i = 0; i < 100; i++)
      a[100 * row + i] += 1;
  }
  CHECK_EACH(i, 600, a[i] == 2 * noise(i) + 1);
  return finish();
}
