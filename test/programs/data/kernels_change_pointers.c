// Later kernels, and the host after a copy, see the pointers that a kernel set.
#include "check.h"
#include <openacc.h>

enum { N = 100 };

struct field {
  int n, *old, *next;
};

// Large enough to need several of the runtime's pages.
struct large {
  int before[3000];
  struct field f;
  int after[3000];
};

static int is_separate(void) { return !acc_is_present(&failures, 1); }

static void step(struct field *f) {
#pragma acc parallel loop present(f[0:1])
  for (int i = 1; i < f->n; i++)
    f->next[i] = f->old[i] + 1;
#pragma acc serial present(f[0:1])
  {
    int *p = f->old;
    f->old = f->next;
    f->next = p;
  }
}

static void attached_members(void) {
  int *x = noisy(N), *y = noisy(N);
  struct field f = {N, x, y};
#pragma acc data copy(f) copy(f.old[1:N - 1], f.next[1:N - 1])
  for (int t = 0; t < 3; t++)
    step(&f);
  CHECK(f.old == y && f.next == x);
  CHECK_EACH(i, N, i == 0 || y[i] == noise(i) + 3);
}

static void members_that_are_not_attached(void) {
  int *x = noisy(N), *y = noisy(N);
  struct field f = {N, x, y};
#pragma acc data copy(f, x[0:N], y[0:N])
  for (int t = 0; t < 3; t++)
    step(&f);
  CHECK(f.old == y && f.next == x);
  CHECK_EACH(i, N, i == 0 || y[i] == noise(i) + 3);
}

static void members_of_a_large_struct(void) {
  struct large *s = calloc(1, sizeof *s);
  int *x = noisy(N), *y = noisy(N);
  s->f = (struct field){N, x, y};
#pragma acc enter data copyin(s[0:1])
#pragma acc enter data copyin(s->f.old[0:N], s->f.next[0:N])
  step(&s->f);
#pragma acc update self(s->f)
  CHECK(s->f.old == y && s->f.next == x);
  // The host changes them back.
  s->f = (struct field){N, x, y};
#pragma acc update device(s->f)
  for (int t = 0; t < 3; t++)
    step(&s->f);
#pragma acc exit data copyout(s->f.old[0:N], s->f.next[0:N])
#pragma acc exit data copyout(s[0:1])
  CHECK(s->f.old == y && s->f.next == x);
  CHECK_EACH(i, N, i == 0 || y[i] == noise(i) + 3);
}

static void rows_are_exchanged(void) {
  int *rows[3] = {noisy(N), noisy(N), noisy(N)}, **a = rows;
  int *const first = a[0], *const last = a[2];
#pragma acc data copy(a[0:3][0:N])
  {
#pragma acc serial
    {
      int *row = a[0];
      a[0] = a[2];
      a[2] = row;
    }
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      a[0][i] = -i;
  }
  CHECK(a[0] == last && a[2] == first);
  CHECK_EACH(i, N, last[i] == -i && first[i] == noise(i));
}

static int count_if_set(struct field *f) {
  int count = 0;
#pragma acc parallel loop present(f[0:1]) reduction(+ : count)
  for (int i = 0; i < N; i++)
    if (f->old)
      count += f->old[i] > 0;
  return count;
}

static void null_and_other_targets(void) {
  int *x = noisy(N), *zeros = calloc(N, sizeof *zeros);
  struct field f = {N, x, NULL};
#pragma acc data copyin(f, f.old[0:N], zeros[0:N])
  {
    // The device's copy changes only when the host says so.
    f.old = zeros;
    CHECK(count_if_set(&f) == (is_separate() ? N : 0));
    f.old = x;
#pragma acc serial
    f.old = NULL;
    CHECK(count_if_set(&f) == 0);
#pragma acc serial
    f.old = x;
    CHECK(count_if_set(&f) == N);
#pragma acc serial
    f.old = zeros;
    CHECK(count_if_set(&f) == 0);
  }
}

