#include "sized.h"

#define EACH for (int i = 0; i < n; i++) for (int j = 0; j < m; j++)

KERNEL(product, double, "acc parallel loop collapse(2)", EACH {
  double sum = 0;
  for (int k = 0; k < l; k++)
    sum += a[i * l + k] * b[k * m + j];
  c[i * m + j] = sum;
})

// The planner would give the inner loop the lanes.
KERNEL(in_memory, double, "acc kernels", EACH {
  c[i * m + j] *= 2;
  for (int k = 0; k < l; k++)
    c[i * m + j] += size * a[i * l + k] * b[j * l + k];
})

static void check_products(void) {
  const int sizes[][3] = {{33, 70, 21}, {16, 16, 8}, {40, 17, 7}, {5, 3, 40}};
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    product(sizes[i][0], sizes[i][1], sizes[i][2], 2400);
    in_memory(sizes[i][0], sizes[i][1], sizes[i][2], 2400);
  }
  // Enough of the largest tiles, most of them nearly empty.
  product(129, 47 * 128 + 1, 35, 129 * (47 * 128 + 1));
}
