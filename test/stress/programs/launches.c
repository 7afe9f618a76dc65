// After the first fifth of many launches, memory does not grow on either side.
#include "effort.h"

#include <openacc.h>

enum { N = 32, PER_ROUND = 250 };

static long resident_kib(void) {
  long size = 0, pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(fscanf(file, "%ld %ld", &size, &pages) == 2);
  fclose(file);
  return 4 * pages;
}

// It never waits for the first queue.
static long launch(long *a, long *b, long rounds) {
  long sum = 0;
  for (long round = 0; round < rounds; round++) {
    long step[2] = {1, 2};
    for (int k = 0; k < PER_ROUND - 2; k++) {
#pragma acc parallel loop vector_length(N) present(a[0:N]) async(1)
      for (int i = 0; i < N; i++)
        a[i]++;
    }
#pragma acc serial present(b[0:N]) firstprivate(step) async(2)
    b[0] += step[round % 2];
#pragma acc parallel loop vector_length(N) reduction(+ : sum) wait(2)
    for (int i = 0; i < N; i++)
      sum += i;
  }
  return sum;
}

int main(void) {
  long rounds = effort(100000, 10000000) / PER_ROUND, a[N] = {0}, b[N] = {0};
#pragma acc data copy(a, b)
  {
    long sum = launch(a, b, rounds / 5);
    long before = resident_kib();
    sum += launch(a, b, rounds - rounds / 5);
    long after = resident_kib();
    printf("%ld launches: %ld KiB resident after a fifth, %ld after all\n",
           rounds * PER_ROUND, before, after);
    CHECK(after - before < 1024);
    CHECK(sum == rounds * N * (N - 1) / 2);
#pragma acc wait
  }
  CHECK(a[N - 1] == rounds * (PER_ROUND - 2) && b[0] == rounds / 2 * 3);
  return finish();
}
