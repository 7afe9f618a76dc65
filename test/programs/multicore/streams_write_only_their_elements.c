// Stores that bypass the caches do so wherever rows start in a cache line.
// FLAGS: -acc=multicore
// DEVICES: multicore host
// ENV: GANGWAY_CACHE_SIZE=1
#include "lanes.h"

#include <math.h>

static void check(int n, int m) {
  const int size = n * m;
  const int *in = noisy(size);
  double *wide = fenced(sizeof(double) * size);
  float *narrow = fenced(sizeof(float) * size);
  double most = 0, want = 0;
  int last = -1;
#pragma acc kernels
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m - 2; j++) {
      wide[i * m + j] = in[i * m + j - 1] - in[(i - 1) * m + j];
      narrow[i * m + j] = j;
      most = fmax(most, wide[i * m + j]);
      last = in[i * m + j];
    }
  for (int k = 0; k < size; k++) {
    const int inside = k >= m && k % m >= 1 && k % m < m - 2;
    CHECK(wide[k] == (inside ? in[k - 1] - in[k - m] : 0));
    CHECK(narrow[k] == (inside ? k % m : 0));
    want = fmax(want, wide[k]);
  }
  CHECK(most == want);
  CHECK(last == in[size - 3]);
}

int main(void) {
  check(opaque(19), opaque(131));
  check(opaque(2), opaque(1024));
  check(opaque(5), opaque(9));
  return finish();
}
