// In a data clause `a[n]` may mean `a[0:n]`, as it does for NVIDIA's compilers.
#include "check.h"

int main(void) {
  const int n = opaque(500);
  int *a = noisy(n), *b = noisy(n);
#pragma acc parallel loop copyin(a[n]) copy(b[n])
  for (int i = 0; i < n; i++)
    b[i] += a[i];
  CHECK_EACH(i, n, b[i] == 2 * noise(i));

  static int grid[20][30];
#pragma acc enter data copyin(grid[20][30])
#pragma acc parallel loop present(grid[20][30])
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 30; j++)
      grid[i][j] += i + j;
#pragma acc exit data copyout(grid[20][30])
  CHECK_EACH(p, 600, grid[p / 30][p % 30] == p / 30 + p % 30);
  return finish();
}
