// Rows that are empty, short, or longer than a warp.
#include "sized.h"

KERNEL(sparse, double, "acc parallel loop reduction(+:s)", for (int i = 0; i < n; i++) {
  double sum = c[i];
  for (int k = start[i]; k < start[i + 1]; k++)
    sum += a[k] * b[(int)a[k] + 4];
  c[i] = sum;
  s += sum;
})

// The second loop reads what the row's own lane and other lanes wrote.
KERNEL(normalised, int, "acc parallel loop", for (int i = 0; i < n; i++) {
  int most = -9;
  int *row = c + n + start[i];
  const int length = start[i + 1] - start[i];
  for (int k = 0; k < length; k++) {
    row[k] += a[start[i] + k];
    most = row[k] > most ? row[k] : most;
  }
  if (most > 0)
    c[i] = most + row[length - 1];
  for (int k = 0; k < length; k++)
    row[length - 1 - k] -= most + c[i];
})

KERNEL(blocks, float, "acc parallel loop collapse(2)", for (int i = 0; i < n; i++)
  for (int j = 0; j < 3; j++) {
    float sum = 0;
    for (int k = 0; k < m; k++)
      sum += a[(i * 3 + j) * m + k] * b[i * m + k];
    c[i * 3 + j] = sum;
  })

int main(void) {
  // With many rows a warp takes several.
  const int sizes[][2] = {{1, 5}, {130, 70}, {67, 300}, {33003, 2}};
  for (unsigned i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const int n = sizes[i][0], m = sizes[i][1];
    sparse(n, m, 0, 3 * n * m + 9);
    normalised(n, m, 0, 3 * n * m + n);
    if (n < 1000)
      blocks(n, m, 0, 3 * n * m);
  }
  return finish();
}
