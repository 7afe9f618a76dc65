// The host reads members and bounds for a kernel. That must not take them from
// under a guard, or from before a store by another name.
#include "check.h"

#include <string.h>
#include <sys/mman.h>

enum { N = 100 };
struct weights {
  double *w;
};
struct options {
  int weighted;
  struct weights *opt;
};
struct node {
  struct node *next;
  long value;
};
struct pair {
  int first, second;
};
struct table {
  int n;
  struct pair *to, *from;
};

static void add_listed(int *to, int *from, int *list) {
#pragma acc kernels
  for (int i = 0; i < list[0]; i++)
    to[i] = from[i] + list[i + 1];
}

static void unset_pointers(struct options *unset) {
  double y[N] = {0};
  struct options o;
  memset(&o, 0x5a, sizeof o);
  o.weighted = opaque(0);
  const int none = opaque(0);
#pragma acc parallel loop copy(y) copyin(o)
  for (int i = 0; i < N; i++)
    y[i] += o.weighted ? o.opt->w[i] : 1;
#pragma acc parallel loop copy(y)
  for (int i = 0; i < none; i++)
    y[i] += unset->opt->w[i];
#pragma acc kernels copy(y)
  if (none)
    for (int i = 0; i < unset->weighted; i++)
      y[i] = 0;
  CHECK_EACH(i, N, y[i] == 1);
}

static void stores_by_another_name(void) {
  struct node pool[3] = {{0, 1}, {0, 2}, {0, 3}};
  struct node *head = pool, *tail = pool + opaque(0);
  long got[2];
#pragma acc serial copyin(pool) copyout(got)
  {
    tail->next = pool + 1;
    got[0] = head->next ? head->next->value : -1;
    pool[2].next = pool + 2;
    *tail = pool[2];
    got[1] = head->next->value;
  }
  CHECK(got[0] == 2 && got[1] == 3);
}

// Copies of structs might change the members, which are not attached.
static void shift(struct table *t) {
#pragma acc kernels
  for (int i = 0; i < N; i++)
    t->to[i] = t->from[i];
}

// Only data decides on these accesses, and it keeps them from happening.
static void guarded_by_data(int *unset) {
  int *flags = calloc(N, sizeof *flags), *near = noisy(N), sum = 0;
  const long far = 100000000L * opaque(1);
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += flags[i] ? unset[i] + near[i * far] : 1;
  CHECK(sum == N);
}

// The accesses that never happen lie beyond the arrays' neighbours.
static void guarded_beside_a_neighbour(void) {
  static int one[N], flags[N], two[N];
  const long far = 100000000L * opaque(1);
#pragma acc parallel loop copyin(flags[0 : N])
  for (int i = 0; i < N; i++)
    if (flags[i])
      one[i] = one[far] + one[-far] + two[far] + two[-far];
    else
      one[i] = two[i] = i;
  CHECK_EACH(i, N, one[i] == i && two[i] == i);
}

// A kernel with indirect subscripts may reach any section that is mapped.
static void in_two_sections(void) {
  int *a = noisy(2 * N), *order = noisy(N), got[N];
  for (int i = 0; i < N; i++)
    order[i] = 2 * i;
#pragma acc enter data copyin(a[0 : N])
#pragma acc enter data copyin(a[N : N])
#pragma acc parallel loop copyout(got)
  for (int i = 0; i < N; i++)
    got[i] = a[order[i]];
#pragma acc exit data delete (a[0 : N], a[N : N])
  CHECK_EACH(i, N, got[i] == noise(2 * i));
}

// `order` is not set until the region fills it through `fill`.
__attribute__((noinline)) static void gather(int *to, int *from, int *fill,
                                             int *order, int *map) {
#pragma acc kernels
  {
    for (int i = 0; i < N; i++)
      fill[i] = N - 1 - i;
    for (int i = 0; i < N; i++)
      to[i] = from[map[order[i]]];
  }
}

static void subscripts_filled_by_another_name(void) {
  int to[N], *from = noisy(N), order[N], map[N];
  for (int i = 0; i < N; i++)
    order[i] = 2000000000, map[i] = i;
#pragma acc data copyout(to) copyin(from[0 : N], order, map)
  gather(to, from, order + opaque(0), order, map);
  CHECK_EACH(i, N, to[i] == noise(N - 1 - i));
}

int main(void) {
  guarded_beside_a_neighbour();
  subscripts_filled_by_another_name();
  guarded_by_data((int *)0x5a5a5a5a5a5a5a58);
  in_two_sections();
  unset_pointers(mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  unset_pointers((struct options *)0x5a5a5a5a5a5a5a5a);
  stores_by_another_name();

  int *a = calloc(N + 1, sizeof *a), *list = noisy(N + 1);
  list[0] = N;
  add_listed(a, a, list);
  CHECK_EACH(i, N, a[i] == noise(i + 1));
#pragma acc data copy(a[0 : N + 1])
  add_listed(a + 1, a, list);
  CHECK(a[N] == noise(1) + noise_sum(1, N + 1));

  struct pair pairs[N + 1] = {{7, 8}}, others[N];
  struct table apart = {N, others, pairs}, chained = {N, pairs + 1, pairs};
#pragma acc data copy(pairs)
  {
    shift(&chained);
    shift(&apart);
  }
  CHECK(pairs[N].second == 8 && others[N - 1].first == 7);
  return finish();
}
