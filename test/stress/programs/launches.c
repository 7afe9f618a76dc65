// After the first fifth of many launches, memory does not grow on either side.
#include "effort.h"

#include <openacc.h>

enum { N = 32, RUN = 124, PER_ROUND = 2 * RUN + 2 };

static long resident_kib(void) {
  long size = 0, pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(fscanf(file, "%ld %ld", &size, &pages) == 2);
  fclose(file);
  return 4 * pages;
}

static long free_on_device_kib(void) {
  acc_device_t type = acc_get_device_type();
  return acc_get_property(acc_get_device_num(type), type, acc_property_free_memory) / 1024;
}

// It never waits for the first queue. The other run has its waits put off.
static long launch(long *a, long *b, long *c, long rounds) {
  long sum = 0;
  for (long round = 0; round < rounds; round++) {
    long step[2] = {1, 2};
    for (int k = 0; k < RUN; k++) {
#pragma acc parallel loop vector_length(N) present(c[0:N])
      for (int i = 0; i < N; i++)
        c[i] += i;
    }
    for (int k = 0; k < RUN; k++) {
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
  long rounds = effort(200000, 10000000) / PER_ROUND, a[N] = {0}, b[N] = {0}, c[N] = {0};
#pragma acc data copy(a, b, c)
  {
    long sum = launch(a, b, c, rounds / 5);
    long before = resident_kib(), free_before = free_on_device_kib();
    sum += launch(a, b, c, rounds - rounds / 5);
    long after = resident_kib();
    printf("%ld launches: %ld KiB resident after a fifth, %ld after all\n",
           rounds * PER_ROUND, before, after);
    CHECK(after - before < 1024);
    printf("%ld KiB more on the device\n", free_before - free_on_device_kib());
    // Other processes change what is free on the other devices.
    if (acc_get_device_type() == acc_device_emulated)
      CHECK(free_on_device_kib() == free_before);
    CHECK(sum == rounds * N * (N - 1) / 2);
#pragma acc wait
  }
  CHECK(a[N - 1] == rounds * RUN && c[2] == 2 * rounds * RUN && b[0] == rounds / 2 * 3);
  return finish();
}
