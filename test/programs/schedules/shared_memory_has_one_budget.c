// What does not fit a gang's 48 KiB of shared memory goes elsewhere.
#include "check.h"

#define EIGHT(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7)
#define DECLARE(s) double s = 0;
#define ADD(s) s += u;
#define COMPARE(s) CHECK(s == total);

// The columns' arrays alone would take 44 KiB.
static void columns_and_reductions(int n) {
  enum { LEVELS = 176 };
  int *a = noisy(n * LEVELS), *x = noisy(n * LEVELS);
  EIGHT(DECLARE, s)
#pragma acc parallel loop copyin(a[0:n * LEVELS]) copyout(x[0:n * LEVELS])
  for (int i = 0; i < n; i++) {
    double c[LEVELS], u = 0;
    for (int k = 0; k < LEVELS; k++)
      c[k] = a[k * n + i];
    for (int k = LEVELS - 1; k >= 0; k--)
      x[k * n + i] = u += c[k];
    EIGHT(ADD, s)
  }
  const double total = noise_sum(0, n * LEVELS);
  EIGHT(COMPARE, s)
}

// Each reduction over a gang's lanes has room for the parts of 32 warps.
#define LOOP(unused)                                                           \
  _Pragma("acc loop vector") for (int k = 0; k < n; k++) {                     \
    const double u = a[k];                                                     \
    EIGHT(ADD, s) EIGHT(ADD, t) EIGHT(ADD, v)                                  \
  }
#define SUM(s) +s

static void many_reductions(int n) {
  int *a = noisy(n);
  double sums[3];
#pragma acc parallel loop gang copyin(a[0:n])
  for (int i = 0; i < 3; i++) {
    EIGHT(DECLARE, s) EIGHT(DECLARE, t) EIGHT(DECLARE, v)
    LOOP(0) LOOP(1) LOOP(2) LOOP(3) LOOP(4) LOOP(5) LOOP(6) LOOP(7) LOOP(8)
    sums[i] = EIGHT(SUM, s) EIGHT(SUM, t) EIGHT(SUM, v);
  }
  CHECK_EACH(i, 3, sums[i] == 9 * 24 * noise_sum(0, n));
}

int main(void) {
  columns_and_reductions(opaque(100));
  many_reductions(opaque(200));
  return finish();
}
