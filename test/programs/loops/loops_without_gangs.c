// A `vector` or `worker` loop gets the gangs only where no result can tell.
#include "check.h"

int main(void) {
  const int n = opaque(5000);
  int *a = noisy(n);
  long sum = 7;
#pragma acc parallel loop vector reduction(+ : sum) copy(a[0:n])
  for (int i = 0; i < n; i++)
    sum += a[i]++;
  CHECK(sum == 7 + noise_sum(0, n));

#pragma acc parallel loop worker copy(a[0:n])
  for (int i = 0; i < n / 50; i++)
#pragma acc loop vector
    for (int j = 0; j < 50; j++)
      a[50 * i + j]--;
  CHECK_EACH(i, n, a[i] == noise(i));

  // The code around these loops must run once.
  sum = 0;
#pragma acc parallel reduction(+ : sum) copyin(a[0:n])
  {
    sum += 1;
#pragma acc loop vector reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += a[i];
  }
  CHECK(sum == 1 + noise_sum(0, n));

  long mean = 0;
#pragma acc parallel copy(mean) copyin(a[0:n])
  {
    long total = 0;
#pragma acc loop vector reduction(+ : total)
    for (int i = 0; i < n; i++)
      total += a[i];
    mean += total / n;
  }
  CHECK(mean == noise_sum(0, n) / n);

#pragma acc parallel copy(a[0:n])
  {
    const int first = a[0];
#pragma acc loop vector
    for (int i = 0; i < n; i++)
      a[i] += first;
  }
  CHECK_EACH(i, n, a[i] == noise(i) + noise(0));
  return finish();
}
