// Loops that are unrolled or interchanged, and sums that leave one term out.
#include "sized.h"

#define AT(i, j, k) (((i) * m + (j)) * l + (k))

KERNEL(star, float, "acc parallel loop collapse(3) reduction(+:s)",
  for (int i = 3; i < n - 3; i++)
    for (int j = 3; j < m - 3; j++)
      for (int k = 3; k < l - 3; k++) {
        float sum = 0;
        for (int r = 1; r <= 3; r++)
          sum += b[r] * (a[AT(i + r, j, k)] - a[AT(i - r, j, k)] + a[AT(i, j + r, k)] +
                         a[AT(i, j, k - r)] + r);
        c[AT(i, j, k)] += sum;
        s += sum;
      })

KERNEL(filter, double, "acc kernels",
  for (int i = 1; i < n * m - 1; i++)
    for (int k = 2; k < l - 2; k++)
      for (int p = -1; p <= 1; p++)
        for (int q = -2; q <= 2; q++)
          c[i * l + k] += b[5 * p + q + 7] * a[(i + p) * l + k + q];)

KERNEL(product, double, "acc kernels", for (int i = 0; i < n; i++)
  for (int k = 0; k < l; k++) {
    const double factor = a[i * l + k];
    for (int j = 0; j < m; j++)
      c[i * m + j] += factor * b[k * m + j];
  })

// The order of an element's updates matters here.
KERNEL(ordered, float, "acc kernels", for (int k = l - 1; k >= 0; k--)
  for (int j = 1; j < m; j += 2) c[j] = a[k * m + j + 1] + k - c[j];)

// Each step reads a neighbour's last value, so the loops must stay as they are.
KERNEL(spreading, float, "acc kernels", for (int k = 0; k < 9; k++)
  for (int j = 0; j < m; j++) c[(k + 1) % 2 * m + j] = c[k % 2 * m + (j + 1) % m];)

KERNEL(others, float, "acc parallel loop", for (int i = 0; i < n; i++) {
  float sum = 0;
  for (int j = 0; j < m; j++) {
    if (j == i)
      continue;
    sum += (a[j] - a[i]) * b[j] + 1;
  }
  c[i] = sum;
})

KERNEL(few_sums, double, "acc kernels", for (int k = 0; k < m; k++)
  for (int i = 0; i < n; i++) c[i] += a[k * n + i] * b[k];)

int main(void) {
  few_sums(45, 301, 0, 45 * 301);
  const int sizes[][3] = {{11, 13, 24}, {40, 37, 9}, {7, 70, 33}, {1, 1, 1}};
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const int n = sizes[i][0], m = sizes[i][1], l = sizes[i][2], size = n * m * l + 16;
    star(n, m, l, size);
    filter(n, m, l, size);
    product(n, m, l, size);
    ordered(n, m, l, size);
    spreading(n, m, l, size);
  }
  others(45, 300, 0, 300);
  others(45, 20, 0, 45);
  return finish();
}
