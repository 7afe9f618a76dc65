// A GPU computes `long double` as `double`, and keeps the host's format.
#include "check.h"

#include <complex.h>
#include <float.h>
#include <math.h>

static const long double weights[] = {0.5L, -1.25L, 3};

#pragma acc routine seq
long double halve(long double x, int times) {
  return times ? halve(x / 2, times - 1) : x;
}

static void values_cross_unharmed(void) {
  enum { Count = 10 };
  const double narrow[Count] = {0.0,     -0.0,         1,        -0.1,
                                DBL_MAX, DBL_MIN,      INFINITY, -INFINITY,
                                5e-324,  -DBL_MIN / 3};
  long double wide[Count], widened[Count];
  double narrowed[Count];
  for (int i = 0; i < Count; i++)
    wide[i] = narrow[i];
#pragma acc parallel loop
  for (int i = 0; i < Count; i++) {
    widened[i] = narrow[i];
    narrowed[i] = wide[i];
  }
  CHECK_EACH(i, Count, widened[i] == wide[i] && narrowed[i] == narrow[i]);
  CHECK(signbit(widened[1]) && signbit(narrowed[1]));

  long double odd[4] = {NAN, LDBL_MAX, LDBL_MIN, 1.0L / 3}, copied[4];
#pragma acc parallel loop
  for (int i = 0; i < 4; i++) {
    narrowed[i] = odd[i];
    widened[i] = (double)odd[i];
    copied[i] = odd[i];
  }
  CHECK(isnan(narrowed[0]) && isnan(widened[0]) && isinf(narrowed[1]));
  CHECK(narrowed[2] == 0 && narrowed[3] == 1.0 / 3 && copied[3] == odd[3]);
}

int main(void) {
  values_cross_unharmed();
  const int n = opaque(700);
  long double *x = malloc(n * sizeof *x);
#pragma acc parallel loop copyout(x[0 : n])
  for (int i = 0; i < n; i++)
    x[i] = halve(sqrtl((long double)i * i), i % 4) * weights[i % 3] + floorl(powl(2, i % 3) + 0.5L);
  CHECK_EACH(i, n, x[i] == halve(i, i % 4) * weights[i % 3] + (1 << i % 3));

  long double sum = 10, most = 0, bins[3] = {1, 2, 3};
  long double complex both = 1 + 2 * I, turned = 2;
#pragma acc parallel loop copyin(x[0 : n]) reduction(+ : sum, bins, both)      \
    reduction(max : most) reduction(* : turned)
  for (int i = 0; i < n; i++) {
    sum += x[i];
    most = x[i] > most ? x[i] : most;
    bins[i % 3] += x[i];
    both += x[i] + i * I;
    turned *= i % 100 ? 1 : I;
  }
  long double total = 0, largest = 0, second = 2;
  for (int i = 0; i < n; i++) {
    total += x[i];
    largest = fmaxl(largest, x[i]);
    second += i % 3 == 1 ? x[i] : 0;
  }
  CHECK(sum == 10 + total && most == largest && bins[1] == second);
  CHECK(both == 1 + total + (2 + n * (n - 1) / 2) * I && turned == -2 * I);
  return finish();
}
