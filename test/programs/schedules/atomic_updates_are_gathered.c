// Tallies of scalars, of small arrays, and of arrays too large to gather.
#include "check.h"

static void tally(int n, int bins) {
  const int *key = noisy(n);
  int *count = calloc(bins + 5, sizeof(int)), bits = 0;
  double *weight = calloc(bins, sizeof(double)), total = 1;
  long left = n;
#pragma acc parallel loop copyin(key[0:n]) copy(count[5:bins], weight[0:bins]) \
    copy(total, left, bits)
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    count[5 + key[i] * i % bins]++;
#pragma acc atomic
    total += key[i];
    if (key[i] % 2) {
#pragma acc atomic
      weight[key[i] % bins] -= 0.5;
#pragma acc atomic
      left--;
#pragma acc atomic
      bits ^= key[i];
    }
  }
  for (int i = 0; i < n; i++) {
    count[5 + key[i] * i % bins]--;
    if (key[i] % 2) {
      weight[key[i] % bins] += 0.5;
      left++;
      bits ^= key[i];
    }
  }
  CHECK_EACH(i, bins, count[5 + i] == 0 && weight[i] == 0);
  CHECK(total == 1 + noise_sum(0, n) && left == n && bits == 0);
}

// An update whose old value is used must be made at once.
static void number(int n) {
  int next[2] = {0, 0}, *seen = calloc(n, sizeof(int));
#pragma acc parallel loop copy(next, seen[0:n])
  for (int i = 0; i < n; i++) {
    int place;
#pragma acc atomic capture
    place = next[i % 2]++;
    seen[2 * place + i % 2] = 1;
  }
  CHECK_EACH(i, n, seen[i] == 1);
}

static void reduce(int n, int bins) {
  const int *key = noisy(n);
  int *count = noisy(bins + 5);
  double *weight = calloc(bins, sizeof(double));
#pragma acc parallel loop copyin(key[0:n]) reduction(+:count[5:bins], weight[0:bins])
  for (int i = 0; i < n; i++) {
    count[5 + key[i] * i % bins]++;
    if (key[i] % 2)
      weight[key[i] % bins] += i;
  }
  for (int i = 0; i < n; i++) {
    count[5 + key[i] * i % bins]--;
    weight[key[i] % bins] -= key[i] % 2 * i;
  }
  CHECK_EACH(i, bins, count[5 + i] == noise(5 + i) && weight[i] == 0);
}

int main(void) {
  // 2048 doubles are the most that fit, and 4093 + 5 ints reach past the copy.
  const int bins[] = {1, 37, 2048, 4093, 9001};
  for (unsigned i = 0; i < sizeof bins / sizeof *bins; i++)
    tally(17001, bins[i]);
  tally(100, 7);
  reduce(17001, 37);
  reduce(17001, 5000);
  number(17002);
  return finish();
}
