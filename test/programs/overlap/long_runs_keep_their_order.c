// Small kernels with no wait between them may be chained, and replayed as a
// graph. Each still sees all that the one before it wrote.
#include "check.h"

#include <openacc.h>

enum { N = 1500 };

static void shift(const int *from, int *to, int term, int on_device) {
#pragma acc parallel loop present(from, to) if(on_device)
  for (int i = 0; i < N; i++)
    to[i] = (3 * from[N - 1 - i] + from[0] + term) % 10007;
}

static int *iterate(int steps, int on_device) {
  int *a = noisy(N), *b = noisy(N);
#pragma acc data copy(a[0:N]) create(b[0:N]) if(on_device)
  for (int step = 0; step < steps; step++) {
    shift(a, b, step % 3, on_device);
    shift(b, a, step % 500 == 499 ? step : 1, on_device);
  }
  return a;
}

int main(void) {
  const int steps = acc_get_device_type() == acc_device_nvidia ? 3000 : 30;
  const int *want = iterate(steps, 0), *got = iterate(steps, 1);
  CHECK_EACH(i, N, got[i] == want[i]);
  return finish();
}
