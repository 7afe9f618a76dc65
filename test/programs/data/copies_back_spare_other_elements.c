// A copy back changes only the elements that its clause names, also where a
// subscript has no colon.
#include "check.h"

enum { N = 10 };

static void blocks(void) {
  int a[N][N], count = 0;
  for (int p = 0; p < N * N; p++)
    a[p / N][p % N] = 7;
#pragma acc parallel loop copyout(a[1:N - 2][1:N - 2])
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      a[i][j] = 1;
#pragma acc enter data copyin(a[0:N][0:2])
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    a[i][0] = 7;
  a[0][N - 1] = 8;
#pragma acc exit data copyout(a[0:N][0:2])
  for (int p = 0; p < N * N; p++)
    count += a[p / N][p % N];
  CHECK(count == 64 + 36 * 7 + 1);
}

static void one_element(int k) {
  int *a = noisy(N), grid[3][4] = {{0}};
#pragma acc serial copyout(a[k])
  a[k] = -1;
#pragma acc data copy(a[k + 1])
  {
#pragma acc serial
    a[k + 1] *= -1;
#pragma acc update self(a[k + 1])
    CHECK(a[k + 1] == -noise(k + 1));
  }
  CHECK_EACH(i, N, a[i] == (i == k ? -1 : i == k + 1 ? -noise(i) : noise(i)));

#pragma acc serial copyout(grid[1][2])
  grid[1][2] = 5;
  CHECK_EACH(p, 12, grid[p / 4][p % 4] == (p == 6 ? 5 : 0));
}

static void first_and_listed_elements(void) {
  int *a = noisy(N);
#pragma acc data copyin(a[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] = 0;
#pragma acc update self(a[0])
#pragma acc update self(a[3], a[5])
    CHECK(a[0] == 0 && a[3] == 0 && a[5] == 0);
  }
  CHECK(a[1] == noise(1) || a[9] == 0);
}

static void lengths_of_neighbours(int n) {
  int *a = noisy(2 * n), *b = a + n;
#pragma acc data copyin(b[n]) create(a[n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[b[i] % 1 + i] = b[i];
#pragma acc update self(a[n])
  }
  CHECK_EACH(i, n, a[i] == noise(n + i));
}

int main(void) {
  blocks();
  one_element(opaque(6));
  one_element(opaque(0));
  first_and_listed_elements();
  lengths_of_neighbours(opaque(N));
  return finish();
}
