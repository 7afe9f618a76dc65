// Lanes that march, alone or several columns wide, at every kind of edge.
#include "sized.h"

#define AT(i, j, k) (((i) * m + (j)) * l + (k))
#define INTERIOR(r)                                                            \
  for (int i = r; i < n - r; i++)                                              \
    for (int j = r; j < m - r; j++)                                            \
      for (int k = r; k < l - r; k++)
#define RING(d)                                                                \
  (a[AT(i - d, j, k)] + 2 * a[AT(i + d, j, k)] + 3 * a[AT(i, j - d, k)] -      \
   a[AT(i, j + d, k)] + 5 * a[AT(i, j, k - d)] - 2 * a[AT(i, j, k + d)])

KERNEL(star, float, "acc kernels", INTERIOR(3) {
  c[AT(i, j, k)] += b[AT(i, j, k)] * (RING(1) + RING(2) + RING(3));
})

// No lane may load the corner that only a missing column would read.
KERNEL(skewed, double, "acc parallel loop collapse(3) reduction(+:s)", INTERIOR(2) {
  const double v = a[AT(i + 2, j + 2, k + 2)] - a[AT(i - 2, j - 2, k - 2)] +
                   a[AT(i - 2, j + 2, k + 2)] + a[AT(i, j, k)] * b[j] + b[k];
  if (v > 0)
    c[AT(i, j, k)] = v + b[AT(i, j, k - 1)];
  s += v * i;
})

KERNEL(backwards, float, "acc kernels", for (int i = n * m - 3; i >= 2; i--)
  for (int k = 1; k < l; k++) {
    c[i * l + k] = a[(i - 2) * l + k] - a[(i + 2) * l + k] + a[i * l + k - 1] + k;
  })

int main(void) {
  const int sizes[][3] = {{11, 13, 24}, {9, 10, 137}, {7, 7, 8}, {70, 7, 12},
                          {8, 22, 132}, {5, 5, 5},    {3, 3, 3}};
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const int n = sizes[i][0], m = sizes[i][1], l = sizes[i][2];
    star(n, m, l, n * m * l);
    skewed(n, m, l, n * m * l);
    backwards(n, m, l, n * m * l);
  }
  return finish();
}
