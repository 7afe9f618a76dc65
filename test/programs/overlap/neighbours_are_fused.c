// Constructs that follow each other give the same results as one kernel, and
// stay apart wherever that would show.
#include "check.h"

enum { N = 1000 };

static long update(int n, int *x, int *r, const int *p) {
  long squares = 7;
  int i, t;
#pragma acc parallel loop
  for (i = 0; i < n; i++) {
    t = 2 * p[i];
    x[i] += t;
  }
  const int scale = n % 7 + 1;
#pragma acc parallel loop copy(r[0:n])
  for (i = 0; i < n; i++)
    r[i] -= scale * p[i];
  squares = scale;
#pragma acc parallel loop reduction(+:squares)
  for (i = 0; i < n; i++)
    squares += (long)r[i] * x[i];
  return squares + scale;
}

// `shift` moves r against x, in one array.
static void try_update(int shift, int present) {
  int *a = noisy(3 * N), *want = noisy(3 * N);
  const int *p = noisy(N), scale = N % 7 + 1;
  long squares = 2 * scale;
  for (int i = 0; i < N; i++)
    want[i] += 2 * p[i];
  for (int i = 0; i < N; i++)
    want[shift + i] -= scale * p[i];
  for (int i = 0; i < N; i++)
    squares += (long)want[shift + i] * want[i];
#pragma acc data copy(a[0:3 * N]) copyin(p[0:N]) if(present)
  CHECK(update(N, a, a + shift, p) == squares);
  CHECK_EACH(i, 3 * N, a[i] == want[i]);
}

// Where the host shares the memory, it sees the first kernel's result.
static void host_reads_between(void) {
  int *a = noisy(N), *b = noisy(N), seen;
  const int *view = a;
#pragma acc data copy(a[0:N], b[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] = -1;
    seen = view[3];
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      b[i] = a[i] + seen;
#pragma acc wait
    CHECK(seen == view[3]);
  }
  CHECK_EACH(i, N, b[i] == seen - 1);
}

static void host_writes_between(void) {
  int *a = noisy(N), step = 1, count = 0;
#pragma acc data copy(a[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] += step;
    step = 10;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[i] *= step;
  }
  // The data is not present, so the attempt is given up after the host's code.
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    a[i] += 2;
  count++;
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    a[i] += count;
  CHECK(count == 1);
  CHECK_EACH(i, N, a[i] == (noise(i) + 1) * 10 + 3);
}

static void pieces_mapped_apart(int n) {
  int *a = noisy(3 * n), *b = noisy(n);
#pragma acc data copyin(a[0:n]) copy(b[0:n])
#pragma acc data copyin(a[2 * n:n])
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++)
      b[i] = a[i];
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++)
      b[i] += a[2 * n + i];
#pragma acc wait
  }
  CHECK_EACH(i, n, b[i] == noise(i) + noise(2 * n + i));
}

struct Field {
  int n, *values, *sums;
};

static void members(struct Field *f) {
#pragma acc kernels
  for (int i = 0; i < f->n; i++)
    f->values[i] *= 3;
#pragma acc kernels
  for (int i = 0; i < f->n; i++)
    f->sums[i] += f->values[i];
}

int main(void) {
  const int shifts[] = {2 * N, N, 1, 0};
  for (int k = 0; k < 4; k++)
    try_update(shifts[k], 1);
  try_update(2 * N, 0);
  host_reads_between();
  host_writes_between();
  pieces_mapped_apart(opaque(N));
  struct Field f = {N, noisy(N), noisy(N)};
#pragma acc data copyin(f) copy(f.values[0:N], f.sums[0:N])
  members(&f);
  CHECK_EACH(i, N, f.sums[i] == 4 * noise(i));
  return finish();
}
