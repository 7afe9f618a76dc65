// A store that some way out of a loop can skip does not fill its array, so the
// other elements keep their values.
#include "check.h"

enum { N = 300 };

static void reset(int *a) {
  for (int i = 0; i < N; i++)
    a[i] = -1;
}

static void store_unless_divisible(int *to, int i, int limit) {
  for (int k = 2; k < limit; k++)
    if (i % k == 0)
      return;
  *to = i;
}

static int is_kept(int i) { return i % 2 == 0 || i % 3 == 0; }

int main(void) {
  const int n = opaque(N), limit = opaque(4);
  int *a = noisy(N), *b = noisy(N);

  reset(a);
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    for (int k = 2; k < limit; k++)
      if (i % k == 0)
        goto next;
    a[i] = i;
  next:;
  }
  CHECK_EACH(i, N, a[i] == (is_kept(i) ? -1 : i));

  reset(a);
#pragma acc kernels
  for (int i = 0; i < n; i++)
    store_unless_divisible(a + i, i, limit);
  CHECK_EACH(i, N, a[i] == (is_kept(i) ? -1 : i));

  // The store is on one of two ways out.
  reset(a);
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int left = i, steps = 0;; left /= 2) {
      if (left == 0) {
        a[i] = steps;
        break;
      }
      if (++steps > limit)
        break;
    }
  CHECK(a[15] == 4 && a[16] == -1 && a[N - 1] == -1);

  // Were `a` filled at each step, its copy to `b` could become a swap.
  int expected[N];
  for (int i = 0; i < N; i++)
    a[i] = b[i] = expected[i] = 1;
#pragma acc data copy(a[0 : N], b[0 : N])
  for (int step = 1; step < 10; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      for (int k = 1; k <= step; k++)
        if ((i + k * step) % 13 == 0)
          goto skip;
      a[i] = b[i] + 1;
    skip:;
    }
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] = a[i];
    for (int i = 0; i < N; i++) {
      int k = 1;
      while (k <= step && (i + k * step) % 13 != 0)
        k++;
      expected[i] += k > step;
    }
  }
  CHECK_EACH(i, N, b[i] == expected[i]);
  return finish();
}
