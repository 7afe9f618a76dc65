// Runs a loop's body serially and in SIMD lanes, for trip counts that leave
// each kind of remainder, and compares all bits.
#ifndef GANGWAY_TEST_LANES_H
#define GANGWAY_TEST_LANES_H

#include "check.h"

#include <string.h>
#include <sys/mman.h>

static const int trip_counts[] = {0, 1, 7, 31, 64, 77, 203};
enum { PAGE = 4096, DEPTH = 5 };

// It ends where its page does, so that a lane which strays past it faults.
static inline void *fenced(size_t bytes) {
  const size_t room = (bytes + PAGE - 1) / PAGE * PAGE;
  char *start = (char *)mmap(NULL, room + PAGE, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start + room, PAGE, PROT_NONE);
  return start + room - bytes;
}

struct arrays {
  int *a, *b;
  double *x;
  long s;
};

static inline struct arrays make_arrays(int n) {
  const struct arrays made = {(int *)fenced(sizeof(int) * DEPTH * n),
                              (int *)fenced(sizeof(int) * DEPTH * n),
                              (double *)fenced(sizeof(double) * DEPTH * n), 3};
  for (int i = 0; i < DEPTH * n; i++) {
    made.a[i] = noise(i);
    made.b[i] = noise(i + 999);
    made.x[i] = noise(i + 77) / 301.0;
  }
  return made;
}

static inline void compare_arrays(struct arrays got, struct arrays want, int n,
                                  int line) {
  if (memcmp(got.a, want.a, sizeof(int) * DEPTH * n) ||
      memcmp(got.x, want.x, sizeof(double) * DEPTH * n) || got.s != want.s) {
    printf("line %d differs from serial code for %d iterations\n", line, n);
    failures++;
  }
}

#define RUN_LOOP(result, directive, ...)                                       \
  struct arrays result = make_arrays(n);                                       \
  {                                                                            \
    __attribute__((unused)) int *a = result.a;                                 \
    __attribute__((unused)) const int *b = result.b;                           \
    __attribute__((unused)) double *x = result.x;                              \
    long s = result.s;                                                         \
    _Pragma(directive) for (int i = 0; i < n; i++) { __VA_ARGS__; }            \
    result.s = s;                                                              \
  }

// The body of a loop over `i` below `n` may write `a` and `x`, read `b`, and add
// to `s`. Each array has DEPTH * n elements.
#define SAME_IN_LANES(...)                                                     \
  for (size_t trial = 0; trial < sizeof trip_counts / sizeof(int); trial++) {  \
    const int n = opaque(trip_counts[trial]);                                  \
    RUN_LOOP(want, "clang loop vectorize(disable)", __VA_ARGS__)               \
    RUN_LOOP(got, "acc parallel loop gang vector reduction(+:s)", __VA_ARGS__) \
    compare_arrays(got, want, n, __LINE__);                                    \
  }

#endif
