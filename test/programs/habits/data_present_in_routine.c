// A routine may say that its data is present.
#include "check.h"

#pragma acc routine vector
static void negate(int *row, int n) {
#pragma acc data present(row[0:n])
  {
#pragma acc loop vector
    for (int i = 0; i < n; i++)
      row[i] = -row[i];
  }
}

int main(void) {
  int *a = noisy(500);
#pragma acc parallel loop gang copy(a[0:500])
  for (int row = 0; row < 5; row++)
    negate(a + 100 * row, 100);
  CHECK_EACH(i, 500, a[i] == -noise(i));
  return finish();
}
