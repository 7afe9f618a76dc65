// A directive speaks of its own loop, and not of one that is fused into it.
#include "check.h"

enum { N = 300 };

static int halve(int *a, int *b, int stride) {
#pragma acc kernels copy(a[0 : N], b[0 : N])
  {
#pragma acc loop independent
    for (int i = 0; i < N; i++)
      a[i] = i;
    for (int i = 0; i < N; i++)
      b[i * stride] = b[i * stride] / 2 + a[i];
  }
  return b[(N - 1) * stride];
}

int main(void) {
  int *a = noisy(N), *b = noisy(N), expected = b[0];
  for (int i = 0; i < N; i++)
    expected = expected / 2 + i;
  CHECK(halve(a, b, opaque(0)) == expected);
  CHECK(halve(a, b, opaque(1)) == noise(N - 1) / 2 + N - 1);
  return finish();
}
