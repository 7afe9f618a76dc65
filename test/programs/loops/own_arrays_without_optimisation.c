// An array that a loop's body declares is each iteration's own, although Clang
// marks no lifetimes at -O0.
// FLAGS: -O0
#include "check.h"

int main(void) {
  enum { N = 50 };
  int out[N];
#pragma acc parallel loop gang worker copyout(out)
  for (int i = 0; i < N; i++) {
    int own[2];
    for (int k = 0; k < 2; k++)
      own[k] = 10 * i + k;
    out[i] = own[noise(i) % 2];
  }
  CHECK_EACH(i, N, out[i] == 10 * i + noise(i) % 2);
  return finish();
}
