// A load that is issued ahead of a store still gives what the store left.
// DEVICES: emulated nvidia
#include "sized.h"

// With m or l at 0, some of the three elements are the same.
KERNEL(rows, double, "acc parallel loop", for (int i = 0; i < n; i++) {
  c[8 * i] += a[i];
  c[8 * i + m] *= 2;
  c[8 * i + l] -= b[i];
})

KERNEL(planes, float, "acc parallel loop collapse(2)", for (int i = 0; i < n; i++)
  for (int j = 0; j < m; j++) c[i * l + j] += a[i * l + j];)

// One gang of one lane keeps its order, whatever the directive promised.
static void in_order(int n, int step) {
  int *a = noisy(n);
#pragma acc parallel loop num_gangs(1) vector_length(1) copy(a[0:n])
  for (int i = step; i < n; i++)
    a[i] += a[i - step];
  CHECK(a[n - 1] == noise_sum(0, n));
}

int main(void) {
  for (int m = 0; m < 3; m++)
    for (int l = 0; l < 3; l++)
      rows(700, m, l, 8 * 700);
  planes(530, 520, 525, 530 * 525);
  in_order(1500, opaque(1));
  return finish();
}
