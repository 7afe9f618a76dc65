// Loops that load ahead, with arrays in shared memory or interleaved.
#include "sized.h"

#define SOLVE(length)                                                          \
  for (int i = 0; i < n; i++) {                                                \
    int up[length];                                                            \
    short flag[length];                                                        \
    up[0] = flag[0] = a[i];                                                    \
    for (int k = 1; k < l; k++) {                                              \
      up[k] = (up[k - 1] * a[(k - 1) * n + i] + a[k * n + i] + c[k * n + i]) % 97; \
      flag[k] = b[k * n + i];                                                  \
    }                                                                          \
    for (int k = l - 2; k >= 0; k--)                                           \
      c[k * n + i] = (up[k] + flag[k] * c[(k + 1) * n + i]) % 89;              \
  }

KERNEL(in_shared, int, "acc parallel loop", SOLVE(70))
KERNEL(of_any_size, int, "acc parallel loop", SOLVE(l))
KERNEL(large, int, "acc parallel loop vector_length(48)", SOLVE(1100))

// With m = 0 every iteration reads and writes one element.
KERNEL(strided, int, "acc parallel loop", for (int i = 0; i < n; i++)
  for (int k = 1; k < l; k++) {
    c[k * m * n + i] = c[(k - 1) * m * n + i] + a[k * n + i];
  })

// Two axes of columns, and arrays whose size only the launch knows.
KERNEL(sized_at_launch, double, "acc parallel loop collapse(2)",
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sums[l], last[l + 1];
      sums[0] = last[0] = 1;
      for (int k = 1; k < l; k++) {
        sums[k] = sums[k - 1] + a[(k * n + i) * m + j];
        last[k] = b[((k - 1) * n + i) * m + j] - last[k - 1];
      }
      _Pragma("acc loop seq") for (int k = 0; k < l; k++)
        c[(k * n + i) * m + j] = sums[l - 1 - k] * last[k];
    })

int main(void) {
  const int levels[] = {1, 5, 17, 87, 88};
  for (int i = 0; i < 5; i++)
    sized_at_launch(5, 9, levels[i], 45 * levels[i]);
  const int sizes[][2] = {{131, 70}, {40, 1}, {33, 2}, {300, 5}, {1, 30}};
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const int n = sizes[i][0], l = sizes[i][1];
    in_shared(n, 1, l, n * l);
    of_any_size(n, 1, l, n * l);
    large(n, 1, l, n * l);
    strided(n, 1, l, n * l);
    strided(n, 0, l, n * l);
  }
  return finish();
}
