// A gang's table of atomic updates may hit, grow and be too small.
// FLAGS: -acc=multicore
// DEVICES: multicore host
#include "check.h"

static void check(int n, int bins) {
  int *counts = calloc(bins, sizeof(int)), *left = calloc(bins, sizeof(int));
  long *marks = calloc(bins, sizeof(long)), *want = calloc(bins, sizeof(long));
  unsigned char *debts = calloc(bins, 1);
#pragma acc parallel loop copy(counts[0:bins], marks[0:bins], debts[0:bins])
  for (int i = 0; i < n; i++) {
    const int bin = (noise(i) * 997 + i / 3) % bins;
#pragma acc atomic
    counts[bin]++;
#pragma acc atomic
    marks[bin] ^= (long)i << 20;
#pragma acc atomic
    debts[bin] -= 3;
  }
  for (int i = 0; i < n; i++) {
    const int bin = (noise(i) * 997 + i / 3) % bins;
    left[bin]++;
    want[bin] ^= (long)i << 20;
  }
  CHECK_EACH(bin, bins, counts[bin] == left[bin] && marks[bin] == want[bin]);
  CHECK_EACH(bin, bins, debts[bin] == (unsigned char)(-3 * left[bin]));
}

// An array that the kernel also reads has no table.
static void check_tickets(int n) {
  int next[1] = {0}, *seen = calloc(2 * n, sizeof(int));
#pragma acc parallel loop copy(next, seen[0:2 * n])
  for (int i = 0; i < n; i++) {
    int ticket;
#pragma acc atomic
    next[0]++;
#pragma acc atomic capture
    ticket = next[0]++;
    seen[ticket]++;
  }
  CHECK(next[0] == 2 * n && seen[0] == 0 && seen[2 * n - 1] == 1);
}

// The counts are aligned, but the pointer that they are reached by is not.
static void check_packed(int n, char *record) {
#pragma acc parallel loop copy(record[0:43])
  for (int i = 0; i < n; i++) {
    int *counts = (int *)(record + 3);
#pragma acc atomic
    counts[i % 10] += 300;
  }
  CHECK_EACH(bin, 10, ((int *)(record + 3))[bin] == 30 * n);
}

// Subscripts go below 0, and an inner loop's trips leave every remainder.
static void check_centred(int n, int reach) {
  int *all = calloc(2 * reach + 1, sizeof(int)), *middle = all + reach;
  int *want = (int *)calloc(2 * reach + 1, sizeof(int)) + reach;
  int *steps = malloc(n * sizeof(int));
  for (int i = 0; i < n; i++)
    steps[i] = noise(i) * 31 % (2 * reach + 1) - reach;
#pragma acc parallel loop copy(middle[-reach:2 * reach + 1]) copyin(steps[0:n])
  for (int i = 0; i < n; i++)
#pragma acc loop seq
    for (int k = i - i % 19; k < i; k++) {
#pragma acc atomic
      middle[steps[k]] += k;
    }
  for (int i = 0; i < n; i++)
    for (int k = i - i % 19; k < i; k++)
      want[steps[k]] += k;
  CHECK_EACH(bin, 2 * reach + 1, all[bin] == want[bin - reach]);
}

int main(void) {
  check(opaque(0), opaque(5));
  check(opaque(11), opaque(1));
  check(opaque(5001), opaque(101));
  check(opaque(200001), opaque(50021));
  check_centred(opaque(3001), opaque(300));
  check_tickets(opaque(1001));
  check_packed(opaque(1000), (char *)calloc(44, 1) + opaque(1));
  return finish();
}
