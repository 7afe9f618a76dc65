// `gang(static:)` deals chunks to the gangs in turn. Each gang's private
// variables show which iterations it ran, and last into its next loop.
#include "check.h"

enum { GANGS = 3, N = 50 };

static int first_of_gang(int i, int chunk) { return i / chunk % GANGS * chunk; }

#pragma acc routine gang
static void stamp(int *out, int chunk) {
  int first = -1;
#pragma acc loop gang(static : chunk)
  for (int i = 0; i < N; i++) {
    if (first < 0)
      first = i;
    out[i] = first;
  }
}

int main(void) {
  int out[N], more[N], grid[5][10];
  for (int chunk = 1; chunk < 100; chunk *= 4) {
    int first = -1;
#pragma acc parallel num_gangs(GANGS) firstprivate(first) copyout(out, more, grid)
    {
#pragma acc loop gang(static : chunk)
      for (int i = 0; i < N; i++) {
        if (first < 0)
          first = i;
        out[i] = first;
      }
#pragma acc loop gang(static : chunk) vector
      for (int i = 0; i < N / 2; i++)
        more[i] = first;
#pragma acc loop gang(static : chunk) worker collapse(2)
      for (int i = 0; i < 10; i++)
        for (int j = 0; j < 5; j++)
          grid[j][i] = first;
    }
    CHECK_EACH(i, N, out[i] == first_of_gang(i, chunk));
    CHECK_EACH(i, N / 2, more[i] == out[i]);
    CHECK_EACH(i, N, grid[i % 5][i / 5] == out[i]);

#pragma acc parallel num_gangs(GANGS) copyout(out)
    stamp(out, chunk);
    CHECK_EACH(i, N, out[i] == first_of_gang(i, chunk));
  }

  int last;
#pragma acc parallel num_gangs(N) private(last) copyout(out)
  {
#pragma acc loop gang(static : *)
    for (int i = 0; i < N; i++)
      last = 7 * i;
#pragma acc loop gang(static : *) vector
    for (int i = 0; i < N; i++)
      out[i] = last;
  }
  CHECK_EACH(i, N, out[i] == 7 * i);

  // With no `num_gangs`, loops of different lengths still meet in one gang.
  const int n = opaque(3000);
  int *a = noisy(n), *b = noisy(n);
#pragma acc parallel copy(a[0:n], b[0:n])
  for (int step = 0; step < 3; step++) {
#pragma acc loop gang(static : 1) vector
    for (int i = 0; i < n; i++)
      a[i] += b[i];
#pragma acc loop gang(static : 1) vector
    for (int i = 0; i < n / 3; i++)
      b[i] = a[i];
  }
  CHECK_EACH(i, n, a[i] == noise(i) * (i < n / 3 ? 8 : 4));

  // A lone loop may pass a gang's value along a chunk.
  int sum = 0;
#pragma acc parallel loop gang(static : 4) firstprivate(sum) copyout(out)
  for (int i = 0; i < N; i++) {
    sum = i % 4 == 0 ? 1 : 2 * sum;
    out[i] = sum;
  }
  CHECK_EACH(i, N, out[i] == 1 << i % 4);
  return finish();
}