static void pointer_variables(void) {
  int a[N] = {0}, b[N] = {0}, *hit = NULL, *p = a, *q = b;
  struct field f = {1, NULL, NULL}, *found = NULL;
#pragma acc data copy(a, b, f)
  {
#pragma acc parallel loop copy(hit)
    for (int i = 0; i < N; i++)
      if (i == 6)
        hit = &a[i];
    CHECK(hit == acc_deviceptr(&a[6]));
#pragma acc serial deviceptr(hit)
    *hit = 1;

#pragma acc serial copy(p, q)
    {
      int *t = p;
      p = q;
      q = t;
    }
    CHECK(p == b && q == a);

    // A member that is written through its device address is read again.
#pragma acc serial copyout(found)
    found = &f;
#pragma acc serial deviceptr(found)
    found->n = 5;
#pragma acc parallel loop
    for (int i = 0; i < f.n; i++)
      p[i] = 1;
  }
  CHECK(a[6] == 1 && b[4] == 1 && b[5] == 0);
}

struct node {
  int value;
  struct node *next;
};

static void kernels_hand_back_a_loaded_pointer(void) {
  struct node list[3] = {{1, &list[1]}, {2, &list[2]}, {3, NULL}}, *at = list;
#pragma acc data copyin(list) attach(list[0].next, list[1].next)
#pragma acc kernels
  while (at->value != 3)
    at = at->next;
  CHECK(at == &list[2]);
}

static void foreign_code_follows_an_attached_pointer(void) {
  struct field f = {1, noisy(N), NULL}, *p = &f, seen;
  int *sums = calloc(N, sizeof *sums), count = 7;
#pragma acc data copyin(p[0:1], p->old[0:N])
  {
#pragma acc host_data use_device(p)
    acc_memcpy_from_device(&seen, p, sizeof seen);
    acc_memcpy_to_device(seen.old, &count, sizeof count);
#pragma acc parallel loop copy(sums[0:N])
    for (int i = 0; i < p->old[0]; i++)
      sums[i] = 1;
#pragma acc update self(p->old[0:N])
  }
  CHECK(f.old[0] == 7 && sums[6] == 1 && sums[7] == 0);
}

static void scalar_with_another_name(void) {
  int scale = 1, *p = &scale, a[N];
#pragma acc kernels copy(p[0:1])
  for (int i = 0; i < N; i++) {
    a[i] = scale;
    *p += 1;
  }
  CHECK(scale == N + 1 && a[N - 1] == N);
}

static void foreign_code_changes_an_attached_pointer(void) {
  int *first = noisy(N), *second = noisy(N);
  struct field f = {N, first, second}, *p = &f, seen;
#pragma acc data copyin(p[0:1], p->old[0:N], p->next[0:N])
  {
#pragma acc host_data use_device(p)
    {
      acc_memcpy_from_device(&seen, p, sizeof seen);
      acc_memcpy_to_device(&p->old, &seen.next, sizeof seen.next);
    }
#pragma acc update self(p[0:1])
    CHECK(f.old == second);
  }
}

static void another_queue_swaps_while_pieces_move(void) {
  int *first = noisy(N), *second = noisy(N), *a = noisy(2 * N);
  struct field f = {N, first, second}, *p = &f;
#pragma acc data copy(p[0:1]) copyin(p->old[0:N], p->next[0:N])
  {
#pragma acc serial async(1)
    {
      int *old = p->old;
      p->old = p->next;
      p->next = old;
    }
#pragma acc parallel loop copyin(a[0:N]) copy(a[N:N])
    for (int i = 0; i < N; i++)
      a[N + i] = a[i];
#pragma acc wait
#pragma acc update self(p[0:1])
    CHECK(f.old == second && f.next == first);
  }
}

static void host_swaps_and_says_so(void) {
  struct field f = {N, noisy(N), noisy(N)}, *p = &f;
#pragma acc data copyin(p[0:1]) copy(p->old[0:N], p->next[0:N])
  for (int t = 0; t < 3; t++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      p->next[i] = p->old[i] + 1;
    f = (struct field){N, f.next, f.old};
#pragma acc update device(p[0:1])
  }
  CHECK_EACH(i, N, f.old[i] == noise(i) + 3);
}

int main(void) {
  host_swaps_and_says_so();
  foreign_code_changes_an_attached_pointer();
  another_queue_swaps_while_pieces_move();
  attached_members();
  members_that_are_not_attached();
  members_of_a_large_struct();
  rows_are_exchanged();
  null_and_other_targets();
  pointer_variables();
  kernels_hand_back_a_loaded_pointer();
  foreign_code_follows_an_attached_pointer();
  scalar_with_another_name();
  return finish();
}
