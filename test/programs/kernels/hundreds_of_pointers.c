// The test of overlap must not grow with the square of a kernel's pointers.
#include "check.h"

enum { N = 50, POINTERS = 225 };
#define FIVE(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4)
#define MANY(F, n) FIVE(F, n##0) FIVE(F, n##1) FIVE(F, n##2) FIVE(F, n##3) FIVE(F, n##4)
#define ALL(F) MANY(F, 1) MANY(F, 2) MANY(F, 3) MANY(F, 4) MANY(F, 5) MANY(F, 6) MANY(F, 7) MANY(F, 8) MANY(F, 9)
#define DECLARE(n) int *p##n = (next += stride) - stride;
#define COUNT(n) p##n[i] += 1;

// With a stride of 0, all the pointers are the same.
__attribute__((noinline)) static void count(int *next, int stride) {
  ALL(DECLARE)
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    ALL(COUNT)
  }
}

int main(void) {
  static int a[POINTERS * N];
#pragma acc data copy(a)
  {
    count(a, opaque(N));
    count(a, opaque(0));
  }
  CHECK_EACH(i, POINTERS * N, a[i] == 1 + POINTERS * (i < N));
  return finish();
}
