// A kernel reaches all the pieces in which clauses have mapped one object, and
// copies what a clause that is switched off has left out.
#include "check.h"

enum { N = 64 };

struct particles {
  int n;
  double x[N], scale, v[N], unused[N], total;
};

static struct particles *new_particles(void) {
  struct particles *p = calloc(1, sizeof *p);
  p->n = N;
  p->scale = 2;
  for (int i = 0; i < N; i++)
    p->v[i] = i;
  return p;
}

static void move(struct particles *p) {
#pragma acc parallel loop
  for (int i = 0; i < p->n; i++)
    p->x[i] += p->scale * p->v[i];
}

static void members(void) {
  struct particles *p = new_particles();
#pragma acc parallel loop copy(p->x[0:N]) copyin(p->v[0:N])
  for (int i = 0; i < N; i++)
    p->x[i] += p->v[i];
  CHECK_EACH(i, N, p->x[i] == i);

#pragma acc enter data copyin(p->v[0:N])
#pragma acc enter data copyin(p->x[0:N]) async(1)
#pragma acc wait
  move(p);
  p->scale = 3;
  move(p);
#pragma acc serial
  p->total = p->v[5];
  CHECK(p->total == 5);
#pragma acc serial
  p->unused[3] = 8;
  CHECK(p->unused[3] == 8);
#pragma acc exit data delete(p->v[0:N])
#pragma acc exit data copyout(p->x[0:N])
  CHECK_EACH(i, N, p->x[i] == 6 * i);
}

static void sections(void) {
  static int fixed[3 * N];
  int *a = noisy(3 * N), *where = noisy(N);
#pragma acc parallel loop copyin(a[0:N]) copyout(a[2 * N:N])
  for (int i = 0; i < N; i++)
    a[2 * N + i] = -a[i];
  CHECK_EACH(i, N, a[2 * N + i] == -noise(i) && a[N + i] == noise(N + i));

#pragma acc data copy(fixed[0:N], fixed[2 * N:N]) copyin(where[0:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    fixed[i + where[i] % 2 * 2 * N] = 1;
  CHECK_EACH(i, N, fixed[i + noise(i) % 2 * 2 * N] == 1);

  a = noisy(2 * N);
#pragma acc enter data copyin(a[0:N])
#pragma acc enter data copyin(a[N:N])
#pragma acc parallel loop present(a[0:2 * N])
  for (int i = 0; i < 2 * N; i++)
    a[i] += 1;
#pragma acc update self(a[N - 1:2])
  CHECK(a[N - 1] == noise(N - 1) + 1 && a[N] == noise(N) + 1);
#pragma acc exit data copyout(a[0:2 * N])
  CHECK_EACH(i, 2 * N, a[i] == noise(i) + 1);

  a = noisy(2 * N);
#pragma acc serial copyin(a[0:N + 1]) copyout(a[N:N])
  for (int i = 0; i < N; i++)
    a[N + i] = a[i];
  CHECK_EACH(i, N, a[i] == noise(i) && a[N + i] == noise(i));
}

static void attached_rows_of_one_block(void) {
  int *block = noisy(2 * N), *rows[2] = {block, block + N}, **a = rows;
#pragma acc data copy(a[0:2][0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < 2 * N; i++)
      block[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < 2 * N; i++)
      a[i / N][i % N] += 1;
  }
  CHECK_EACH(i, 2 * N, block[i] == i + 1);
}

static void clauses_that_are_switched_off(void) {
  int fixed[N] = {0}, *a = noisy(N), count = 0;
#pragma acc data copy(fixed, a[0:N], count) if(opaque(0))
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      fixed[i] += a[i]++;
#pragma acc serial
    count += 1;
  }
  CHECK(count == 1);
  CHECK_EACH(i, N, fixed[i] == noise(i) && a[i] == noise(i) + 1);
}

static void host_uses_a_member_between(void) {
  struct particles *p = new_particles();
#pragma acc data copy(p->x[0:N]) copyin(p->v[0:N])
  {
    for (int step = 0; step < 3; step++) {
#pragma acc parallel loop async(1)
      for (int i = 0; i < N; i++)
        p->x[i] += p->v[i];
      p->scale++;
    }
#pragma acc wait
  }
  CHECK(p->scale == 5 && p->x[2] == 6);
}

#define FOUR(k) (f[i + at[k]] + f[i + at[k + 1]] + f[i + at[k + 2]] + f[i + at[k + 3]])
#define SIXTEEN(k) (FOUR(k) + FOUR(k + 4) + FOUR(k + 8) + FOUR(k + 12))

static void range_takes_many_instructions(void) {
  static int f[2 * N];
  int at[48], sums[N];
  for (int k = 0; k < 48; k++)
    at[k] = opaque(k);
  for (int i = 0; i < 2 * N; i++)
    f[i] = 1;
#pragma acc data copyin(f[0:N])
#pragma acc data copyin(f[N:N])
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    sums[i] = SIXTEEN(0) + SIXTEEN(16) + SIXTEEN(32);
  CHECK_EACH(i, N, sums[i] == 48);
}

int main(void) {
  range_takes_many_instructions();
  host_uses_a_member_between();
  members();
  sections();
  attached_rows_of_one_block();
  clauses_that_are_switched_off();
  return finish();
}
