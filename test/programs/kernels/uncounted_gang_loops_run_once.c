// A gang loop that cannot be counted runs in order, and not once in each gang.
#include "check.h"

enum { N = 5000 };

int main(void) {
  static int a[N], b[N];
  const int n = opaque(N);
#pragma acc parallel loop gang num_gangs(20) copy(a)
  for (int i = 1; i < n; i *= 2)
    a[i] += 1;
#pragma acc parallel copy(a, b)
  {
#pragma acc loop
    for (int i = 0; i < n; i++)
      b[i] += 1;
#pragma acc loop
    for (int i = 1; i < n; i *= 2)
      a[i] += 1;
  }
  CHECK_EACH(i, N, b[i] == 1 && a[i] == (i > 0 && (i & (i - 1)) == 0 ? 2 : 0));
  return finish();
}
