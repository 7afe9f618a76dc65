// Runs a statement serially and under a directive at several sizes, each of
// which may take another version of the kernel. All values are small integers,
// so that no order of a sum rounds.
#ifndef GANGWAY_TEST_SIZED_H
#define GANGWAY_TEST_SIZED_H

#include "check.h"

#include <string.h>

// The statement may use the sizes n, m and l, the arrays a, b and c, the sorted
// array `start` with n + 1 entries, and the scalar s. It gives c and s.
#define KERNEL(name, real, directive, ...)                                     \
  static double name##_serial(PARAMETERS(real)) {                              \
    double s = 3;                                                              \
    __VA_ARGS__ return s;                                                      \
  }                                                                            \
  static double name##_parallel(PARAMETERS(real)) {                            \
    double s = 3;                                                              \
    _Pragma("acc data copyin(a[0:size], b[0:size], start[0:n + 1]) copy(c[0:size])") \
    _Pragma(directive) __VA_ARGS__ return s;                                   \
  }                                                                            \
  static void name(int n, int m, int l, int size) {                            \
    real *a = malloc(4 * sizeof(real) * size), *b = a + size, *c = b + size;   \
    real *want = c + size;                                                     \
    int *start = calloc(n + 1, sizeof(int));                                   \
    for (int i = 0; i < 3 * size; i++)                                         \
      a[i] = noise(i) % 9 - 4;                                                 \
    for (int i = 0; i < n; i++)                                                \
      start[i + 1] = start[i] + (i % 61 == 60 ? 3 * m : noise(i) % (m + 1));   \
    memcpy(want, c, sizeof(real) * size);                                      \
    const int before = failures;                                               \
    CHECK(name##_serial(n, m, l, size, a, b, want, start) ==                   \
          name##_parallel(n, m, l, size, a, b, c, start));                     \
    CHECK_EACH(i, size, c[i] == want[i]);                                      \
    if (failures != before)                                                    \
      printf("in %s(%d, %d, %d)\n", #name, n, m, l);                           \
    free(start);                                                               \
    free(a);                                                                   \
  }

#define PARAMETERS(real)                                                       \
  int n, int m, int l, int size, const real *a, const real *b, real *c,        \
      const int *start

#endif
